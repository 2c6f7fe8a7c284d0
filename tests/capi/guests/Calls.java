import java.io.IOException;
import java.util.List;
import java.util.function.IntSupplier;

/** Methods, fields and exceptions of every kind, for a host to find and call. */
public class Calls {
    static int counter = 7;
    static final int CONSTANT = 1;
    static String label;

    static int add(int a, int b) { return a + b; }
    static long add(long a, long b) { return a + b; }
    static String echo(String text) { return text; }
    static int count(List<String> items, int[][] grid, Object... rest) { return 3; }
    static int when(java.util.Date date) { return 1; }
    static int when(java.sql.Date date) { return 2; }
    static byte[] megabyte() { return new byte[1 << 20]; }
    static int next() { return ++counter; }
    static float third(float x) { return x / 3; }
    static int recurse(int depth) { return recurse(depth + 1) + 1; }
    static String loneSurrogate() { return "a\ud800b"; }
    static String threadName() { return Thread.currentThread().getName(); }
    static Thread thread() { return Thread.currentThread(); }
    static byte negate(byte value) { return (byte) -value; }

    static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        return z + " " + b + " " + (int) c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + o;
    }

    static long sum(int[] values) {
        long sum = 0;
        for (int value : values) sum += value;
        return sum;
    }

    static void fail(String message) {
        throw new IllegalStateException(message, new IOException("disk"));
    }

    static void failAwkwardly(boolean spin) {
        throw new Awkward(spin);
    }

    static class Awkward extends RuntimeException {
        final boolean spin;

        Awkward(boolean spin) {
            super("from the field");
            this.spin = spin;
        }

        @Override public String getMessage() {
            while (spin) {}
            throw new UnsupportedOperationException();
        }

        @Override public Throwable getCause() { return this; }
    }

    abstract static class Shape implements IntSupplier {
        double scale = 1.5;

        abstract int area();
        @Override public int getAsInt() { return -area(); }
    }

    static class Square extends Shape {
        private int side;

        Square(int side) { this.side = side; }
        @Override int area() { return side * side; }
    }

    static class Broken {
        static int value = Integer.parseInt("x");

        static int get() { return value; }
    }
}
