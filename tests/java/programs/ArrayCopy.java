import java.util.Arrays;
import java.util.stream.IntStream;

/** System.arraycopy: every refusal, partial copies, and overlapping copies longer than a chunk. */
public class ArrayCopy {
    static void copy(Object from, int fromIndex, Object to, int toIndex, int count) {
        try {
            System.arraycopy(from, fromIndex, to, toIndex, count);
            System.out.println("copied");
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        Object[] kinds = {null, "text", new int[3], new long[3], new Object[] {"a", 1, "c"}, new String[] {"a", null, "c"},
            new Integer[3], new int[3][1]};
        for (Object from : kinds) {
            for (Object to : kinds) {
                if (from != to) copy(from, 0, to instanceof Object[] array ? array.clone() : to, 0, 3);
            }
        }
        for (Object array : new Object[] {new byte[4], new String[4]}) {
            for (int[] range : new int[][] {{-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {2, 0, 3}, {0, 2, 3}, {4, 4, 0}, {5, 0, 0},
                    {Integer.MAX_VALUE, 0, Integer.MAX_VALUE}}) {
                copy(array, range[0], array, range[1], range[2]);
            }
        }
        String[] partial = new String[3];
        copy(kinds[4], 0, partial, 0, 3);
        System.out.println(Arrays.toString(partial));
        for (int shift : new int[] {1, -1, 40_000, -40_000}) {
            int[] numbers = IntStream.range(0, 150_000).toArray();
            Object[] objects = new Object[numbers.length];
            Arrays.setAll(objects, i -> i % 127);
            for (Object array : new Object[] {numbers, objects}) copy(array, 45_000, array, 45_000 + shift, 65_000 - 1);
            System.out.println(Arrays.hashCode(numbers) + " " + Arrays.hashCode(objects));
        }
    }
}
