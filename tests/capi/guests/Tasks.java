import java.util.Arrays;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.ReentrantLock;

/** Calls to run as tasks. */
public class Tasks {
    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final SynchronousQueue<String> CHANNEL = new SynchronousQueue<>();
    static final ThreadLocal<String> NAME = new ThreadLocal<>();
    static volatile boolean go;
    static int finallyRuns;

    static native int ask();
    static native String askText();

    /** Each takes the library's own locks, and initialises its classes. */
    static boolean firstUse(int part) throws Exception {
        if (part == 0) new java.util.zip.Inflater().end();
        if (part == 1) java.nio.file.Path.of("a").toUri();
        return part != 2 || Tasks.class.getResource("Tasks.class") != null;
    }

    static int twice() { return 2 * ask(); }

    static String greet(String name) {
        NAME.set(name);
        String greeting = askText();
        return greeting + ", " + NAME.get();
    }

    static String sortSlowly() {
        Integer[] values = {3, 1, 2};
        Arrays.sort(values, (a, b) -> {
            synchronized (MONITOR) {
                try {
                    while (!go) {}
                    return ask() * a.compareTo(b);
                } finally {
                    finallyRuns++;
                }
            }
        });
        return Arrays.toString(values);
    }

    static int askHoldingMonitor() {
        synchronized (MONITOR) { return ask(); }
    }

    static int askHoldingLock() {
        LOCK.lock();
        try {
            return ask();
        } finally {
            LOCK.unlock();
        }
    }

    static int takeMonitor() {
        synchronized (MONITOR) { return 1; }
    }

    static int takeLock() {
        LOCK.lock();
        LOCK.unlock();
        return 1;
    }

    static int initialise() { return Slow.VALUE; }
    static void nap(long millis) throws InterruptedException { Thread.sleep(millis); }
    static void send(String text) throws InterruptedException { CHANNEL.put(text); }
    static String receive() throws InterruptedException { return CHANNEL.take(); }
    static void pause() { Thread.yield(); }

    static long collatz(int below) {
        long steps = 0;
        for (int start = 1; start < below; start++) {
            for (Long n = (long) start; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        }
        return steps;
    }

    static class Slow {
        static final int VALUE = ask();
    }
}
