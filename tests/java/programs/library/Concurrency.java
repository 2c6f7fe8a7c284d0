import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** Each family of java.util.concurrent, under contention, with results that no schedule changes. */
public class Concurrency {
    static final int THREADS = 4, TURNS = 1000;
    static final ExecutorService pool = Executors.newFixedThreadPool(THREADS);

    interface Turn { void take(int thread, int turn) throws Exception; }

    volatile int counted;
    static long guarded;

    static void race(int turns, Turn body) throws Exception {
        List<Callable<Object>> jobs = new ArrayList<>();
        for (int t = 0; t < THREADS; t++) {
            int thread = t;
            jobs.add(() -> {
                for (int turn = 0; turn < turns; turn++) body.take(thread, turn);
                return null;
            });
        }
        for (Future<Object> job : pool.invokeAll(jobs)) job.get();
    }

    static void queues() throws Exception {
        for (BlockingQueue<Integer> queue : List.<BlockingQueue<Integer>>of(new ArrayBlockingQueue<>(4, true),
                new LinkedBlockingQueue<>(4), new LinkedBlockingDeque<>(4), new SynchronousQueue<>(),
                new LinkedTransferQueue<>(), new PriorityBlockingQueue<>())) {
            LongAdder sum = new LongAdder();
            race(TURNS / 4, (thread, turn) -> {
                if (thread % 2 == 0) queue.put(turn);
                else sum.add(queue.take());
            });
            System.out.println(queue.getClass().getSimpleName() + " " + sum);
        }
    }

    static void collections() throws Exception {
        for (Collection<Integer> items : List.<Collection<Integer>>of(new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedDeque<>(), new ConcurrentSkipListSet<>(), new CopyOnWriteArrayList<>())) {
            race(TURNS / 4, (thread, turn) -> items.add(turn * THREADS + thread));
            System.out.println(items.size() + " " + items.stream().mapToInt(i -> i).sum());
        }
        ConcurrentHashMap<Integer, Integer> counts = new ConcurrentHashMap<>();
        race(TURNS, (thread, turn) -> counts.merge(turn % 300, 1, Integer::sum));
        System.out.println(counts.size() + " " + counts.reduceValues(1, Integer::sum));
    }

    static void locksAndAtomics() throws Exception {
        for (Lock lock : List.of(new ReentrantLock(), new ReentrantLock(true),
                new ReentrantReadWriteLock().writeLock(), new StampedLock().asWriteLock())) {
            race(TURNS / 2, (thread, turn) -> {
                lock.lock();
                guarded++;
                lock.unlock();
            });
        }
        Concurrency holder = new Concurrency();
        var updater = AtomicIntegerFieldUpdater.newUpdater(Concurrency.class, "counted");
        var greatest = new LongAccumulator(Math::max, 0);
        var cells = new AtomicLongArray(3);
        var stamped = new AtomicStampedReference<>("same", 0);
        race(TURNS, (thread, turn) -> {
            updater.incrementAndGet(holder);
            greatest.accumulate(thread * turn);
            cells.addAndGet(turn % 3, turn);
            for (int stamp = -1; !stamped.compareAndSet("same", "same", stamp, stamp + 1); ) stamp = stamped.getStamp();
        });
        System.out.println(guarded + " " + holder.counted + " " + greatest + " " + cells + " " + stamped.getStamp());
    }

    static void synchronizers() throws Exception {
        AtomicInteger trips = new AtomicInteger(), inside = new AtomicInteger(), crowded = new AtomicInteger();
        CyclicBarrier barrier = new CyclicBarrier(THREADS, trips::incrementAndGet);
        Phaser phaser = new Phaser(THREADS);
        Semaphore permits = new Semaphore(2);
        Exchanger<Integer> exchanger = new Exchanger<>();
        CountDownLatch latch = new CountDownLatch(THREADS * 50);
        LongAdder received = new LongAdder();
        race(50, (thread, turn) -> {
            barrier.await();
            received.add(exchanger.exchange(thread));
            phaser.arriveAndAwaitAdvance();
            permits.acquire();
            if (inside.incrementAndGet() > 2) crowded.incrementAndGet();
            inside.decrementAndGet();
            permits.release();
            latch.countDown();
        });
        System.out.println(trips + " " + phaser.getPhase() + " " + received + " " + crowded + " " + latch.getCount());
    }

    static void futures() throws Exception {
        System.out.println(LongStream.range(0, 20_000).parallel().map(i -> i * i).sum());
        System.out.println(CompletableFuture.supplyAsync(() -> 6).thenCombineAsync(
                CompletableFuture.supplyAsync(() -> 7, pool), (x, y) -> x * y).get());
        System.out.println(new CompletableFuture<String>().orTimeout(5, TimeUnit.MILLISECONDS)
                .exceptionally(e -> e.getClass().getName()).get());
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        Future<?> never = timer.schedule(() -> {}, 1, TimeUnit.DAYS);
        System.out.println(timer.schedule(() -> "later", 5, TimeUnit.MILLISECONDS).get() + " " + never.cancel(true));
        timer.shutdownNow();
        LongAdder heard = new LongAdder();
        CompletableFuture<Void> done;
        try (SubmissionPublisher<Integer> publisher = new SubmissionPublisher<>(pool, 8)) {
            done = publisher.consume(heard::add);
            for (int i = 0; i < 100; i++) publisher.submit(i);
        }
        done.get();
        System.out.println(heard);
    }

    public static void main(String[] args) throws Exception {
        queues();
        collections();
        locksAndAtomics();
        synchronizers();
        futures();
        pool.shutdown();
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES));
    }
}
