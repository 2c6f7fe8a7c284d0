import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** A program with known objects and threads, for the dumps to look at. */
public class Subject {
    static final String MARKUP = "</script><img src=x onerror=\"alert('x')\"><!-- \\ \u00e9\ud83d\ude00";

    static class Base {
        long serial;
    }

    static final class Item extends Base {
        boolean flag = true;
        byte small = -2;
        char letter = '\u20ac';
        short medium = -300;
        float ratio = 1.5f;
        double weight = -2.25;
        String label;
        int[] numbers = {1, -2, 3};
    }

    static final class OnlyOnStack {}
    static final class Dropped {}

    static final List<Object> KEPT = new ArrayList<>();
    static int answer = 42;

    static native void inHost();

    static void fill(int count) {
        for (int i = 0; i < count; i++) {
            Item item = new Item();
            item.serial = (1L << 40) + i;
            item.label = "item " + i;
            KEPT.add(item);
            new Dropped();
        }
    }

    static Thread start(String name, Thread.State goal, Runnable body) throws InterruptedException {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        while (goal != null && thread.getState() != goal) Thread.sleep(1);
        return thread;
    }

    static void meet(CountDownLatch both) {
        both.countDown();
        while (both.getCount() > 0) Thread.yield();
    }

    static synchronized void holdClassAndWait(Object lock) {
        synchronized (lock) {
            try {
                lock.wait();
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        }
    }

    /** A monitor and a lock, taken in opposite orders; a victim outside the cycle; a waiter. */
    static void tangle() throws InterruptedException {
        Base monitor = new Base();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        Thread left = start("left", null, () -> {
            synchronized (monitor) {
                meet(both);
                lock.lock();
            }
        });
        start("right", Thread.State.BLOCKED, () -> {
            lock.lock();
            meet(both);
            synchronized (monitor) {
                lock.unlock();
            }
        });
        while (left.getState() != Thread.State.WAITING) Thread.sleep(1);
        start("victim\n\"forged\"", Thread.State.WAITING, lock::lock);
        start("waiter", Thread.State.WAITING, () -> holdClassAndWait(new int[0]));
    }

    static void overflow() throws InterruptedException {
        Thread main = Thread.currentThread();
        start(MARKUP, null, () -> {
            // Until then, the main thread may need memory too.
            while (main.getState() != Thread.State.WAITING) Thread.onSpinWait();
            for (int round = 0; round < 2; round++) {
                try {
                    while (true) KEPT.add(new long[20_000]);
                } catch (OutOfMemoryError full) {
                    KEPT.clear();
                }
            }
        }).join();
    }

    static class Lazy {
        static { inHost(); }
    }

    static void viaInitializer() { new Lazy(); }
    static void outer() { inHost(); }
    static void nap() throws InterruptedException { Thread.sleep(600_000); }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("overflow")) {
            overflow();
            return;
        }
        OnlyOnStack local = new OnlyOnStack();
        fill(1234);
        tangle();
        System.out.println("ready");
        System.in.read();
        System.out.println(local.getClass());
    }
}
