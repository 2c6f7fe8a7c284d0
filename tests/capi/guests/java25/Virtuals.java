import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Vector;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import jdk.management.VirtualThreadSchedulerMXBean;

/** Virtual threads under a host's limits, beside its tasks, and in its functions. */
public class Virtuals {
    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock(true);
    static final ScopedValue<String> NAME = ScopedValue.newInstance();
    static final AtomicInteger ALIVE = new AtomicInteger();
    static final Vector<Integer> VECTOR = new Vector<>();
    static final List<Integer> LIST = new ArrayList<>();
    static volatile boolean isReleased;
    static CountDownLatch gate;
    static Thread other;

    static native int ask(int question);

    static Thread start(Routines.Step step) {
        return Thread.startVirtualThread(() -> {
            try {
                step.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
    }

    static int sumOnThreads(int count, Callable<Integer> term) throws Exception {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            int sum = 0;
            for (Future<Integer> each : executor.invokeAll(java.util.Collections.nCopies(count, term))) sum += each.get();
            return sum;
        }
    }

    /** Needs each kind of the scheduler's threads. */
    static int mingle(int count) throws Exception {
        return sumOnThreads(count, () -> {
            Thread.sleep(1);
            synchronized (MONITOR) {
                MONITOR.wait(1);
                Thread.yield();
            }
            return 1;
        });
    }

    /** Asks for far more carriers than there are processors, and gives each a thread that never unmounts. */
    static int hoardCarriers() throws InterruptedException {
        var scheduler = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
        int wanted = 4 * Runtime.getRuntime().availableProcessors() + 50;
        scheduler.setParallelism(wanted);
        List<Thread> spinners = new ArrayList<>();
        for (int i = 0; i < wanted; i++) {
            spinners.add(start(() -> {
                while (!isReleased) Thread.onSpinWait();
            }));
        }
        Thread.sleep(50);
        isReleased = true;
        for (Thread spinner : spinners) spinner.join();
        return scheduler.getPoolSize() - 2 * Runtime.getRuntime().availableProcessors();
    }

    static void awaitGateBelow(int depth, CountDownLatch gate) throws InterruptedException {
        if (depth > 0) awaitGateBelow(depth - 1, gate); else gate.await();
    }

    static void flood(int depth) {
        CountDownLatch own = gate = new CountDownLatch(1);
        Thread.Builder quiet = Thread.ofVirtual().uncaughtExceptionHandler((thread, error) -> {});
        Runnable waiter = () -> {
            ALIVE.incrementAndGet();
            try {
                awaitGateBelow(depth, own);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            } finally {
                ALIVE.decrementAndGet();
            }
        };
        while (true) quiet.start(waiter);
    }

    static int alive() { return ALIVE.get(); }

    static void openGate() { gate.countDown(); }

    static class Slow {
        static { LockSupport.park(); }
    }

    /** Leaves threads that never end. */
    static void strand(String way) throws InterruptedException {
        Routines.Step body = switch (way) {
            case "spinning" -> () -> { while (true) {} };
            case "yielding" -> () -> { while (true) Thread.yield(); };
            case "parked" -> () -> { while (true) LockSupport.park(); };
            case "sleeping" -> () -> Thread.sleep(1_000_000);
            case "waiting" -> () -> { synchronized (MONITOR) { MONITOR.wait(); } };
            case "blocked" -> () -> { synchronized (MONITOR) { Thread.sleep(1_000_000); } };
            case "locked" -> LOCK::lock;
            case "pinned" -> Slow::new;
            default -> throw new IllegalArgumentException(way);
        };
        for (int i = 0; i < 50; i++) other = start(body);
        if (List.of("spinning", "yielding", "pinned").contains(way)) Thread.sleep(5);
        else while (other.getState() == Thread.State.RUNNABLE) Thread.yield();
    }

    static void exitFromOne() throws InterruptedException { start(() -> System.exit(3)).join(); }

    // For tasks.

    /** Starts a thread that holds the monitor and the lock until the gate opens. */
    static void hold() throws InterruptedException {
        CountDownLatch own = gate = new CountDownLatch(1);
        other = start(() -> {
            synchronized (MONITOR) {
                LOCK.lock();
                own.await();
                LOCK.unlock();
            }
        });
        while (other.getState() != Thread.State.WAITING) Thread.yield();
    }

    static void await(String what) throws InterruptedException {
        switch (what) {
            case "thread" -> other.join();
            case "monitor" -> { synchronized (MONITOR) { Routines.work(); } }
            default -> { LOCK.lock(); LOCK.unlock(); }
        }
    }

    /** Returns once a virtual thread stands in the queue. */
    static void queueFor(String what) {
        other = start(() -> await(what));
        while (other.getState() == Thread.State.RUNNABLE) Thread.yield();
    }

    static void fill() {
        for (int i = 0; i < 300_000; i++) LIST.add(i & 127);
        VECTOR.addAll(LIST);
    }

    /** Is in the library for long, and holds a monitor or a lock meanwhile. */
    static void search(String what) {
        if (what.equals("monitor")) {
            VECTOR.indexOf(-1);
        } else {
            LOCK.lock();
            LIST.indexOf(-1);
            LOCK.unlock();
        }
    }

    static void searchOnOne(String what) throws InterruptedException { start(() -> search(what)).join(); }

    // For host functions.

    static int askOnMany(int count) throws Exception {
        return sumOnThreads(count, () -> {
            synchronized (new Object()) {
                int first = ScopedValue.where(NAME, "asker").call(() -> ask(1));
                Thread.yield();
                return first + ask(2);
            }
        });
    }

    /** It is pinned here, so it waits on its carrier. */
    static int calledBack(int question) throws Exception {
        Routines.expect(Thread.currentThread().isVirtual() && NAME.isBound() == (question == 1));
        Thread.yield();
        LockSupport.parkNanos(1000);
        FutureTask<Integer> answer = new FutureTask<>(() -> 10 * question);
        new Thread(answer).start();
        return answer.get();
    }
}
