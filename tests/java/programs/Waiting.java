import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** wait, notify, sleep, join and park, and how an interrupt ends each. */
public class Waiting {
    static final Object lock = new Object();
    static int turn, tickets, served;

    static void waitOnLock(long millis) throws InterruptedException {
        synchronized (lock) {
            try {
                lock.wait(millis);
            } finally {
                System.out.println("  holds the lock: " + Thread.holdsLock(lock));
            }
        }
    }

    static void interruptible(String name, Thread.State state, Probe.Action block) throws InterruptedException {
        Thread.currentThread().interrupt();
        Probe.attempt(name + ", interrupted before", block);
        System.out.println("  flag " + Thread.interrupted());
        Thread thread = Probe.start(() -> {
            Probe.attempt(name + ", interrupted during", block);
            System.out.println("  flag " + Thread.interrupted());
        });
        Probe.awaitState(thread, state);
        System.gc();
        thread.interrupt();
        thread.join();
    }

    static void lasts(String name, Probe.Action block) throws Throwable {
        long start = System.nanoTime();
        block.run();
        System.out.println(name + " lasted long enough: " + (System.nanoTime() - start >= 19_000_000));
    }

    static void notifyWakesOne() throws InterruptedException {
        Thread[] waiters = new Thread[3];
        for (int i = 0; i < waiters.length; i++) {
            waiters[i] = Probe.start(() -> {
                synchronized (lock) {
                    while (tickets == 0) lock.wait();
                    tickets--;
                    served++;
                }
            });
            Probe.awaitState(waiters[i], Thread.State.WAITING);
        }
        for (int i = 0; i < waiters.length; i++) {
            synchronized (lock) {
                tickets++;
                lock.notify();
            }
        }
        for (Thread waiter : waiters) waiter.join();
        System.out.println("served " + served);
    }

    public static void main(String[] args) throws Throwable {
        Probe.attempt("wait without the lock", lock::wait);
        Probe.attempt("notifyAll without the lock", lock::notifyAll);
        Probe.attempt("negative", () -> waitOnLock(-1));
        lasts("wait", () -> waitOnLock(20));
        lasts("sleep", () -> Thread.sleep(20));
        lasts("join", () -> Thread.currentThread().join(20));

        interruptible("wait", Thread.State.WAITING, () -> waitOnLock(0));
        interruptible("timed wait", Thread.State.TIMED_WAITING, () -> waitOnLock(Long.MAX_VALUE));
        interruptible("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interruptible("join", Thread.State.WAITING, () -> Thread.currentThread().join());
        interruptible("park", Thread.State.WAITING, () -> {
            do LockSupport.park(); while (!Thread.currentThread().isInterrupted());
        });
        interruptible("timed park", Thread.State.TIMED_WAITING, () -> {
            do LockSupport.parkNanos(Long.MAX_VALUE); while (!Thread.currentThread().isInterrupted());
        });

        // The permit is kept across a sleep, and none of these parks may block.
        LockSupport.unpark(Thread.currentThread());
        Thread.sleep(1);
        LockSupport.park();
        LockSupport.parkNanos(1000);
        LockSupport.parkUntil(1);
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        AtomicBoolean released = new AtomicBoolean();
        Thread parked = Probe.start(() -> { while (!released.get()) LockSupport.park("blocker"); });
        Probe.awaitState(parked, Thread.State.WAITING);
        System.out.println(LockSupport.getBlocker(parked));
        released.set(true);
        LockSupport.unpark(parked);
        parked.join();
        LockSupport.unpark(parked);

        notifyWakesOne();
        Probe.inParallel(3, id -> {
            for (int round = 0; round < 300; round++) {
                synchronized (lock) {
                    while (turn % 3 != id) lock.wait();
                    turn++;
                    lock.notifyAll();
                }
            }
        });
        System.out.println("turns " + turn);
    }
}
