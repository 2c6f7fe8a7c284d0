import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Four threads on one monitor, one lock, one concurrent map and one counter. */
class Contention implements Callable<Long> {
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<Integer, Integer> counts = new ConcurrentHashMap<>();
    private final AtomicLong tickets = new AtomicLong();
    private long underMonitor, underLock;

    private synchronized void deposit(int amount) {
        underMonitor += amount;
    }

    private void work() {
        for (int i = 0; i < 40_000; i++) {
            deposit(i);
            lock.lock();
            try {
                underLock += i & 7;
            } finally {
                lock.unlock();
            }
            counts.merge(i & 63, 1, Integer::sum);
            tickets.incrementAndGet();
        }
    }

    @Override
    public Long call() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) threads.add(new Thread(this::work));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        return underMonitor + underLock + counts.get(5) + tickets.get();
    }
}
