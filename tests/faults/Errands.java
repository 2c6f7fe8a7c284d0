import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntUnaryOperator;
import java.util.zip.Inflater;

/** Each errand that takes no argument gives 42. */
public class Errands {
    static Object last;
    static byte[] plugin;

    static native int ask(String question);

    static int add(int a, int b) { return a + b; }
    static String greet(String name) { return "Hello, ".concat(name); }
    static int first(ByteBuffer buffer) { return buffer.get(0); }
    static void fail() { throw new IllegalStateException("asked for", new Error("cause")); }
    static void spin() { while (true) {} }

    static ByteBuffer direct;
    static Inflater inflater;
    static ExecutorService pool;

    static void furnish() throws Exception {
        direct = ByteBuffer.allocateDirect(100).put(0, (byte) 42);
        inflater = new Inflater();
        pool = Executors.newSingleThreadExecutor();
        // A worker on its way to rest allocates. If that fails, the pool starts others without end.
        Thread worker = pool.submit(Thread::currentThread).get();
        while (worker.getState() != Thread.State.WAITING) Thread.yield();
    }

    static int useFurniture() { return direct.get(0) + inflater.getAdler() - 1; }

    record Pair(int left, int right) {}

    static int link() {
        IntUnaryOperator twice = x -> 2 * x;
        Pair pair = new Pair(twice.applyAsInt(20), 2);
        return ("" + pair.left() + '+' + pair.right()).equals("40+2") ? 42 : 0;
    }

    public static final class Plugin {
        @Override public int hashCode() { return 42; }
    }

    static final class Loader extends ClassLoader {
        Class<?> define() { return defineClass(null, plugin, 0, plugin.length); }
    }

    static int define(byte[] bytes) throws Exception {
        plugin = bytes;
        try {
            new ClassLoader() {{ defineClass(null, bytes, 1, bytes.length - 1); }};
            return 0;
        } catch (ClassFormatError expected) {
            return new Loader().define().getConstructor().newInstance().hashCode();
        }
    }

    static void defineForEver() {
        for (List<Object> kept = new ArrayList<>(); ; ) kept.add(new Loader().define());
    }

    static int askHost() {
        try {
            return ask("throw");
        } catch (IllegalArgumentException expected) {
            return ask("call back");
        }
    }

    static int askLater() throws InterruptedException {
        Thread.sleep(1);
        return ask("later");
    }

    static final class Worker extends Thread {
        int answer;
        Error failure;

        @Override public void run() {
            try {
                answer = 14;
                last = new int[100];
            } catch (Error error) {
                failure = error;
            }
        }
    }

    static int onThreads() throws InterruptedException {
        Worker[] workers = {new Worker(), new Worker(), new Worker()};
        for (Worker worker : workers) worker.start();
        int sum = 0;
        for (Worker worker : workers) {
            worker.join();
            if (worker.failure != null) throw worker.failure;
            // One that had no room to begin has told only its handler of uncaught exceptions.
            if (worker.answer == 0) throw new OutOfMemoryError();
            sum += worker.answer;
        }
        return sum;
    }

    static void leaveThreadRunning() {
        new Thread() {
            @Override public void run() { spin(); }
        }.start();
    }

    /** Keeps a third of a 12 MiB heap alive while it turns that over, so that every phase runs. */
    static int churn() {
        Object[][] kept = new Object[2000][];
        WeakReference<Object> weak = new WeakReference<>(new Object());
        for (int i = 0; i < 10_000; i++) {
            kept[i % kept.length] = new Object[] {new byte[2000], i, ByteBuffer.allocate(8)};
            if (i % 5000 == 0) last = new long[100_000];
        }
        last = weak;
        for (int i = 0; i < kept.length; i++) {
            if ((Integer) kept[i][1] != 8000 + i) return 0;
        }
        return 42;
    }

    static void hog() {
        for (Object[] chain = null; ; ) chain = new Object[] {chain, new byte[100]};
    }
}
