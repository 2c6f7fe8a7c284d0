// run: -Xmx64m ThreadPoking 1 700 1
// stress-interval: 50000
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Calls every public method of Thread, ThreadGroup and the management beans on every thread that
 * can be found, while threads start and end. Takes a seed, the milliseconds of a round, and the
 * number of idle spells, each of which is followed by another round.
 */
public class ThreadPoking {
    record Call(Class<?> type, Object bean, Method method) {}

    /** Longer than the library's daemons keep their OS threads after their last work. */
    static final long IDLE_MILLIS = 3600;
    /** These methods would print, or never return. HotSpot would also obey stop, suspend and resume. */
    static final Set<String> LEFT_OUT = System.getProperty("java.vm.name").contains("Gangway")
            ? Set.of("list", "setVerbose", "run")
            : Set.of("list", "setVerbose", "run", "stop", "suspend", "resume");

    static final List<Call> CALLS = new ArrayList<>();
    /** Keeps threads that have ended, or were never started, within reach. */
    static final AtomicReferenceArray<Thread> KNOWN = new AtomicReferenceArray<>(64);
    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final Cleaner CLEANER = Cleaner.create();
    static volatile Object sink;
    static volatile boolean finished;
    static volatile Throwable failure;

    static {
        offer(Thread.class, null);
        offer(ThreadGroup.class, null);
        offer(com.sun.management.ThreadMXBean.class, ManagementFactory.getThreadMXBean());
        offer(com.sun.management.OperatingSystemMXBean.class, ManagementFactory.getOperatingSystemMXBean());
        offer(java.lang.management.MemoryMXBean.class, ManagementFactory.getMemoryMXBean());
        offer(java.lang.management.RuntimeMXBean.class, ManagementFactory.getRuntimeMXBean());
        offer(java.lang.management.ClassLoadingMXBean.class, ManagementFactory.getClassLoadingMXBean());
        offer(java.lang.management.MemoryPoolMXBean.class, ManagementFactory.getMemoryPoolMXBeans().get(0));
        offer(com.sun.management.GarbageCollectorMXBean.class, ManagementFactory.getGarbageCollectorMXBeans().get(0));
        CALLS.sort(Comparator.comparing(call -> call.method().toString()));
    }

    static void offer(Class<?> type, Object bean) {
        for (Method method : type.getMethods()) {
            boolean waitsForEver = method.getName().equals("join") && method.getParameterCount() == 0;
            if (method.getDeclaringClass() != Object.class && !waitsForEver && !LEFT_OUT.contains(method.getName())) {
                CALLS.add(new Call(type, bean, method));
            }
        }
    }

    static Thread anyThread(Random random) {
        Thread thread = KNOWN.get(random.nextInt(KNOWN.length()));
        return thread != null ? thread : Thread.currentThread();
    }

    static ThreadGroup anyGroup(Random random) {
        ThreadGroup group = anyThread(random).getThreadGroup();
        if (group == null) return Thread.currentThread().getThreadGroup();
        return random.nextBoolean() && group.getParent() != null ? group.getParent() : group;
    }

    static Object argument(Call call, Class<?> type, Random random) {
        boolean isTime = call.type() == Thread.class;
        if (type == long.class) return isTime ? 1L : anyThread(random).getId();
        if (type == int.class) return random.nextInt(12) - 1;
        if (type == boolean.class) return random.nextBoolean();
        if (random.nextInt(16) == 0) return null;
        if (type == long[].class) return random.ints(3).mapToLong(n -> anyThread(random).getId()).toArray();
        if (type == Thread[].class) return new Thread[random.nextInt(20)];
        if (type == ThreadGroup[].class) return new ThreadGroup[random.nextInt(4)];
        if (type == Thread.class) return anyThread(random);
        if (type == ThreadGroup.class) return anyGroup(random);
        if (type == String.class) return "name " + random.nextInt(10);
        if (type == Throwable.class) return new Exception();
        if (type == ClassLoader.class) return ThreadPoking.class.getClassLoader();
        return type == Object.class ? MONITOR : null;
    }

    static void poke(Random random) throws IllegalAccessException {
        if (random.nextInt(8) == 0) {
            for (Thread found : Thread.getAllStackTraces().keySet()) KNOWN.set(random.nextInt(KNOWN.length()), found);
        }
        Call call = CALLS.get(random.nextInt(CALLS.size()));
        Object receiver = call.type() == Thread.class ? anyThread(random)
                : call.type() == ThreadGroup.class ? anyGroup(random) : call.bean();
        Object[] arguments = Arrays.stream(call.method().getParameterTypes()).map(type -> argument(call, type, random)).toArray();
        try {
            Object answer = call.method().invoke(receiver, arguments);
            sink = answer instanceof Object[] array ? Arrays.toString(array) : String.valueOf(answer);
        } catch (InvocationTargetException refusal) {
            if (refusal.getCause() instanceof Error) throw new AssertionError(call.method().toString(), refusal.getCause());
        }
    }

    static void liveBriefly(int way) {
        try {
            switch (way) {
                case 0 -> { synchronized (MONITOR) { MONITOR.wait(1); } }
                case 1 -> { synchronized (MONITOR) { MONITOR.notifyAll(); } }
                case 2 -> { LOCK.lock(); LockSupport.parkNanos(100_000); LOCK.unlock(); }
                case 3 -> Thread.sleep(1);
                default -> sink = ("text " + System.nanoTime()).intern();
            }
        } catch (InterruptedException poked) {
            sink = poked;
        }
    }

    static void startAnother(Random random) {
        int way = random.nextInt(6);
        Thread thread = new Thread(() -> liveBriefly(way));
        KNOWN.set(random.nextInt(KNOWN.length()), thread);
        try {
            if (random.nextInt(8) != 0) thread.start();
            if (random.nextBoolean()) thread.join();
        } catch (IllegalThreadStateException | InterruptedException poked) {
            sink = poked;
        }
    }

    static void joinRegardless(Thread thread) {
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException poked) {
                sink = poked;
            }
        }
    }

    static void sleepRegardless(long millis) {
        long end = System.nanoTime() + millis * 1_000_000;
        for (long left; (left = end - System.nanoTime()) > 0; Thread.interrupted()) LockSupport.parkNanos(left);
    }

    static void round(long seed, long millis) {
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        finished = false;
        Thread[] workers = new Thread[4];
        for (int i = 0; i < workers.length; i++) {
            Random random = new Random(seed * workers.length + i);
            boolean pokes = i != 0;
            workers[i] = new Thread(() -> {
                try {
                    while (!finished) {
                        if (pokes) poke(random); else startAnother(random);
                    }
                } catch (Throwable thrown) {
                    failure = thrown;
                }
            });
        }
        for (Thread worker : workers) worker.start();
        sleepRegardless(millis);
        finished = true;
        for (Thread worker : workers) joinRegardless(worker);
        if (failure != null) throw new AssertionError(failure);
    }

    /** References must still be handled, and objects finalized. */
    static void checkDaemons() throws Exception {
        CountDownLatch done = new CountDownLatch(2);
        new Object() {
            @Override @SuppressWarnings("deprecation") protected void finalize() { done.countDown(); }
        };
        CLEANER.register(new Object(), done::countDown);
        Thread.interrupted();
        for (int i = 0; i < 600 && !done.await(100, TimeUnit.MILLISECONDS); i++) System.gc();
        if (done.getCount() != 0) throw new AssertionError("A daemon has stopped working");
        System.out.println("The daemons work");
    }

    public static void main(String[] arguments) throws Exception {
        long seed = Long.parseLong(arguments[0]);
        // On 25 the first call of this locks two groups in the wrong order, and can deadlock with a second.
        Thread.currentThread().getThreadGroup().setMaxPriority(Thread.MAX_PRIORITY);
        checkDaemons();
        for (int spell = 0; spell <= Integer.parseInt(arguments[2]); spell++) {
            if (spell != 0) sleepRegardless(IDLE_MILLIS);
            round(seed + spell, Long.parseLong(arguments[1]));
            checkDaemons();
        }
    }
}
