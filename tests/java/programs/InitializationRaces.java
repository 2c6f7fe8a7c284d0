import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;

/** Other threads meet an initialiser that is slow, or that is about to fail. */
public class InitializationRaces {
    static final AtomicInteger runs = new AtomicInteger();
    static volatile CountDownLatch entered, arrived;

    static void linger() {
        runs.incrementAndGet();
        entered.countDown();
        try {
            arrived.await();
            System.gc();
            Thread.sleep(30);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static class Slow {
        static int value = 1;
        static {
            // The initialising thread resolves these sites first. They must still stop the others.
            for (int i = 0; i < 5000; i++) read();
            linger();
            value = 2;
        }
        static int get() { return value; }
    }

    static int read() { return Slow.value * 10 + Slow.get(); }

    static class Doomed {
        static {
            linger();
            if (runs.get() > 0) throw new IllegalStateException();
        }
    }

    static class SlowParent { static int value; static { linger(); value = 7; } }
    static class QuickChild extends SlowParent { static int copy = value; }
    static class Contended { static final int ORDER = runs.incrementAndGet(); }

    /** An interrupt neither ends the wait for an initialiser nor is lost in it. */
    static void race(Probe.Question first, Probe.Question others) throws InterruptedException {
        String[] outcomes = new String[4];
        entered = new CountDownLatch(1);
        arrived = new CountDownLatch(outcomes.length - 1);
        Probe.inParallel(outcomes.length, id -> {
            if (id > 0) {
                entered.await();
                arrived.countDown();
            }
            if (id == 1) Thread.currentThread().interrupt();
            try {
                outcomes[id] = String.valueOf((id == 0 ? first : others).ask());
            } catch (LinkageError e) {
                outcomes[id] = e.getClass().getSimpleName();
            }
            if (Thread.interrupted()) outcomes[id] += " interrupted";
        });
        System.out.println(Arrays.toString(outcomes) + " after " + runs.getAndSet(0) + " run");
    }

    public static void main(String[] args) throws InterruptedException {
        race(() -> Slow.get(), () -> read());
        race(() -> new Doomed(), () -> new Doomed());
        race(() -> SlowParent.value, () -> QuickChild.copy);
        CyclicBarrier barrier = new CyclicBarrier(8);
        int[] seen = new int[8];
        Probe.inParallel(8, id -> {
            barrier.await();
            seen[id] = Contended.ORDER;
        });
        System.out.println(Arrays.toString(seen));
    }
}
