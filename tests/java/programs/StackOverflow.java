// run: StackOverflow
// run: -Xss256k StackOverflow
// stress-interval: 20000
import java.lang.reflect.InvocationTargetException;
import java.util.function.IntUnaryOperator;

/** Runaway recursion is a catchable error, after which every lock has been released. */
public class StackOverflow {
    static final Object lock = new Object();
    static int entered, left;
    static IntUnaryOperator viaLambda;

    static int plain(int n) { return plain(n + 1) + 1; }
    static long wideFrame(long a, long b, long c, double d, Object e) { return wideFrame(b, c, a, d + 1, e) + a; }
    static int bounded(int n) { return n == 0 ? 0 : bounded(n - 1) + 1; }
    synchronized void method() { method(); }
    static synchronized void staticMethod() { staticMethod(); }
    static void block() { synchronized (lock) { synchronized (new Object()) { block(); } } }

    static void counted() {
        entered++;
        try {
            counted();
        } finally {
            left++;
        }
    }

    /** Catches at the deepest frame, where the handler's own calls overflow again. */
    static int recover() {
        try {
            return recover();
        } catch (StackOverflowError e) {
            return bounded(50);
        }
    }

    static void reflective() throws Throwable {
        try {
            StackOverflow.class.getDeclaredMethod("reflective").invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static class Endless { final Endless next = new Endless(); }
    static class Deep { static int value = plain(0); }
    record Loop(Object[] self) {
        @Override public String toString() { return "in " + self[0]; }
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 3; i++) Probe.show("plain", () -> plain(0));
        StackTraceElement[] trace = Probe.thrownBy(() -> plain(0)).getStackTrace();
        System.out.println(trace.length + " " + trace[0] + " " + trace[trace.length - 1]);
        Probe.show("wide", () -> wideFrame(1, 2, 3, 4, lock));
        Probe.show("constructor", Endless::new);
        viaLambda = n -> viaLambda.applyAsInt(n) + 1;
        Probe.show("lambda", () -> viaLambda.applyAsInt(0));
        Probe.attempt("finally", StackOverflow::counted);
        System.out.println(entered == left);
        Probe.show("recover", StackOverflow::recover);
        Probe.attempt("reflection", StackOverflow::reflective);
        Loop loop = new Loop(new Object[1]);
        loop.self()[0] = loop;
        Probe.show("concatenation", loop::toString);
        for (int i = 0; i < 2; i++) Probe.show("initialiser", () -> Deep.value);

        StackOverflow receiver = new StackOverflow();
        Probe.attempt("method", receiver::method);
        Probe.attempt("static method", StackOverflow::staticMethod);
        Probe.attempt("block", StackOverflow::block);
        for (Object used : new Object[] {receiver, StackOverflow.class, lock}) Probe.requireUnlocked(used);

        Probe.start(() -> Probe.show("in a thread", () -> plain(0))).join();
        Thread roomy = new Thread(null, () -> Probe.show("large stack", () -> bounded(200_000)), "roomy", 64 << 20);
        roomy.start();
        roomy.join();
        Probe.show("afterwards", () -> bounded(1000));
    }
}
