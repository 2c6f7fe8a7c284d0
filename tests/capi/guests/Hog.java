import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Uses up the heap, and threads. */
public class Hog {
    static final List<Object> KEPT = new ArrayList<>();
    static Object[] chain;
    static Object last;

    static void keep(int kib) {
        for (int i = 0; i < kib; i++) KEPT.add(new byte[1000]);
    }

    static void churn(int kib) {
        for (int i = 0; i < kib; i++) last = new byte[1000];
    }

    static void fill() {
        while (true) chain = new Object[] {chain};
    }

    static void fillDirect() {
        while (true) KEPT.add(ByteBuffer.allocateDirect(1 << 20));
    }

    static int allocate(int mib) { return new byte[mib << 20].length >> 20; }

    static int recurse(int depth) { return depth == 0 ? 0 : 1 + recurse(depth - 1); }

    static int allocateDirect(int mib) { return ByteBuffer.allocateDirect(mib << 20).capacity() >> 20; }

    static void loadAndKeep(int count) throws Exception {
        byte[] bytes = Hog.class.getResourceAsStream("Hog$Passing.class").readAllBytes();
        for (int i = 0; i < count; i++) KEPT.add(new ClassLoader(null) {{ defineClass(null, bytes, 0, bytes.length); }});
    }

    /** Loads classes of the library, and translates their methods. */
    static int format() { return String.format("%tY %,.2f", 0L, 1e6).length(); }

    /** Returns once a finalizer has run. */
    static void awaitFinalizer() throws InterruptedException {
        java.util.concurrent.CountDownLatch finalized = new java.util.concurrent.CountDownLatch(1);
        last = new Object() {
            @SuppressWarnings("deprecation")
            @Override protected void finalize() { finalized.countDown(); }
        };
        last = null;
        System.gc();
        finalized.await();
    }

    static void drop() {
        chain = null;
        KEPT.clear();
    }

    /** Starts parked threads until that fails, and returns how many. */
    static int startThreads() {
        for (int started = 0; ; started++) {
            try {
                new Thread(() -> { while (true) LockSupport.park(); }).start();
            } catch (OutOfMemoryError refused) {
                return started;
            }
        }
    }

    static void runThread(String name) throws InterruptedException {
        Thread thread = new Thread(name);
        thread.start();
        thread.join();
    }

    static void loadAndDrop() throws Exception {
        byte[] bytes = Hog.class.getResourceAsStream("Hog$Passing.class").readAllBytes();
        new ClassLoader(null) {{ defineClass(null, bytes, 0, bytes.length); }};
    }

    static class Passing {}
}
