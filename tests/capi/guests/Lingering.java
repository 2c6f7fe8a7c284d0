import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.LongStream;

/**
 * Ways to spend a long time inside the library. Unless `endless`, each ends soon, which loads all
 * that it needs, and later shows that what it uses still works.
 */
public class Lingering {
    static final Map<Integer, Integer> MAP = new ConcurrentHashMap<>();
    static final List<Integer> LIST = Collections.synchronizedList(new ArrayList<>(List.of(1)));
    static final ReentrantLock LOCK = new ReentrantLock();
    static final Condition CONDITION = LOCK.newCondition();
    static final ReentrantReadWriteLock READ_WRITE = new ReentrantReadWriteLock(true);
    static final StampedLock STAMPED = new StampedLock();
    static final Semaphore SEMAPHORE = new Semaphore(0, true);
    static final SynchronousQueue<Integer> HANDOFF = new SynchronousQueue<>();
    static final ForkJoinPool POOL = new ForkJoinPool(2);
    static final ExecutorService WORKER = Executors.newSingleThreadExecutor();
    /** Ways that only a newer library has. */
    static final Map<String, Routines.Step> MORE = new HashMap<>();
    static Pipe pipe;
    static BufferedReader reader;
    static FutureTask<Integer> future;
    static volatile boolean endless;
    static volatile int handlersRun;

    static native void visitHost();

    static void run(String way, boolean forEver) throws Exception {
        endless = forEver;
        try {
            linger(way, forEver);
        } catch (Throwable anything) {
            handlersRun++;
            throw anything;
        } finally {
            if (forEver) handlersRun++;
        }
        if (Thread.interrupted()) throw new AssertionError("The thread was left interrupted");
    }

    static int spin() {
        while (endless) {}
        return 1;
    }

    /** Runs `action` on another thread, once the wait is no longer meant to be endless. */
    static Thread soon(Runnable action) {
        Thread thread = new Thread(() -> {
            do LockSupport.parkNanos(3_000_000); while (endless);
            action.run();
        });
        thread.start();
        return thread;
    }

    static void takeAfterAnother(Lock first, Lock second) throws InterruptedException {
        CountDownLatch holding = new CountDownLatch(1);
        new Thread(() -> {
            first.lock();
            holding.countDown();
            do LockSupport.parkNanos(3_000_000); while (endless);
            first.unlock();
        }).start();
        holding.await();
        second.lock();
        second.unlock();
    }

    /** The signaller keeps the lock, so the wait goes on in the lock's queue. */
    static void awaitLockAfterSignal() {
        LOCK.lock();
        new Thread(() -> {
            LOCK.lock();
            CONDITION.signal();
            do LockSupport.parkNanos(3_000_000); while (endless);
            LOCK.unlock();
        }).start();
        CONDITION.awaitUninterruptibly();
        LOCK.unlock();
    }

    static void linger(String way, boolean forEver) throws Exception {
        long size = forEver ? Long.MAX_VALUE : 1000;
        switch (way) {
            case "stream" -> LongStream.range(0, size).sum();
            case "parallel stream" -> LongStream.range(0, size).parallel().anyMatch(n -> !endless);
            case "backtracking" -> "a".repeat(forEver ? 60 : 5).matches("(.*a){30}\\1b");
            case "map callback" -> MAP.remove(MAP.computeIfAbsent(1, key -> spin()));
            case "list callback" -> LIST.forEach(item -> spin());
            case "future task" -> {
                if (future != null && !future.isDone()) throw new AssertionError("Left running");
                future = new FutureTask<>(Lingering::spin);
                future.run();
                future.get();
            }
            case "future get" -> {
                FutureTask<Integer> late = new FutureTask<>(() -> 1);
                soon(late);
                late.get();
            }
            case "future join" -> {
                CompletableFuture<Integer> late = new CompletableFuture<>();
                soon(() -> late.complete(1));
                late.join();
            }
            case "pool join" -> POOL.submit(ForkJoinTask.adapt(() -> {
                do LockSupport.parkNanos(3_000_000); while (endless);
            })).join();
            case "many futures" -> WORKER.invokeAll(Collections.nCopies(forEver ? 400 : 3, () -> {
                LockSupport.parkNanos(200_000);
                return 1;
            }));
            case "sleep" -> Thread.sleep(forEver ? Long.MAX_VALUE : 1);
            case "thread join" -> soon(() -> {}).join();
            case "handoff" -> {
                if (!forEver) soon(() -> { while (!HANDOFF.offer(1)) Thread.yield(); });
                HANDOFF.take();
            }
            case "condition" -> {
                LOCK.lock();
                if (!forEver) soon(() -> { LOCK.lock(); CONDITION.signal(); LOCK.unlock(); });
                CONDITION.awaitUninterruptibly();
                LOCK.unlock();
            }
            case "signalled" -> awaitLockAfterSignal();
            case "semaphore" -> {
                if (!forEver) soon(SEMAPHORE::release);
                SEMAPHORE.acquireUninterruptibly();
            }
            case "read lock" -> takeAfterAnother(READ_WRITE.writeLock(), READ_WRITE.readLock());
            case "stamped read" -> takeAfterAnother(STAMPED.asWriteLock(), STAMPED.asReadLock());
            case "stamped write" -> takeAfterAnother(STAMPED.asReadLock(), STAMPED.asWriteLock());
            case "reader" -> readLine(forEver);

            case "holding read lock" -> { READ_WRITE.readLock().lock(); spin(); READ_WRITE.readLock().unlock(); }
            case "holding stamp" -> { long stamp = STAMPED.writeLock(); spin(); STAMPED.unlock(stamp); }
            case "holding permit" -> {
                Semaphore one = new Semaphore(1);
                one.acquire();
                spin();
                one.release();
            }
            case "holding across the host" -> {
                synchronized (MAP) {
                    do visitHost(); while (endless);
                }
            }
            default -> MORE.get(way).run();
        }
    }

    static void readLine(boolean forEver) throws IOException {
        if (pipe == null) {
            pipe = Pipe.open();
            reader = new BufferedReader(new InputStreamReader(Channels.newInputStream(pipe.source())));
        }
        if (!forEver) {
            soon(() -> {
                try {
                    pipe.sink().write(ByteBuffer.wrap(new byte[] {'a', '\n'}));
                } catch (IOException e) {
                    throw new AssertionError(e);
                }
            });
        }
        if (!reader.readLine().equals("a")) throw new AssertionError();
    }

    /** Has no guest frame that could notice the stop after the library has swallowed it. */
    static FutureTask<Integer> newEndlessFuture() {
        endless = true;
        return new FutureTask<>(Lingering::spin);
    }

    static class SlowStart {
        static {
            try {
                Thread.sleep(200);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        static int answer() { return 42; }
    }

    static class FailedStart {
        static final int VALUE = Integer.parseInt("none");
    }
}
