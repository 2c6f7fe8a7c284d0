import java.util.concurrent.CountDownLatch;

/** Locking: recursion, many locks at once, contention, and the locks of synchronized methods. */
public class Monitors {
    static int staticCount;
    int count;

    static class Parent {
        static synchronized String held() { return Thread.holdsLock(Parent.class) + " " + Thread.holdsLock(Child.class); }
        static synchronized void fail() { throw new IllegalStateException(); }
    }
    static class Child extends Parent {}

    static synchronized void bumpStatic() { staticCount++; }
    synchronized void bump() { count++; }
    synchronized int recurse(int depth) throws InterruptedException {
        if (depth > 0) return recurse(depth - 1) + (Thread.holdsLock(this) ? 1 : 0);
        wait(1);
        return 0;
    }

    static int held(Object[] locks) {
        int held = 0;
        for (Object lock : locks) held += Thread.holdsLock(lock) ? 1 : 0;
        return held;
    }

    static void lockAll(Object[] locks, int depth) {
        if (depth == 3 * locks.length) {
            System.gc();
            System.out.println("holding " + held(locks));
            throw new IllegalStateException();
        }
        synchronized (locks[depth % locks.length]) {
            lockAll(locks, depth + 1);
        }
    }

    /** The identity hash must survive locking, inflation and moving, in any order. */
    static void hashes() throws InterruptedException {
        Object before = new Object(), during = new Object();
        int first = before.hashCode(), second;
        synchronized (before) {
            synchronized (during) {
                second = during.hashCode();
                before.wait(1);
                System.gc();
            }
        }
        System.gc();
        System.out.println((first == before.hashCode()) + " " + (second == System.identityHashCode(during)));
    }

    static void blocked() throws InterruptedException {
        Object lock = new Object();
        Thread contender;
        synchronized (lock) {
            contender = Probe.start(() -> {
                System.out.println("holds " + Thread.holdsLock(lock));
                synchronized (lock) {
                    System.out.println("entered, interrupted " + Thread.interrupted());
                }
            });
            Probe.awaitState(contender, Thread.State.BLOCKED);
            contender.interrupt();
            System.gc();
            System.out.println("leaving");
        }
        contender.join();
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(Child.held());
        Probe.attempt("throwing", Child::fail);
        Probe.requireUnlocked(Parent.class);
        Monitors shared = new Monitors();
        System.out.println(shared.recurse(500) + " " + Thread.holdsLock(shared));
        for (int size : new int[] {1, 2, 100}) {
            Object[] locks = new Object[size];
            for (int i = 0; i < size; i++) locks[i] = i % 2 == 0 ? new Object() : new int[i];
            Probe.attempt("unwinding", () -> lockAll(locks, 0));
            System.out.println("holding " + held(locks));
        }
        Probe.attempt("null", () -> { synchronized ((Object) null) { staticCount = -1; } });
        hashes();
        blocked();

        Monitors[] many = new Monitors[64];
        for (int i = 0; i < many.length; i++) many[i] = new Monitors();
        CountDownLatch ready = new CountDownLatch(4);
        Probe.inParallel(4, id -> {
            ready.countDown();
            ready.await();
            for (int i = 0; i < 20_000; i++) {
                shared.bump();
                if (id % 2 == 0) bumpStatic();
                else synchronized (Monitors.class) { staticCount++; }
                Monitors one = many[i % many.length];
                synchronized (one) {
                    one.bump();
                    if (i % 997 == 0) Thread.yield();
                    if (i % 9973 == 0) System.gc();
                }
            }
        });
        int total = 0;
        for (Monitors one : many) total += one.count;
        System.out.println(shared.count + " " + staticCount + " " + total);
    }
}
