// run: -Djdk.virtualThreadScheduler.parallelism=1 VirtualThreads
// run: -Djdk.virtualThreadScheduler.parallelism=3 VirtualThreads
// stress-interval: 20000
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Virtual threads keep their frames whole while they are put aside, whatever is in them. */
public class VirtualThreads {
    static <T> T virtually(Callable<T> job) throws Exception {
        FutureTask<T> task = new FutureTask<>(job);
        Thread.startVirtualThread(task).join();
        return task.get();
    }

    static void identity() throws Exception {
        ThreadLocal<String> local = ThreadLocal.withInitial(() -> "unset");
        InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
        inherited.set("from main");
        local.set("main's");
        Thread thread = Thread.ofVirtual().name("worker-", 7).unstarted(() -> {
            Thread self = Thread.currentThread();
            System.out.println(self.isVirtual() + " " + self.getName() + " " + self.isDaemon() + " "
                + self.getThreadGroup().getName() + " " + self.getState() + " " + local.get() + " " + inherited.get());
            local.set("its own");
            Thread.yield();
            System.out.println((self == Thread.currentThread()) + " " + local.get());
            throw new IllegalStateException("uncaught");
        });
        thread.setUncaughtExceptionHandler((t, e) -> System.out.println(t.getName() + " " + Probe.trace(e)));
        System.out.println(thread.getState() + " " + thread.getStackTrace().length);
        thread.start();
        thread.join();
        System.out.println(thread.getState() + " " + thread.getStackTrace().length);
    }

    /** Has more live values of each kind than a site can list one by one. */
    static long wide(int depth, long a, double b, float c, String text) {
        long l0 = a * 3, l1 = a << 33, l2 = ~a, l3 = a - 7, l4 = a * a, l5 = -a, l6 = a ^ 0x5555555555555555L;
        double d0 = b / 3, d1 = b * b, d2 = -b;
        int i0 = depth * 5, i1 = -depth, i2 = text.length();
        int[] box = {depth};
        String mine = text + depth % 10;
        long below = 0;
        try {
            if (depth % 4 == 0) Thread.yield();
            if (depth > 0) below = 31 * i1 + wide(depth - 1, a * 31 + depth, b + 0.5, c * 1.01f, mine.substring(1));
            if (depth % 7 == 0) throw new ArithmeticException();
        } catch (ArithmeticException expected) {
            LockSupport.parkNanos(1);
            below += i2;
        }
        return below + l0 + l1 + l2 + l3 + l4 + l5 + l6 + (long) (d0 + d1 + d2 + c) + i0 + box[0] + mine.hashCode();
    }

    static void frames() throws Exception {
        long expected = wide(60, 1, 2, 3, "abc");
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Long>> results = new ArrayList<>();
            for (int i = 0; i < 40; i++) results.add(executor.submit(() -> wide(60, 1, 2, 3, "abc")));
            System.gc();
            for (Future<Long> result : results) {
                if (result.get() != expected) System.out.println("wrong: " + result.get());
            }
        }
        System.out.println("frames " + expected);
    }

    static int descend(int depth) {
        if (depth > 0) return descend(depth - 1) + 1;
        for (int i = 0; i < 5; i++) Thread.yield();
        return 0;
    }

    static int overflow(int depth) {
        try {
            return overflow(depth + 1);
        } catch (StackOverflowError expected) {
            return depth;
        }
    }

    static void depth() throws Exception {
        System.out.println("deep " + virtually(() -> descend(3000)));
        System.out.println("overflow " + virtually(() -> overflow(0) > 1000 && descend(10) == 10));
    }

    public static String parkAndAnswer(String text) {
        LockSupport.parkNanos(1000);
        return text + "!";
    }

    static class SleepsWhileInitializing {
        static final String VALUE = parkAndAnswer("pinned");
    }

    /** With one carrier, this ends only if the first thread gives that up inside `call`. */
    static void unmountsIn(String what, Probe.Action call) throws Exception {
        gate = new CountDownLatch(1);
        Thread first = Thread.startVirtualThread(() -> Probe.attempt(what, call));
        Probe.awaitState(first, Thread.State.WAITING);
        Thread.startVirtualThread(gate::countDown).join();
        first.join();
    }

    static volatile CountDownLatch gate;

    public static void awaitGate() throws InterruptedException {
        gate.await();
    }

    public static class AwaitsGate {
        public AwaitsGate() throws InterruptedException {
            awaitGate();
        }

        @Override
        public String toString() {
            Probe.attempt("in toString", VirtualThreads::awaitGate);
            return "";
        }
    }

    record Wrapper(Object inside) {}

    static void throughTheLibrary() throws Exception {
        System.out.println(virtually(() -> SleepsWhileInitializing.VALUE));
        unmountsIn("reflection", () -> VirtualThreads.class.getMethod("awaitGate").invoke(null));
        unmountsIn("constructor", () -> AwaitsGate.class.getConstructor().newInstance());
        unmountsIn("handle", () -> MethodHandles.lookup()
            .findStatic(VirtualThreads.class, "awaitGate", MethodType.methodType(void.class)).invoke());
        Object slow = new AwaitsGate();
        unmountsIn("concatenation", () -> ("<" + slow + ">").length());
        unmountsIn("record", () -> new Wrapper(slow).toString());
    }

    static void interruptsAndTimeouts() throws Exception {
        Thread sleeper = Thread.startVirtualThread(() -> Probe.attempt("sleep", () -> Thread.sleep(Duration.ofDays(1))));
        Probe.awaitState(sleeper, Thread.State.TIMED_WAITING);
        System.out.println("joined early " + sleeper.join(Duration.ofMillis(5)));
        sleeper.interrupt();
        sleeper.join();
        System.out.println("slept " + virtually(() -> {
            long start = System.nanoTime();
            Thread.sleep(10);
            return System.nanoTime() - start >= 10_000_000;
        }));
    }

    static String frameNames(StackTraceElement[] trace) {
        return String.join(" ", List.of(trace).stream().map(Object::toString).toList());
    }

    static void traces() throws Exception {
        System.out.println("walked " + virtually(() -> {
            Thread.yield();
            return StackWalker.getInstance().walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList());
        }));
        Thread parked = Thread.startVirtualThread(LockSupport::park);
        Probe.awaitState(parked, Thread.State.WAITING);
        System.out.println(frameNames(parked.getStackTrace()));
        LockSupport.unpark(parked);
        parked.join();

        Spinner spinner = new Spinner();
        Thread spinning = Thread.startVirtualThread(spinner);
        while (!spinner.started) Thread.sleep(1);
        System.out.println(List.of(spinning.getStackTrace()).stream().map(StackTraceElement::getMethodName).toList());
        spinner.stop = true;
        spinning.join();

        AtomicBoolean stop = new AtomicBoolean();
        Thread restless = Thread.startVirtualThread(() -> {
            while (!stop.get()) Thread.yield();
        });
        while (restless.getStackTrace().length == 0) Thread.yield();
        for (int i = 0; i < 200; i++) {
            if (restless.getStackTrace().length == 0) System.out.println("a live thread has no frames");
        }
        stop.set(true);
        restless.join();
    }

    static class Spinner implements Runnable {
        volatile boolean started;
        volatile boolean stop;

        @Override
        public void run() {
            started = true;
            while (!stop) continue;
        }
    }

    public static class Guest {
        public static void run() {
            LockSupport.park();
            System.out.println("the class is still there");
        }
    }

    static Class<?> loadGuestAnew() throws Exception {
        try (InputStream in = VirtualThreads.class.getResourceAsStream("VirtualThreads$Guest.class")) {
            byte[] bytes = in.readAllBytes();
            return new ClassLoader(null) {
                Class<?> define() {
                    return defineClass(null, bytes, 0, bytes.length);
                }
            }.define();
        }
    }

    static volatile WeakReference<Class<?>> guest;

    static void unloading() throws Exception {
        Thread thread = Thread.startVirtualThread(() -> Probe.attempt("guest", () -> {
            Class<?> type = loadGuestAnew();
            guest = new WeakReference<>(type);
            type.getMethod("run").invoke(null);
        }));
        Probe.awaitState(thread, Thread.State.WAITING);
        for (int i = 0; i < 3; i++) System.gc();
        System.out.println("loaded " + (guest.get() != null));
        LockSupport.unpark(thread);
        thread.join();
    }

    static int counter;

    static void many() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 1000; i++) {
                int id = i;
                executor.submit(() -> {
                    if (id % 2 == 0) {
                        queue.put(id);
                        return null;
                    }
                    int value = queue.take();
                    lock.lock();
                    int before = counter;
                    Thread.yield();
                    counter = before + value;
                    lock.unlock();
                    return null;
                });
            }
        }
        System.out.println("sum " + counter);
    }

    public static void main(String[] arguments) throws Exception {
        identity();
        frames();
        depth();
        throughTheLibrary();
        interruptsAndTimeouts();
        traces();
        unloading();
        many();
        Thread.startVirtualThread(LockSupport::park);  // It does not keep the program from ending.
    }
}
