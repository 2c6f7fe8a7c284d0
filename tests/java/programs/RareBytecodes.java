import java.util.Arrays;

/** Runs Rare.j: jsr and ret, wide forms, every dup, swap, and odd control flow. */
public class RareBytecodes {
    /** Collects first, so that a reference that the caller's map omits goes stale. */
    static void print(Object... values) {
        System.gc();
        System.out.println(Arrays.toString(values));
    }

    static void show(Object a) { print(a); }
    static void show(Object a, Object b) { print(a, b); }
    static void show(double a, double b) { print(a, b); }
    static void show(int a, Object b) { print(a, b); }
    static void show(Object a, int b, Object c) { print(a, b, c); }
    static void show(Object a, long b, Object c) { print(a, b, c); }
    static void show(double a, long b, double c) { print(a, b, c); }
    static void show(int a, int b, int c) { print(a, b, c); }
    static void show(long a, Object b, long c) { print(a, b, c); }
    static void show(Object a, int b, float c, Object d) { print(a, b, c, d); }
    static void show(double a, int b, Object c, double d) { print(a, b, c, d); }
    static void show(int a, Object b, int c, Object d) { print(a, b, c, d); }
    static void show(int a, Object b, float c, int d, Object e) { print(a, b, c, d, e); }
    static void show(int a, Object b, long c, int d, Object e) { print(a, b, c, d, e); }
    static void show(int a, long b, float c, double d, Object e) { print(a, b, c, d, e); }
    static void show(int a, Object b, float c, Object d, int e, Object f) { print(a, b, c, d, e, f); }

    public static void main(String[] args) {
        Object first = new StringBuilder("first"), second = new StringBuilder("second");
        Rare.shuffles(1, 2.5f, 3L << 40, -4.25, first, second);
        print(Rare.swapInLoop(10, 3, 1), Rare.swapInLoop(10, 3, 4), Rare.exchange(1, 2), Rare.shortStores());
        Rare.wideLocals(1, -2L << 40, 3.5f, 4.25, new StringBuilder("wide"));
        print(Rare.subroutines(1, new StringBuilder("kept across jsr")), Rare.loopOfSubroutines(100));
        for (int divisor : new int[] {5, 0, -5}) Probe.show("finally", () -> Rare.oldFinally(divisor));
        print(Rare.tangle(4), Rare.tangle(5), Rare.handlerFirst(0), Rare.handlerFirst(10));
        for (int value : new int[] {2, 3, 0x1FF80, -2}) {
            int sum = 0;
            for (int i = 0; i < 10_000; i++)
                sum += (Rare.asBoolean(value) ? 1 : 0) + Rare.asByte(value) + Rare.asChar(value) + Rare.asShort(value);
            print(sum);
            Rare.narrowStores(value);
        }
        Rare.crossedLocks(first, second);
        print(Thread.holdsLock(first), Thread.holdsLock(second), Rare.pendingNew());
        Probe.attempt("unlock what is not locked", () -> Rare.unlock(first));
        Probe.attempt("unlock null", () -> Rare.unlock(null));
    }
}
