// stress-interval: 10000
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** Volatile fields, atomics, and the java.util.concurrent classes that rest on them. */
public class MemoryModel {
    static final int ROUNDS = 20_000;

    static final class Cell { volatile int x, y; int sawX, sawY; int data; volatile boolean ready; }
    record Node(int value, Node next) {}

    static volatile long wide;
    static int guarded;

    /** Each thread writes one field and reads the other. Both cannot read zero. */
    static void storeThenLoad() throws InterruptedException {
        Cell[] cells = new Cell[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) cells[i] = new Cell();
        CyclicBarrier inStep = new CyclicBarrier(2);
        AtomicInteger faults = new AtomicInteger();
        Probe.inParallel(2, id -> {
            for (int i = 0; i < ROUNDS; i++) {
                if (i % 1000 == 0) inStep.await();
                Cell cell = cells[i];
                if (id == 0) {
                    cell.x = 1;
                    cell.sawY = cell.y;
                    cell.data = 42;
                    cell.ready = true;
                } else {
                    cell.y = 1;
                    cell.sawX = cell.x;
                    if (cell.ready && cell.data != 42) faults.incrementAndGet();
                }
                wide = -id;
                long seen = wide;
                if (seen != 0 && seen != -1) faults.incrementAndGet();
            }
        });
        for (Cell cell : cells) if (cell.sawX + cell.sawY == 0) faults.incrementAndGet();
        System.out.println("faults " + faults);
    }

    public static void main(String[] args) throws Exception {
        storeThenLoad();
        AtomicLong total = new AtomicLong();
        LongAdder adder = new LongAdder();
        AtomicIntegerArray array = new AtomicIntegerArray(3);
        AtomicReference<Node> stack = new AtomicReference<>();
        ConcurrentMap<Integer, Integer> counts = new ConcurrentHashMap<>();
        Lock lock = new ReentrantLock();
        Probe.inParallel(4, id -> {
            for (int i = 0; i < ROUNDS / 4; i++) {
                total.addAndGet(1L << 32);
                adder.increment();
                array.incrementAndGet(i % 3);
                stack.updateAndGet(top -> new Node(id, top));
                counts.merge(i % 500, 1, Integer::sum);
                lock.lock();
                guarded++;
                lock.unlock();
            }
        });
        long stacked = 0;
        for (Node node = stack.get(); node != null; node = node.next()) stacked += node.value();
        System.out.println(total + " " + adder + " " + array + " " + stacked + " " + counts.hashCode() + " " + guarded);

        ExecutorService pool = Executors.newFixedThreadPool(3);
        BlockingQueue<Integer> queue = new SynchronousQueue<>();
        Future<Integer> consumer = pool.submit(() -> {
            int sum = 0;
            for (int i = 0; i < 200; i++) sum += queue.take();
            return sum;
        });
        for (int i = 0; i < 200; i++) queue.put(i);
        System.out.println(consumer.get() + CompletableFuture.supplyAsync(() -> 6, pool).thenApplyAsync(n -> " " + n * 7).get());
        pool.shutdown();
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES));
    }
}
