import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Folds the outcomes of many random trials into one line for each operation. */
final class Tally {
    final Random random = new Random(17);
    private final Map<String, long[]> sums = new TreeMap<>();

    static String outcomeOf(Probe.Question question) {
        try {
            String text = Arrays.deepToString(new Object[] {question.ask()});
            return text.substring(1, text.length() - 1);
        } catch (NullPointerException thrown) {
            return "threw NullPointerException";
        } catch (Throwable thrown) {
            return "threw " + thrown;
        }
    }

    void add(String operation, long value) {
        long[] sum = sums.computeIfAbsent(operation, key -> new long[1]);
        sum[0] = Long.rotateLeft(sum[0] * 0x9e3779b97f4a7c15L, 29) + value;
    }

    /** A string in the wrong coding prints alike, and shows only by not equalling a fresh copy. */
    void add(String operation, Probe.Question question) {
        String outcome = outcomeOf(() -> {
            Object answer = question.ask();
            if (answer instanceof String text && !text.equals(new String(text.toCharArray()))) {
                return "badly encoded";
            }
            return answer;
        });
        add(operation, outcome.hashCode());
    }

    /** A random index, usually within [0, length], and sometimes just or far outside. */
    int index(int length) {
        return switch (random.nextInt(24)) {
            case 0 -> -1;
            case 1 -> length + 1;
            case 2 -> random.nextBoolean() ? Integer.MIN_VALUE : Integer.MAX_VALUE;
            case 3, 4 -> 0;
            case 5, 6 -> length;
            default -> random.nextInt(length + 1);
        };
    }

    /** A random number, of any magnitude and either sign. */
    long number() {
        return switch (random.nextInt(12)) {
            case 0 -> Long.MIN_VALUE >> 32 * random.nextInt(2);
            case 1 -> Long.MAX_VALUE >> 32 * random.nextInt(2);
            default -> random.nextLong() >> random.nextInt(64);
        };
    }

    byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    void print() {
        sums.forEach((name, sum) -> System.out.println(name + " " + Long.toHexString(sum[0])));
    }
}
