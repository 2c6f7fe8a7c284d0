import java.io.FileInputStream;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.Timer;
import java.util.TimerTask;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import javax.management.NotificationEmitter;

/** State of every kind, for templates. */
public class Stamped {
    static int mark;
    static final Map<String, int[]> TABLE = new HashMap<>();
    static final Map<Object, Integer> BY_IDENTITY = new IdentityHashMap<>();
    static final ThreadLocal<String> LOCAL = new ThreadLocal<>();
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(300).alignedSlice(64);

    static native int ask();

    static int askTwice() { return ask() + ask(); }

    /** Writes to statics, old objects and native memory, and gives a sum of what was there before. */
    static int write(int value) {
        int before = mark + DIRECT.getInt(8) + DIRECT.alignmentOffset(0, 64);
        for (int i = 0; i < 100; i++) {
            int[] old = TABLE.put(("key" + i).intern(), new int[] {value});
            synchronized (TABLE) {
                before += old == null ? 0 : old[0];
            }
        }
        if (BY_IDENTITY.size() < 50) BY_IDENTITY.put(new Object(), 0);
        for (Object key : new ArrayList<>(BY_IDENTITY.keySet())) before += BY_IDENTITY.get(key);
        mark = value;
        DIRECT.putInt(8, value);
        return before;
    }

    static void setLocal(String text) { LOCAL.set(text); }
    static String getLocal() { return LOCAL.get(); }

    static class Shape { int corners() { return 3; } }
    static class Square extends Shape { @Override int corners() { return 4; } }

    static Shape shape = new Shape();

    static int corners(int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) sum += shape.corners();
        return sum;
    }

    static void becomeSquare() throws Exception {
        shape = (Shape) Class.forName("Stamped$Square").getDeclaredConstructor().newInstance();
    }

    static final Random OWN = new Random(7);
    static final List<SecureRandom> SECURE = new ArrayList<>();

    static long drawOwn() { return OWN.nextLong(); }

    static long draw(int source) throws Exception {
        if (SECURE.isEmpty()) {
            for (String name : List.of("NativePRNG", "SHA1PRNG", "DRBG")) SECURE.add(SecureRandom.getInstance(name));
        }
        List<Integer> cards = new ArrayList<>(IntStream.range(0, 30).boxed().toList());
        switch (source) {
            case 0: return UUID.randomUUID().getLeastSignificantBits();
            case 1: return Double.doubleToLongBits(Math.random());
            case 2: return Double.doubleToLongBits(StrictMath.random());
            case 3: return ThreadLocalRandom.current().nextLong();
            case 4: return new Random().nextLong();
            case 5: return new SplittableRandom().nextLong();
            case 6: return CompletableFuture.supplyAsync(() -> ThreadLocalRandom.current().nextLong(),
                    task -> new Thread(task).start()).get();
            case 7: Collections.shuffle(cards); return cards.toString().hashCode();
            default: return SECURE.get(source - 8).nextLong();
        }
    }

    static ExecutorService fixed;
    static ExecutorService cached;
    static ScheduledExecutorService scheduled;
    static Timer timer;
    static Cleaner cleaner;
    static final AtomicInteger TICKS = new AtomicInteger();

    static void makePools() {
        fixed = Executors.newFixedThreadPool(2);
        cached = Executors.newCachedThreadPool();
        scheduled = Executors.newScheduledThreadPool(1);
        timer = new Timer();
        cleaner = Cleaner.create();
    }

    static int usePools(int rounds) throws Exception {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            for (ExecutorService pool : List.of(fixed, cached, scheduled, ForkJoinPool.commonPool())) {
                CompletableFuture<Integer> answer = new CompletableFuture<>();
                pool.execute(() -> answer.complete(mark));
                sum += answer.get();
            }
        }
        CountDownLatch left = new CountDownLatch(3);
        timer.schedule(new TimerTask() { @Override public void run() { left.countDown(); } }, 1);
        cleaner.register(new Object(), left::countDown);
        new Object() { @SuppressWarnings({"deprecation", "removal"}) @Override protected void finalize() { left.countDown(); } };
        while (!left.await(5, TimeUnit.MILLISECONDS)) System.gc();
        return sum;
    }

    static void startTicking() { scheduled.scheduleAtFixedRate(TICKS::incrementAndGet, 0, 20, TimeUnit.MILLISECONDS); }
    static int ticks() { return TICKS.get(); }

    static Thread noted;

    static void noteThread() { noted = Thread.currentThread(); }
    static String stateOfNoted() throws Exception { noted.join(); return noted.getState().name(); }

    static final byte[] TEXT = "so much depends upon ".repeat(3000).getBytes();
    static Deflater deflater;
    static Inflater inflater;
    static byte[] packed = new byte[2000];
    static byte[] unpacked = new byte[TEXT.length];

    /** Leaves both streams in the midst of their work. */
    static void beginStreams() throws Exception {
        Deflater whole = new Deflater();
        whole.setInput(TEXT);
        whole.finish();
        inflater = new Inflater();
        inflater.setInput(packed, 0, whole.deflate(packed));
        inflater.inflate(unpacked, 0, 1000);
        deflater = new Deflater();
        deflater.setInput(TEXT, 0, 1000);
        deflater.deflate(new byte[0]);
    }

    static boolean finishStreams() throws Exception {
        inflater.inflate(unpacked, 1000, TEXT.length - 1000);
        boolean isInflated = inflater.finished() && Arrays.equals(unpacked, TEXT);
        byte[] again = new byte[2000];
        int length = deflater.deflate(again);
        deflater.setInput(TEXT, 1000, TEXT.length - 1000);
        deflater.finish();
        length += deflater.deflate(again, length, again.length - length);
        inflater.reset();
        inflater.setInput(again, 0, length);
        byte[] back = new byte[TEXT.length];
        inflater.inflate(back);
        inflater.end();
        deflater.end();
        return isInflated && Arrays.equals(back, TEXT);
    }

    public static class Loaded implements IntSupplier { public int getAsInt() { return 1; } }
    public static class LoadedLater implements IntSupplier { public int getAsInt() { return 2; } }

    static URLClassLoader loader;
    static List<Object> instances = new ArrayList<>();

    static void openLoader(String jar) throws Exception {
        loader = new URLClassLoader(new URL[] {Path.of(jar).toUri().toURL()}, null);
        instances.add(Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (self, method, arguments) -> null));
    }

    static int load(String name) throws Exception {
        IntSupplier made = (IntSupplier) loader.loadClass(name).getConstructor().newInstance();
        instances.add(made);
        return made.getAsInt();
    }

    /** Gives the loader's classes every chance to be unloaded, and their memory to be used again. */
    static void dropLoader() throws Exception {
        loader.close();
        loader = null;
        instances = null;
        for (int i = 0; i < 20; i++) {
            System.gc();
            Proxy.newProxyInstance(new URLClassLoader(new URL[0]), new Class<?>[] {IntSupplier.class},
                    (self, method, arguments) -> null);
        }
    }

    static int sizeOfResource(String name) throws Exception {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name)) {
            return in.readAllBytes().length;
        }
    }

    static InputStream file;
    static Thread sleeper;

    static void open(String path) throws Exception { file = new FileInputStream(path); }
    static void openAndForget(String path) throws Exception { new FileInputStream(path); }
    static void close() throws Exception { file.close(); }

    static void startSleeper() {
        sleeper = new Thread(() -> {
            try {
                Thread.sleep(600_000);
            } catch (InterruptedException expected) {
                mark++;
            }
        }, "sleeper");
        sleeper.start();
    }

    static void endSleeper() throws Exception {
        sleeper.interrupt();
        sleeper.join();
    }

    static String variable(String name) { return String.valueOf(System.getenv(name)); }
    static String property(String name) { return System.getProperty(name); }
    static void print(String text) { System.out.println(text); }
    static int allocateDirect(int bytes) { return ByteBuffer.allocateDirect(bytes).capacity(); }

    static void hoard() {
        for (List<byte[]> kept = new ArrayList<>(); ; ) kept.add(new byte[10_000]);
    }

    static final AtomicInteger NOTIFIED = new AtomicInteger();

    static void listenToCollectors() {
        for (Object bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) bean).addNotificationListener((what, data) -> NOTIFIED.incrementAndGet(), null, null);
        }
    }

    static int notified() { return NOTIFIED.get(); }

    static long address;

    static void keepAddress() throws Exception {
        address = (long) Class.forName("sun.nio.ch.DirectBuffer").getMethod("address").invoke(DIRECT);
    }
}
