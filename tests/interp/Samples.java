import java.lang.invoke.MethodHandles;

/** Methods whose register code translator_test.py reads. Each runs until it is optimised. */
public class Samples {
    interface Shape { int area(); }
    record Square(int side) implements Shape { public int area() { return side * side; } }
    record Line(int length) implements Shape { public int area() { return 0; } }

    static final int SCALE = Integer.parseInt("3");

    static int polynomial(int x, int y) {
        int sum = x * x + 2 * y;
        return sum - 1;
    }

    static int scaled(int x) { return SCALE > 0 ? x * SCALE : -x; }

    static long sum(int[] values) {
        long total = 0;
        for (int i = 0; i < values.length; i++) total += values[i];
        return total;
    }

    static int spin() {
        int total = 0;
        for (int i = 0; i < 100; i++) total += i;
        return total;
    }

    static int sideOf(Square square) { return square.side(); }

    static boolean isEven(int x) { return (x & 1) == 0; }

    static int halve(int x) { return isEven(x) ? x >> 1 : x; }

    static int oneReceiver(Shape shape) { return shape.area(); }

    static int twoReceivers(Shape shape) { return shape.area(); }

    static class Ticker { void tick() {} }
    static class OtherTicker extends Ticker {}

    /** Both classes select one empty method, so the guard is all that is left of the call. */
    static void tickForever(Ticker[] tickers) {
        for (int i = 0; ; ) tickers[i++].tick();
    }

    /** Through a handle, since a direct call would soon be inlined. */
    static void call(String name, Object... arguments) throws Throwable {
        for (var method : Samples.class.getDeclaredMethods()) {
            if (method.getName().equals(name)) MethodHandles.lookup().unreflect(method).invokeWithArguments(arguments);
        }
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 500; i++) {
            Square square = new Square(i);
            call("polynomial", i, i);
            call("scaled", i);
            call("sum", new int[3]);
            call("spin");
            call("sideOf", square);
            call("halve", i);
            call("oneReceiver", square);
            call("twoReceivers", i % 2 == 0 ? square : new Line(i));
        }
        Ticker[] tickers = new Ticker[500];
        for (int i = 0; i < tickers.length; i++) tickers[i] = i % 2 == 0 ? new Ticker() : new OtherTicker();
        try {
            call("tickForever", (Object) tickers);
        } catch (ArrayIndexOutOfBoundsException expected) {
            // That is the only way out of its loop.
        }
    }
}
