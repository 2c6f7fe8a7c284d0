import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Short steps of ordinary library code. Each checks its own result, and hangs if it is wedged. */
public class Routines {
    interface Step {
        void run() throws Exception;
    }

    /** Routines that only a newer library has. */
    static final Map<String, Supplier<Step>> MORE = new HashMap<>();
    static ThreadFactory threads = Thread::new;
    static Step step;
    /** What else must hold between two calls. */
    static Step check = () -> {};
    static int counter;
    static boolean isAlone = true;
    /** Counted by a thread that competes with the steps, where there is one. */
    static volatile long rivalRounds = -1;

    static void prepare(String name) throws Exception {
        step = make(name);
        for (int i = 0; i < 300; i++) step.run();
        verify();
    }

    static void repeat() throws Exception {
        while (true) step.run();
    }

    static void repeatAmongOthers() throws Exception {
        isAlone = false;
        repeat();
    }

    static void verify() throws Exception {
        long rounds = rivalRounds;
        check.run();
        for (int i = 0; i < 3; i++) step.run();
        while (rounds >= 0 && rivalRounds < rounds + 2) Thread.yield();
        expect(!Thread.currentThread().isInterrupted());
    }

    static void expect(boolean condition) {
        if (!condition) throw new AssertionError();
    }

    static Step make(String name) {
        return switch (name) {
            case "println" -> () -> System.out.println("line " + counter++);
            case "logging" -> logging(Logger.getLogger("routines"));
            case "exception" -> () -> {
                try {
                    Integer.parseInt("x" + counter++);
                } catch (NumberFormatException expected) {
                    expect(expected.getStackTrace().length > 0);
                }
            };
            case "format" -> () -> expect(String.format("%d %.1f", 7, 1.5).equals("7 1.5"));
            case "reader" -> () ->
                expect(new BufferedReader(new StringReader("line\n".repeat(50))).lines().count() == 50);
            case "uuid" -> () -> expect(UUID.randomUUID().version() == 4);
            case "gzip" -> () -> {
                try (var out = new GZIPOutputStream(new ByteArrayOutputStream())) {
                    out.write(new byte[1000]);
                }
            };
            case "hashtable" -> table(new Hashtable<>());
            case "concurrent map" -> table(new ConcurrentHashMap<>());
            case "monitor" -> withRival(() -> {
                synchronized (Routines.class) { work(); }
            });
            case "lock" -> withRival(locking(new ReentrantLock()));
            case "fair lock" -> withRival(locking(new ReentrantLock(true)));
            case "read lock" -> readingAndWriting(new ReentrantReadWriteLock());
            case "stamped lock" -> readingAndWriting(new StampedLock().asReadWriteLock());
            case "stamps" -> withRival(converting(new StampedLock()));
            case "semaphore" -> withRival(permitting(new Semaphore(1)));
            case "condition" -> signalling(new ReentrantLock());
            case "notify" -> notifying(new Object());
            case "linked queue" -> echoing(new LinkedBlockingQueue<>());
            case "array queue" -> echoing(new ArrayBlockingQueue<>(2));
            case "priority queue" -> echoing(new PriorityBlockingQueue<>());
            case "transfer queue" -> echoing(new LinkedTransferQueue<>());
            case "handoff" -> echoing(new SynchronousQueue<>());
            case "fixed pool" -> submitting(Executors.newFixedThreadPool(2));
            case "cached pool" -> submitting(Executors.newCachedThreadPool());
            case "stealing pool" -> submitting(new ForkJoinPool(2));
            case "scheduled pool" -> scheduling(Executors.newScheduledThreadPool(1));
            case "future" -> composing(Executors.newFixedThreadPool(2));
            case "parallel stream" -> () ->
                expect(IntStream.range(0, 64).parallel().map(n -> 2 * n).sum() == 4032);
            case "thread" -> () -> {
                Thread thread = new Thread(Routines::work);
                thread.start();
                thread.join();
            };
            // These hold one of the library's monitors for long.
            case "long search" -> searching(new Vector<>(IntStream.range(0, 200_000).boxed().toList()));
            case "long gzip" -> compressing(new byte[1 << 16]);
            default -> MORE.get(name).get();
        };
    }

    static void work() {
        for (int i = 0; i < 500; i++) counter += i;
    }

    static void forEver(Step body) {
        threads.newThread(() -> {
            try {
                while (true) body.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }).start();
    }

    static Step withRival(Step shared) {
        rivalRounds = 0;
        forEver(() -> {
            shared.run();
            if (++rivalRounds % 8 == 0) LockSupport.parkNanos(20_000);
        });
        return shared;
    }

    static Step logging(Logger logger) { return () -> logger.info("entry " + counter++); }

    static Step table(Map<Integer, String> map) {
        return () -> {
            int key = counter++ & 1023;
            expect(map.computeIfAbsent(key, k -> "v" + k).equals("v" + key));
            map.remove((key + 500) & 1023);
            if (isAlone && key % 64 == 0) expect(List.copyOf(map.keySet()).size() == map.size());
        };
    }

    static Step locking(Lock lock) {
        return () -> {
            lock.lock();
            try {
                work();
            } finally {
                lock.unlock();
            }
        };
    }

    static Step readingAndWriting(ReadWriteLock lock) {
        withRival(locking(lock.writeLock()));
        return locking(lock.readLock());
    }

    static Step converting(StampedLock lock) {
        return () -> {
            long stamp = lock.tryConvertToReadLock(lock.tryOptimisticRead());
            if (stamp == 0) stamp = lock.writeLock();
            work();
            expect(lock.tryConvertToOptimisticRead(stamp) != 0);
        };
    }

    static Step permitting(Semaphore semaphore) {
        return () -> {
            semaphore.acquire();
            work();
            semaphore.release();
        };
    }

    static boolean isAsked;

    static Step signalling(Lock lock) {
        Condition changed = lock.newCondition();
        java.util.function.Function<Boolean, Step> setter = value -> () -> {
            lock.lock();
            try {
                while (isAsked == value) changed.await();
                isAsked = value;
                changed.signal();
            } finally {
                lock.unlock();
            }
        };
        forEver(setter.apply(false));
        return setter.apply(true);
    }

    static Step notifying(Object monitor) {
        java.util.function.Function<Boolean, Step> setter = value -> () -> {
            synchronized (monitor) {
                while (isAsked == value) monitor.wait();
                isAsked = value;
                monitor.notify();
            }
        };
        forEver(setter.apply(false));
        return setter.apply(true);
    }

    static Step echoing(BlockingQueue<Integer> requests) {
        BlockingQueue<Integer> replies = new LinkedBlockingQueue<>();
        forEver(() -> replies.put(requests.take()));
        return () -> {
            int token = ++counter;
            requests.put(token);
            while (replies.take() != token) {}
        };
    }

    static Step submitting(ExecutorService pool) { return () -> expect(pool.submit(() -> 7).get() == 7); }

    static Step scheduling(ScheduledExecutorService pool) {
        return () -> expect(pool.schedule(() -> 7, 20, TimeUnit.MICROSECONDS).get() == 7);
    }

    static Step composing(ExecutorService pool) {
        return () -> expect(CompletableFuture.supplyAsync(() -> 1, pool).thenApply(n -> n + 1).join() == 2);
    }

    static Step searching(Vector<Integer> vector) {
        return () -> expect(vector.indexOf(-1, counter++ < 300 ? vector.size() - 1 : 0) == -1);
    }

    static Step compressing(byte[] bytes) {
        Random random = new Random(1);
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) random.nextInt(4);
        try {
            OutputStream out = new GZIPOutputStream(OutputStream.nullOutputStream());
            return () -> out.write(bytes, 0, counter++ < 300 ? 1 : bytes.length);
        } catch (java.io.IOException e) {
            throw new AssertionError(e);
        }
    }
}
