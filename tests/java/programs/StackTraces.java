import java.util.List;
import java.util.function.IntUnaryOperator;

/** Stack traces, which must stay exact once small methods are hot enough to be inlined. */
public class StackTraces {
    static final int HOT = 20_000;

    interface Shape { int area(int scale); }

    static final class Box implements Shape {
        int[] sides = {2, 3};
        Box inner = this;

        int side(int i) { return sides[i]; }
        int innerSide(int i) { return inner.side(i); }
        synchronized int locked(int divisor) { return 6 / divisor; }
        @Override public int area(int scale) {
            return side(0)
                * innerSide(scale);
        }
    }

    static class Checked {
        final int value;
        Checked(int value) { this.value = divide(1, value); }
    }

    static class Derived extends Checked {
        Derived(int value) { super(value); }
    }

    static class Custom extends RuntimeException {
        Custom() { this("custom"); }
        Custom(String message) { super(message); }
    }

    static class Failing {
        static final int VALUE = divide(1, 0);
    }

    static int divide(int a, int b) { return a / b; }
    static int twice(int a, int b) { return divide(a, b) + divide(b, a); }
    static int length(Object text) { return ((String) text).length(); }
    static int positive(int a) {
        if (a < 0) throw new Custom();
        return a;
    }
    static int caught(int a) {
        try {
            return divide(1, a);
        } catch (ArithmeticException e) {
            return e.getStackTrace().length;
        }
    }
    static int where(int a) { return a > 0 ? a : new Throwable().getStackTrace()[1].getLineNumber(); }
    static int recurse(int depth) { return depth == 0 ? positive(-1) : recurse(depth - 1) + 1; }

    /** Fails cold, runs hot on a good argument, and fails again. */
    static void heat(int good, int bad, IntUnaryOperator operation) {
        long sum = 0;
        for (int i = 0; i <= HOT; i++) {
            try {
                sum += operation.applyAsInt(i % HOT == 0 ? bad : good);
            } catch (RuntimeException e) {
                System.out.println(Probe.trace(e));
            }
        }
        System.out.println(sum);
    }

    record Resource(String name) implements AutoCloseable {
        @Override public void close() { throw new Custom(name); }
    }

    public static void main(String[] args) {
        Box box = new Box(), hollow = new Box();
        hollow.inner = null;
        Shape shape = box;
        Box[] boxes = {box, hollow, null};
        Object[] objects = {"text", 1, null};
        heat(1, 0, a -> twice(a, 5));
        heat(1, 2, a -> shape.area(a));
        heat(0, 1, a -> boxes[a].innerSide(0));
        heat(0, 2, a -> boxes[a].side(0));
        heat(0, 1, a -> length(objects[a]));
        heat(0, 2, a -> length(objects[a]));
        heat(1, -1, StackTraces::positive);
        heat(1, 0, a -> new Derived(a).value);
        heat(1, 0, a -> box.locked(a));
        System.out.println(Thread.holdsLock(box));
        heat(1, 0, a -> caught(a));
        heat(1, 0, a -> where(a));
        heat(1, 9, a -> "text".charAt(a));

        int total = 0;
        try {
            for (int i = HOT; ; i--) total += twice(HOT, i);
        } catch (ArithmeticException e) {
            System.out.println(total + " " + Probe.trace(e));
        }

        System.out.println(Probe.thrownBy(() -> recurse(2000)).getStackTrace().length);
        System.out.println(Probe.trace(Probe.thrownBy(() -> List.of(1).forEach(StackTraces::recurse))));
        System.out.println(Probe.trace(Probe.thrownBy(() -> positive(Failing.VALUE)).getCause()));
        System.out.println(Probe.trace(Probe.thrownBy(() -> { throw null; })));
        Throwable early = new Custom();
        System.out.println(Probe.trace(Probe.thrownBy(() -> { throw early; })));
        System.out.println(Probe.trace(Probe.thrownBy(() -> { throw early.fillInStackTrace(); })));
        try (Resource a = new Resource("a"); Resource b = new Resource("b")) {
            throw new IllegalStateException("body", early);
        } catch (IllegalStateException e) {
            e.printStackTrace(System.out);
        }
    }
}
