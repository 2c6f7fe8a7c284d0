// stress-interval: 20000
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.List;

/** BigInteger on random numbers whose words make long carries and bad guesses in division. */
public class BigIntegers {
    static final Tally tally = new Tally();
    static final int[] WORDS = {0, 1, -1, -2, Integer.MIN_VALUE, Integer.MAX_VALUE};

    static BigInteger number(int words) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * words);
        boolean extreme = tally.random.nextBoolean();
        for (int i = 0; i < words; i++) {
            bytes.putInt(extreme ? WORDS[tally.random.nextInt(WORDS.length)] : tally.random.nextInt());
        }
        return new BigInteger(tally.random.nextInt(3) == 0 ? -1 : 1, bytes.array());
    }

    /** Tallies the bit length too, since a stray leading zero would not show in the hash. */
    static void add(String operation, Probe.Question question) {
        tally.add(operation, () -> {
            BigInteger result = (BigInteger) question.ask();
            return List.of(result.hashCode(), result.bitLength(), result.signum());
        });
    }

    static void linear(BigInteger a, BigInteger b) {
        int shift = tally.random.nextInt(200);
        add("add", () -> a.add(b));
        add("subtract", () -> a.subtract(b));
        add("cancel", () -> a.subtract(a));
        add("multiply", () -> a.multiply(b));
        add("divide", () -> a.divide(b));
        add("remainder", () -> a.remainder(b));
        add("mod", () -> a.mod(b));
        add("divideAndRemainder", () -> a.divideAndRemainder(b)[shift & 1]);
        add("shiftLeft", () -> a.shiftLeft(shift));
        add("shiftRight", () -> a.shiftRight(shift));
        tally.add("compareTo", a.compareTo(b) + 3 * a.compareTo(a.add(BigInteger.ONE)));
    }

    static void costly(BigInteger a, BigInteger b) {
        add("square", () -> a.multiply(a));
        add("pow", () -> b.pow(3));
        add("gcd", () -> a.gcd(b));
        add("modPow", () -> a.modPow(BigInteger.valueOf(65537), b.abs()));
        add("modInverse", () -> a.modInverse(b));
        add("parse", () -> new BigInteger(a.toString()));
        tally.add("toString", () -> a + " " + b.toString(7));
        tally.add("decimal", () -> new BigDecimal(a, 7).divide(new BigDecimal(b), MathContext.DECIMAL128));
    }

    public static void main(String[] args) {
        for (int trial = 0; trial < 3000; trial++) {
            int limit = trial % 20 == 0 ? 150 : 7;
            BigInteger a = number(tally.random.nextInt(limit)), b = number(tally.random.nextInt(limit));
            linear(a, b);
            if (trial % 6 == 1 || trial % 400 == 0) costly(a, b);
        }
        for (int[] sizes : new int[][] {{2047, 1}, {2047, 2}, {2100, 40}, {600, 500}, {3000, 2500}, {70_000, 1}}) {
            linear(number(sizes[0]), number(sizes[1]));
        }
        BigInteger special = new BigInteger("123456789012345678901234567890") {};
        System.out.println(special.add(special).getClass() + " " + special.mod(BigInteger.TEN));
        tally.print();
    }
}
