import java.io.FileInputStream;
import java.math.BigInteger;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Ways never to return. */
public class Stuck {
    static final Object MONITOR = new Object();
    static final Object FREE_MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final ReentrantLock FREE_LOCK = new ReentrantLock();
    static final BlockingQueue<String> QUEUE = new LinkedBlockingQueue<>();
    static volatile int handlersRun;
    static volatile boolean reached;
    static volatile boolean released;
    static BigInteger huge;
    static String path;

    /** Runs everything below as far as it can, so that no class is loading when time runs out. */
    static void prepare(String fifo) throws Exception {
        path = fifo;
        CountDownLatch holding = new CountDownLatch(1);
        new Thread(() -> {
            LOCK.lock();
            synchronized (MONITOR) {
                holding.countDown();
                while (!released) LockSupport.parkNanos(1_000_000);
            }
            LOCK.unlock();
        }).start();
        holding.await();
        LOCK.tryLock(1, java.util.concurrent.TimeUnit.MILLISECONDS);
        QUEUE.poll(1, java.util.concurrent.TimeUnit.MILLISECONDS);
        new Thread(() -> QUEUE.add("late")) {
            @Override public void run() {
                LockSupport.parkNanos(20_000_000);
                super.run();
            }
        }.start();
        QUEUE.take();
        BigInteger.TEN.pow(3000).add(BigInteger.ONE).modPow(BigInteger.TEN, BigInteger.TEN.pow(2000).setBit(0));
        huge = BigInteger.ONE.shiftLeft(200_000).subtract(BigInteger.ONE);
        if (fifo != null) new FileInputStream(fifo).close();
    }

    static void run(String way) throws Exception {
        while (true) {
            try {
                reached = true;
                switch (way) {
                    case "loop" -> { while (true) {} }
                    case "recursion" -> branch(200);
                    case "sleep" -> Thread.sleep(Long.MAX_VALUE);
                    case "wait" -> { synchronized (FREE_MONITOR) { FREE_MONITOR.wait(); } }
                    case "park" -> { while (true) LockSupport.park(); }
                    case "monitor" -> { synchronized (MONITOR) { return; } }
                    case "lock" -> { LOCK.lock(); LOCK.unlock(); return; }
                    case "queue" -> QUEUE.take();
                    case "io" -> new FileInputStream(path).read();
                    case "intrinsic" -> huge.shiftRight(7).modPow(huge, huge);
                    case "holding monitor" -> { synchronized (FREE_MONITOR) { while (true) {} } }
                    case "holding lock" -> { FREE_LOCK.lock(); while (true) {} }
                    case "initialiser" -> Endless.touch();
                    case "loader" -> Class.forName("Missing", false, new ClassLoader(null) {
                        @Override public Class<?> loadClass(String name) { while (true) {} }
                    });
                    default -> { return; }
                }
            } catch (Throwable anything) {
                handlersRun++;
            }
        }
    }

    static void runOnThread(String way) {
        new Thread(() -> {
            try {
                run(way);
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }).start();
    }

    static int branch(int depth) { return depth == 0 ? 1 : branch(depth - 1) + branch(depth - 1); }
    static void put() { QUEUE.add("item"); }

    /** Hangs if a stopped thread has kept its place in either queue. */
    static String useQueues() throws InterruptedException {
        new Thread(() -> {
            LockSupport.parkNanos(10_000_000);
            put();
            LockSupport.parkNanos(10_000_000);
            released = true;
        }).start();
        String item = QUEUE.take();
        LOCK.lock();
        return item;
    }

    static class Endless {
        static { while (!released) {} }

        static void touch() {}
    }
}
