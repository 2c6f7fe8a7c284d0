// run: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1 VirtualMonitors
// run: -Djdk.virtualThreadScheduler.parallelism=4 VirtualMonitors
// stress-interval: 10000
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** Virtual threads unmount inside synchronized and Object.wait. With one carrier, this would otherwise hang. */
public class VirtualMonitors {
    static Thread start(boolean virtual, Probe.Action action) {
        return (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> {
            try {
                action.run();
            } catch (Throwable thrown) {
                thrown.printStackTrace(System.out);
            }
        });
    }

    static void joinAll(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) thread.join();
    }

    static synchronized void holdMany(Object[] locks, int next, CountDownLatch release) throws InterruptedException {
        if (next == 2 * locks.length) {
            release.await();
            System.out.println("still held " + (Thread.holdsLock(locks[0]) && Thread.holdsLock(locks[locks.length - 1])));
            return;
        }
        synchronized (locks[next % locks.length]) {
            holdMany(locks, next + 1, release);
        }
    }

    static void holdsWhileUnmounted() throws Exception {
        Object[] locks = new Object[40];
        for (int i = 0; i < locks.length; i++) locks[i] = new Object();
        CountDownLatch release = new CountDownLatch(1);
        Thread holder = start(true, () -> holdMany(locks, 0, release));
        Probe.awaitState(holder, Thread.State.WAITING);
        start(true, () -> {
            System.out.println("another holds it " + Thread.holdsLock(locks[0]));
            Probe.attempt("notify", locks[0]::notify);
            Probe.attempt("wait", locks[0]::wait);
        }).join();
        List<Thread> blocked = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            Object lock = locks[i / 2];
            blocked.add(start(i != 3, () -> {
                synchronized (lock) {
                    if (release.getCount() != 0) System.out.println("entered too soon");
                }
            }));
            Probe.awaitState(blocked.get(i), Thread.State.BLOCKED);
        }
        System.out.println(blocked.get(0).getStackTrace()[0].getMethodName());
        blocked.get(0).interrupt();
        System.gc();
        release.countDown();
        holder.join();
        joinAll(blocked);
    }

    static void waits() throws Exception {
        Object lock = new Object();
        Probe.Action wait = () -> {
            synchronized (lock) {
                synchronized (lock) {
                    try {
                        lock.wait();
                        System.out.println("notified, and interrupted " + Thread.interrupted());
                    } catch (InterruptedException thrown) {
                        System.out.println(Probe.trace(thrown) + " " + Thread.interrupted());
                    }
                }
                System.out.println("holds " + Thread.holdsLock(lock));
            }
        };
        for (int way = 0; way < 4; way++) {
            Thread waiter = start(true, wait);
            Probe.awaitState(waiter, Thread.State.WAITING);
            synchronized (lock) {
                if (way == 0) lock.notify();
                if (way == 1 || way == 2) lock.notifyAll();
                if (way >= 2) waiter.interrupt();
                Probe.awaitState(waiter, Thread.State.BLOCKED);
                Thread.sleep(5);
            }
            waiter.join();
        }
        start(true, () -> {
            Thread.currentThread().interrupt();
            synchronized (lock) {
                Probe.attempt("already interrupted", lock::wait);
                long start = System.nanoTime();
                lock.wait(10);
                System.out.println("timed out " + (System.nanoTime() - start >= 10_000_000) + " " + Thread.holdsLock(lock));
            }
        }).join();
    }

    static class Cell {
        boolean open;
    }

    /** Many monitors have waiters at once, and are opened in a seeded order. */
    static void manyMonitors() throws Exception {
        List<Cell> cells = new ArrayList<>();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 600; i++) {
            Cell cell = new Cell();
            cells.add(cell);
            for (int j = 0; j <= i % 3; j++) {
                threads.add(start(true, () -> {
                    synchronized (cell) {
                        while (!cell.open) cell.wait();
                    }
                }));
            }
        }
        for (Thread thread : threads) Probe.awaitState(thread, Thread.State.WAITING);
        Collections.shuffle(cells, new Random(1));
        for (Cell cell : cells) {
            synchronized (cell) {
                cell.open = true;
                cell.notifyAll();
            }
        }
        joinAll(threads);
        System.out.println("opened " + threads.size());
    }

    static class Buffer {
        private final ArrayDeque<Integer> items = new ArrayDeque<>();

        synchronized void put(int item, long timeout) throws InterruptedException {
            while (items.size() == 2) wait(timeout);
            if (item % 16 == 0) Thread.yield();
            items.add(item);
            notifyAll();
        }

        synchronized int take(long timeout) throws InterruptedException {
            while (items.isEmpty()) wait(timeout);
            notifyAll();
            return items.remove();
        }
    }

    /** Both kinds of thread share one monitor, with and without time limits. A lost wake hangs it. */
    static void mixed() throws Exception {
        Buffer buffer = new Buffer();
        AtomicLong sum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            long timeout = i % 2;
            threads.add(start(i > 1, () -> {
                for (int item = 0; item < 150; item++) buffer.put(item, timeout);
            }));
            threads.add(start(i < 6, () -> {
                for (int item = 0; item < 150; item++) sum.addAndGet(buffer.take(timeout));
            }));
        }
        joinAll(threads);
        System.out.println("sum " + sum);
    }

    static final Object NEEDED = new Object();

    static class Pinned {
        static {
            synchronized (NEEDED) {
                Probe.attempt("pinned wait", () -> NEEDED.wait(1));
            }
        }
    }

    static void pinned() throws Exception {
        Thread thread;
        synchronized (NEEDED) {
            thread = start(true, Pinned::new);
            Probe.awaitState(thread, Thread.State.BLOCKED);
        }
        thread.join();
    }

    public static void main(String[] arguments) throws Exception {
        holdsWhileUnmounted();
        waits();
        manyMonitors();
        mixed();
        pinned();
    }
}
