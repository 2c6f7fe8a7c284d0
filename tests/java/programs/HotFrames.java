import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;

/**
 * Nothing shows of the compiler but speed. Each piece of work runs until it is in machine code, with
 * its callees inlined, and then does something that looks at its frames or leaves them.
 */
// stress-interval: 50000
public class HotFrames {
    static final int ROUNDS = 100_000;
    static final Object OUTER = new Object(), INNER = new Object();

    interface Action { int act(int round) throws Exception; }

    static class Node {
        Node next;
        int[] values = {1, 2, 3};
        Object[] names = new String[1];
        Object tag = "text";
        int divisor = 1;
    }

    static boolean isLast(int round) { return round == ROUNDS - 1; }

    static String describe(StackTraceElement[] frames) {
        return Arrays.stream(frames).filter(frame -> frame.getClassName().equals("HotFrames"))
                .map(frame -> frame.getMethodName().replaceAll("\\$\\d+", "") + ":" + frame.getLineNumber())
                .collect(Collectors.joining(" "));
    }

    static int middle(Action action, int round) throws Exception { return action.act(round) + 1; }

    static void heat(String name, Action action) {
        long sum = 0;
        try {
            for (int round = 0; round < ROUNDS; round++) sum += middle(action, round);
        } catch (Exception e) {
            System.out.println(e + " at " + describe(e.getStackTrace()));
        }
        System.out.println(name + " " + sum);
    }

    static int read(Node node, int index) { return node.next.values[index] / node.divisor + ((String) node.tag).length(); }

    static void faults() {
        for (String fault : new String[] {"null", "index", "zero", "cast", "store", "size"}) {
            Node good = new Node(), bad = new Node();
            good.next = good;
            bad.next = fault.equals("null") ? null : bad;
            if (fault.equals("index")) bad.values = new int[1];
            if (fault.equals("zero")) bad.divisor = 0;
            if (fault.equals("cast")) bad.tag = 7;
            if (fault.equals("store")) bad.names = new Integer[1];
            if (fault.equals("size")) bad.divisor = -1;
            Node[] nodes = new Node[ROUNDS];
            Arrays.fill(nodes, good);
            nodes[ROUNDS - 1] = bad;
            heat(fault, round -> {
                Node node = nodes[round];
                node.names[0] = "name";
                return read(node, 2) + new int[node.divisor].length;
            });
        }
    }

    static int locked(IntSupplier work) {
        synchronized (OUTER) {
            return lockedAgain(work);
        }
    }

    static int lockedAgain(IntSupplier work) {
        synchronized (INNER) {
            return work.getAsInt();
        }
    }

    static int showStack(int round) {
        if (round % 20_000 != 19_999) return Thread.holdsLock(INNER) ? 1 : 0;
        System.out.println(describe(Thread.currentThread().getStackTrace()));
        System.out.println(StackWalker.getInstance().<String>walk(
                frames -> describe(frames.map(StackWalker.StackFrame::toStackTraceElement).toArray(StackTraceElement[]::new))));
        long[] self = {Thread.currentThread().getId()};
        for (MonitorInfo held : ManagementFactory.getThreadMXBean().getThreadInfo(self, true, false)[0].getLockedMonitors())
            System.out.println("holds " + (held.getIdentityHashCode() == System.identityHashCode(INNER) ? "inner" : "outer"));
        return 2;
    }

    /** Every kind of value must come through an exit, a collection and a handler as it was. */
    static int survive(int round) {
        long wide = round * 0x1_0000_0001L;
        double real = round / 3.0;
        float narrow = round / 7f;
        Node node = new Node();
        node.divisor = round;
        try {
            if (round % 10_000 == 9_999) System.gc();
            if (round % 1000 == 999) throw new IllegalStateException();
        } catch (IllegalStateException expected) {
            wide++;
        }
        return Long.hashCode(wide) ^ Double.hashCode(real) ^ Float.hashCode(narrow) ^ node.divisor;
    }

    static int fenced(int round) {
        Object object = new int[1];
        if (round % 25_000 != 24_999) return 0;
        WeakReference<Object> weak = new WeakReference<>(object);
        System.gc();
        int isKept = weak.get() != null ? 1 : 0;
        Reference.reachabilityFence(object);
        return isKept;
    }

    static int recurse(ReentrantLock lock, int[] depth) {
        depth[0]++;
        try {
            synchronized (lock) {
                return recurse(lock, depth) + 1;
            }
        } finally {
            depth[0]--;
        }
    }

    static void overflow() {
        ReentrantLock lock = new ReentrantLock();
        int[] depth = {0};
        for (int round = 0; round < 10; round++) {
            try {
                recurse(lock, depth);
            } catch (StackOverflowError expected) {
                if (depth[0] != 0 || Thread.holdsLock(lock)) System.out.println("an overflow skipped a handler");
            }
        }
    }

    static volatile boolean isOver;

    static int spin(int x) {
        while (!isOver) x = x * 31 + 7;
        return x;
    }

    static void watchAnotherThread() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        Thread spinner = new Thread(() -> {
            started.countDown();
            locked(() -> spin(1));
        });
        spinner.start();
        started.await();
        Thread.sleep(30);
        String frames;
        do frames = describe(spinner.getStackTrace()); while (!frames.startsWith("spin:"));
        System.out.println(frames.substring(frames.indexOf(' ')));
        isOver = true;
        spinner.join();
    }

    // In these loops, only a test of two constants stands between a node and a fault. Assigning
    // the variable in the loop hides its value until the whole graph has been built.
    static int dividesByZero(int rounds) {
        int zero = 0, sum = 0;
        for (int round = 0; round < rounds; round++, zero = 0) sum += zero % zero;
        return sum;
    }

    static int readsFarAway(int rounds) {
        int far = 1 << 28, sum = 0;
        int[] few = new int[3];
        for (int round = 0; round < rounds; round++, far = 1 << 28) sum += few[far];
        return sum;
    }

    static int readsNull(int rounds) {
        Node none = null;
        int sum = 0;
        for (int round = 0; round < rounds; round++, none = null) sum += none.divisor;
        return sum;
    }

    static void heatFailing(Action action) throws Exception {
        int sum = 0;
        for (int round = 0; round < 5000; round++) {
            try {
                sum += action.act(round % 3);
            } catch (RuntimeException expected) {
                sum -= 7;
            }
        }
        System.out.println(sum);
    }

    public static void main(String[] arguments) throws Exception {
        faults();
        heat("frames", round -> locked(() -> showStack(round)));
        heat("unlocked", round -> locked(() -> 1 / (isLast(round) ? 0 : 1)));
        System.out.println(Thread.holdsLock(OUTER) + " " + Thread.holdsLock(INNER));
        heat("values", HotFrames::survive);
        heat("fence", HotFrames::fenced);
        heatFailing(HotFrames::dividesByZero);
        heatFailing(HotFrames::readsFarAway);
        heatFailing(HotFrames::readsNull);
        overflow();
        watchAnotherThread();
    }
}
