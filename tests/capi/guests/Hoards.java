import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Each kind of memory that a guest can take, kept or dropped. */
public class Hoards {
    static final String[] KINDS = {"objects", "arrays", "buffers", "small buffers", "deflaters", "inflaters", "classes", "strings"};

    static Object[] chain;
    static byte[] classFile;
    static int serial;

    public static class Passing {}

    static class Loader extends ClassLoader {
        Loader(byte[] bytes) {
            super(null);
            defineClass(null, bytes, 0, bytes.length);
        }
    }

    static Object make(String kind) throws Exception {
        switch (kind) {
            case "objects": return new Object();
            case "arrays": return new byte[1000];
            case "buffers": return ByteBuffer.allocateDirect(200_000);
            case "small buffers": return ByteBuffer.allocateDirect(3000);
            case "deflaters": return new Deflater();
            case "inflaters": return usedInflater();
            case "strings": return Integer.toString(serial++).intern();
            case "threads": return parkedThread();
            case "classes":
                if (classFile == null) classFile = Hoards.class.getResourceAsStream("Hoards$Passing.class").readAllBytes();
                return new Loader(classFile);
            default: throw new AssertionError(kind);
        }
    }

    /** An Inflater that has stopped in the middle of a stored block, and so has needed its window. */
    static Inflater usedInflater() throws Exception {
        Inflater inflater = new Inflater(true);
        inflater.setInput(new byte[] {0, 9, 0, ~9, ~0, 1, 2, 3});
        if (inflater.inflate(new byte[9]) != 3) throw new AssertionError();
        return inflater;
    }

    static Thread parkedThread() {
        Thread thread = new Thread(() -> {
            while (!Thread.interrupted()) LockSupport.park();
        });
        thread.start();
        return thread;
    }

    static void keep(Object object) { chain = new Object[] {chain, object}; }

    static void keepSome(String kind, int count) throws Exception {
        for (int i = 0; i < count; i++) keep(make(kind));
    }

    static void dropSome(String kind, int count) throws Exception {
        for (int i = 0; i < count; i++) make(kind);
    }

    static void dropInParallel(String kind, int count) throws Exception {
        var tasks = new ArrayList<java.util.concurrent.FutureTask<Object>>();
        for (int i = 0; i < 4; i++) {
            tasks.add(new java.util.concurrent.FutureTask<>(() -> {
                dropSome(kind, count);
                return null;
            }));
            new Thread(tasks.get(i)).start();
        }
        for (var task : tasks) task.get();
    }

    static void letGo() throws InterruptedException {
        for (; chain != null; chain = (Object[]) chain[0]) {
            if (chain[1] instanceof Thread thread) {
                thread.interrupt();
                thread.join();
            }
        }
    }

    /** Meets the limit. Its handler then allocates, loads classes and links call sites before it lets go. */
    static String overflowAndRecover(String kind) throws Exception {
        try {
            while (true) keep(make(kind));
        } catch (OutOfMemoryError full) {
            List<byte[]> notes = new ArrayList<>();
            Supplier<byte[]> note = () -> new byte[1000];
            for (int i = 0; i < 100; i++) notes.add(note.get());
            String report = kind + " gave " + full.getClass().getSimpleName() + ", " + notes.size();
            letGo();
            return report;
        }
    }

    /** Meets the limit. Its handler gets hot, and needs most of its reserve only after that. */
    static int overflowAndWork(String kind) throws Exception {
        try {
            while (true) keep(make(kind));
        } catch (OutOfMemoryError full) {
            int[] numbers = new int[200];
            Random random = new Random(1);
            for (int round = 0; round < 300; round++) {
                for (int i = 0; i < numbers.length; i++) numbers[i] = random.nextInt();
                java.util.Arrays.sort(numbers);
            }
            List<ByteBuffer> notes = new ArrayList<>();
            while (notes.size() < 2) notes.add(ByteBuffer.allocateDirect(100_000));
            letGo();
            return notes.size();
        }
    }

    static void cacheSoftly(int kib) {
        Object[] cache = null;
        for (int i = 0; i < kib; i++) cache = new Object[] {cache, new byte[984]};
        keep(new SoftReference<>(cache));
    }

    /** How much fits in the heap, in KiB. */
    static int heapRoom() {
        Object[] filled = null;
        int count = 0;
        try {
            for (; ; count++) filled = new Object[] {filled, new byte[984]};
        } catch (OutOfMemoryError full) {
            return count;
        }
    }

    /** Keeps one buffer in sixteen, which leaves holes that are too small for larger ones. */
    static void leaveHoles(int size, int count) {
        List<Object> all = new ArrayList<>();
        for (int i = 0; i < count; i++) all.add(ByteBuffer.allocateDirect(size));
        for (int i = 0; i < count; i += 16) keep(all.get(i));
    }

    /** Meets the limit with each kind in turn, and each time keeps a random few of all that it has. */
    static void mix(long seed) throws Exception {
        Random random = new Random(seed);
        for (int round = 0; round < KINDS.length; round++) {
            String kind = KINDS[(int) ((seed + 3 * round) % KINDS.length)];
            try {
                while (true) keep(make(kind));
            } catch (OutOfMemoryError full) {
                for (Object[] link = chain; link != null; link = (Object[]) link[0]) {
                    while (link[0] != null && random.nextInt(8) != 0) link[0] = ((Object[]) link[0])[0];
                }
            }
        }
    }

    /** Parks this many threads at once, and ends them. */
    static void crowd(int count) throws Exception {
        keepSome("threads", count);
        letGo();
    }

    static void lockDeeply(Object lock) {
        synchronized (lock) { synchronized (lock) { synchronized (lock) { synchronized (lock) { lockDeeply(lock); } } } }
    }

    /** True if a thread with a huge stack overflowed it, and has released its monitors. */
    static boolean overflowWithMonitors() throws InterruptedException {
        boolean[] released = {false};
        Thread thread = new Thread(null, () -> {
            try {
                lockDeeply(released);
            } catch (StackOverflowError expected) {
                released[0] = !Thread.holdsLock(released);
            }
        }, "deep", 1 << 30);
        thread.start();
        thread.join();
        return released[0];
    }
}
