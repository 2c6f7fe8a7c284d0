import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Adds virtual threads, scopes and the closing of executors to Routines and to Lingering. */
public class VirtualRoutines {
    static final Object MONITOR = new Object();
    static final BlockingQueue<Semaphore> RELAYS = new SynchronousQueue<>();
    static Thread relayer;

    static native void visitHost();

    /** Has one lasting virtual thread call the host. It would end if it were left interrupted. */
    static void relay() throws InterruptedException {
        if (relayer == null) relayer = Thread.startVirtualThread(unchecked(() -> {
            while (true) {
                Semaphore done = RELAYS.take();
                visitHost();
                done.release();
            }
        }));
        Semaphore done = new Semaphore(0);
        RELAYS.put(done);
        done.acquire();
    }

    static Runnable unchecked(Routines.Step step) {
        return () -> {
            try {
                step.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        };
    }

    /** The routine's rivals and partners are virtual threads. */
    static Supplier<Routines.Step> amongVirtual(String routine) {
        return () -> {
            Routines.threads = Thread.ofVirtual().factory();
            return Routines.make(routine);
        };
    }

    static Routines.Step interrupting() {
        Semaphore noticed = new Semaphore(0);
        Thread sleeper = Thread.startVirtualThread(() -> {
            while (true) {
                try {
                    Thread.sleep(Long.MAX_VALUE);
                } catch (InterruptedException expected) {
                    noticed.release();
                }
            }
        });
        return () -> {
            sleeper.interrupt();
            noticed.acquire();
        };
    }

    static Routines.Step tracing() {
        BlockingQueue<Integer> replies = new LinkedBlockingQueue<>();
        Thread parker = Thread.startVirtualThread(() -> {
            while (true) {
                LockSupport.park();
                replies.add(1);
            }
        });
        return () -> {
            LockSupport.unpark(parker);
            replies.take();
            Routines.expect(parker.getStackTrace().length > 0 && parker.toString().startsWith("Virtual"));
        };
    }

    static void outstay() {
        do {
            Thread.interrupted();
            LockSupport.parkNanos(3_000_000);
        } while (Lingering.endless);
    }

    static void closeWhileBusy(ExecutorService executor) {
        executor.execute(VirtualRoutines::outstay);
        executor.close();
    }

    static void enterAfterAnother(Runnable first, CountDownLatch holding, Runnable second) throws InterruptedException {
        Thread.startVirtualThread(first);
        holding.await();
        second.run();
    }

    static {
        var routines = Routines.MORE;
        routines.put("virtual thread", () -> () -> Thread.startVirtualThread(Routines::work).join());
        routines.put("virtual executor", () -> () -> {
            try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
                Routines.expect(executor.invokeAny(List.of(() -> 7, () -> 7)).equals(executor.submit(() -> 7).get()));
            }
        });
        routines.put("virtual monitor", amongVirtual("monitor"));
        routines.put("virtual lock", amongVirtual("fair lock"));
        routines.put("virtual notify", amongVirtual("notify"));
        routines.put("virtual queue", amongVirtual("handoff"));
        routines.put("virtual interrupt", VirtualRoutines::interrupting);
        routines.put("virtual trace", VirtualRoutines::tracing);
        routines.put("delayed task", () -> Routines.scheduling(new ForkJoinPool(2)));

        var ways = Lingering.MORE;
        ways.put("virtual join", () -> Thread.startVirtualThread(VirtualRoutines::outstay).join());
        ways.put("virtual monitor", () -> {
            CountDownLatch holding = new CountDownLatch(1);
            enterAfterAnother(() -> {
                synchronized (MONITOR) {
                    holding.countDown();
                    outstay();
                }
            }, holding, () -> { synchronized (MONITOR) { Routines.work(); } });
        });
        ReentrantLock lock = new ReentrantLock(true);
        ways.put("virtual lock", () -> {
            CountDownLatch holding = new CountDownLatch(1);
            enterAfterAnother(() -> {
                lock.lock();
                holding.countDown();
                outstay();
                lock.unlock();
            }, holding, unchecked(Routines.locking(lock)));
        });
        ways.put("virtual close", () -> closeWhileBusy(Executors.newVirtualThreadPerTaskExecutor()));
        ways.put("pool close", () -> closeWhileBusy(Executors.newFixedThreadPool(1)));
        ways.put("stealing close", () -> closeWhileBusy(new ForkJoinPool(1)));
        Scopes.register();
    }
}
