/** Loops or recurses without allocating, and reads an array that only its frames refer to. */
public class Polls {
    static int loop(int[] values, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += values[0];
        return sum;
    }

    /** The optimiser inlines it into itself once, so at least every second call remains. */
    static int calls(int[] values, int count) {
        return count == 0 ? 0 : calls(values, count - 1) + values[0];
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[1]);
        int sum = args[0].equals("loop") ? loop(new int[] {3}, count) : calls(new int[] {3}, count);
        System.out.println("sum ".concat(Integer.toString(sum)));
    }
}
