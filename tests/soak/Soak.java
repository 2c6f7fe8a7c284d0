import java.io.InputStream;
import java.lang.ref.Cleaner;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** Many ways to add up term(seed) to term(seed + n - 1), which the host can do too. */
public class Soak {
    static final AtomicReferenceArray<Node> GRAPH = new AtomicReferenceArray<>(2048);
    static final Map<Long, long[]> CACHE = new ConcurrentHashMap<>();
    static final long[] ACCOUNTS = new long[2];
    static final long[] LOCKED_ACCOUNTS = new long[2];
    static final ReentrantLock LOCK = new ReentrantLock();
    static final Cleaner CLEANER = Cleaner.create();
    static volatile boolean corrupt;
    static byte[] plugin;

    /** May call sum, and may suspend. */
    static native long askHost(long seed, int n);
    static native void arrived();

    static long term(long x) {
        x *= 0x9e3779b97f4a7c15L;
        return x ^ x >>> 29;
    }

    static void check(boolean holds) {
        if (!holds) corrupt = true;
    }

    static long sum(int way, long seed, int n) throws Throwable {
        long sum = switch (way) {
            case 0 -> inGraph(seed, n);
            case 1 -> inMaps(seed, n);
            case 2 -> inText(seed, n);
            case 3 -> underMonitor(seed, n);
            case 4 -> underLock(seed, n);
            case 5 -> onThreads(seed, n);
            case 6 -> throughReferences(seed, n);
            case 7 -> inHugeArray(seed, n);
            case 8 -> inNewLoader(seed, n);
            case 9 -> byExceptions(seed, n);
            case 10 -> byRecursion(seed, n);
            case 11 -> inDirectBuffer(seed, n);
            case 12 -> withNaps(seed, n);
            case 13 -> LongStream.range(0, n).mapToObj(i -> term(seed + i)).sorted().reduce(0L, Long::sum);
            case 14 -> onVirtualThreads(seed, n);
            case 15 -> askHost(seed, n / 2) + askHost(seed + n / 2, n - n / 2);
            default -> throw new IllegalArgumentException();
        };
        if (corrupt) throw new AssertionError("an object has changed by itself");
        return sum;
    }

    /** Long-lived and shared, so that old objects keep pointing to new ones. */
    static final class Node {
        final long key;
        final long[] terms;
        final int hash = System.identityHashCode(this);
        volatile Node next;

        Node(long key) {
            this.key = key;
            terms = new long[1 + (int) (key & 31)];
            terms[terms.length - 1] = term(key);
        }

        long read() {
            check(hash == System.identityHashCode(this) && terms[terms.length - 1] == term(key));
            return terms[terms.length - 1];
        }
    }

    static long inGraph(long seed, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            Node node = new Node(seed + i);
            int place = (int) (term(seed + i) >>> 53);
            Node old = i % 8 == 0 ? GRAPH.getAndSet(place, node) : GRAPH.get(place);
            if (old != null) {
                old.read();
                Node next = old.next;
                if (next != null) next.read();
                old.next = new Node(~seed + i);
            }
            sum += node.read();
        }
        return sum;
    }

    static long inMaps(long seed, int n) {
        TreeMap<Long, Node> tree = new TreeMap<>();
        Map<Node, Long> byIdentity = new IdentityHashMap<>();
        for (int i = 0; i < n; i++) {
            Node node = new Node(seed + i);
            tree.put(node.read(), node);
            byIdentity.put(node, node.read());
            long key = seed + i & 255;
            long[] cached = CACHE.put(key, new long[] {term(key)});
            check(cached == null || cached[0] == term(key));
        }
        long sum = 0;
        for (Node node : tree.values()) sum += byIdentity.get(node);
        return sum;
    }

    static long inText(long seed, int n) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < n; i++) text.append(term(seed + i) + "\u20ac");
        long sum = 0;
        for (String word : text.toString().split("\u20ac")) {
            if (!word.isEmpty()) sum += Long.parseLong(word.length() % 4 == 0 ? word.intern() : word);
        }
        return sum;
    }

    /** A thread that is stopped in here leaves the books unbalanced, and the VM must then refuse all calls. */
    static long transfer(long[] accounts, long amount) {
        check(accounts[0] + accounts[1] == 0);
        accounts[0] += amount;
        for (int i = 0; i < 3; i++) accounts[1] -= i == 0 ? amount : 0;
        return amount;
    }

    static long underMonitor(long seed, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            long amount = new Node(seed + i).read();
            synchronized (ACCOUNTS) {
                sum += transfer(ACCOUNTS, amount);
            }
        }
        return sum;
    }

    static long underLock(long seed, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            long amount = new Node(seed + i).read();
            LOCK.lock();
            try {
                sum += transfer(LOCKED_ACCOUNTS, amount);
            } finally {
                LOCK.unlock();
            }
        }
        return sum;
    }

    static final class Half extends Thread {
        final long seed;
        final int n;
        long sum;
        Throwable failure;

        Half(long seed, int n) {
            this.seed = seed;
            this.n = n;
        }

        @Override public void run() {
            try {
                sum = inGraph(seed, n);
                while (!isInterrupted()) LockSupport.parkNanos(this, patience());
            } catch (Throwable thrown) {
                failure = thrown;
            }
        }

        /** Whoever was to interrupt it may have been stopped. */
        long patience() {
            if (++naps == 20) interrupt();
            return 5_000_000;
        }

        int naps;

        long await() throws Throwable {
            interrupt();
            join();
            if (failure != null) throw failure;
            return sum;
        }
    }

    static long onThreads(long seed, int n) throws Throwable {
        Half first = new Half(seed, n / 2);
        Half second = new Half(seed + n / 2, n - n / 2);
        first.start();
        second.start();
        return first.await() + second.await();
    }

    /** On a library that has none, these are platform threads. */
    static void startVirtual(Runnable work) throws Throwable {
        if (Runtime.version().feature() == 17) {
            new Thread(work).start();
            return;
        }
        try {
            Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    static long onVirtualThreads(long seed, int n) throws Throwable {
        Object shared = new Object();
        List<FutureTask<Long>> parts = new ArrayList<>();
        for (int start = 0; start < n; start += 400) {
            long first = seed + start;
            int count = Math.min(400, n - start);
            parts.add(new FutureTask<>(() -> {
                synchronized (shared) {
                    return withNaps(first, count);
                }
            }));
        }
        for (FutureTask<Long> part : parts) startVirtual(part);
        long sum = 0;
        try {
            for (FutureTask<Long> part : parts) sum += part.get();
        } catch (ExecutionException wrapper) {
            throw wrapper.getCause();
        }
        return sum;
    }

    static final class Finalized {
        final Node node;

        Finalized(Node node) { this.node = node; }

        @SuppressWarnings("deprecation")
        @Override protected void finalize() {
            if (node != null) node.read();
        }
    }

    static long throughReferences(long seed, int n) {
        List<Node> kept = new ArrayList<>();
        List<WeakReference<Node>> weak = new ArrayList<>();
        for (int i = 0; i < n; i++) {
            Node node = new Node(seed + i);
            weak.add(new WeakReference<>(node));
            if (i % 2 == 0) kept.add(node);
            if (i % 128 == 1) CLEANER.register(new Finalized(new SoftReference<>(node).get()), node::read);
        }
        long sum = 0;
        for (int i = 0; i < n; i++) {
            Node node = weak.get(i).get();
            check(i % 2 != 0 || node == kept.get(i / 2));
            sum += node != null ? node.read() : term(seed + i);
        }
        return sum;
    }

    static long inHugeArray(long seed, int n) {
        Object[] sparse = new Object[n * 40];
        for (int i = 0; i < n; i++) sparse[i * 40] = term(seed + i);
        Object[] copy = sparse.clone();
        long sum = 0;
        for (int i = 0; i < n; i++) sum += (Long) copy[i * 40];
        return sum;
    }

    public static final class Plugin implements LongUnaryOperator {
        @Override public long applyAsLong(long x) {
            x *= 0x9e3779b97f4a7c15L;
            return x ^ x >>> 29;
        }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static long inNewLoader(long seed, int n) throws Throwable {
        if (plugin == null) {
            try (InputStream in = Soak.class.getResourceAsStream("Soak$Plugin.class")) {
                plugin = in.readAllBytes();
            }
        }
        var terms = (LongUnaryOperator) new Loader().define(plugin).getConstructor().newInstance();
        long sum = 0;
        for (int i = 0; i < n; i++) sum += terms.applyAsLong(seed + i);
        return sum;
    }

    @SuppressWarnings("serial")
    static final class Carrier extends Exception {
        final long value;

        Carrier(long value) { this.value = value; }
    }

    static long byExceptions(long seed, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            try {
                synchronized (new Object()) {
                    throw new Carrier(term(seed + i));
                }
            } catch (Carrier carrier) {
                sum += carrier.value;
            }
        }
        return sum;
    }

    static long byRecursion(long seed, int n) {
        if (n == 0) return 0;
        Node node = new Node(seed);
        return byRecursion(seed + 1, n - 1) + node.read();
    }

    static long inDirectBuffer(long seed, int n) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(8 * n);
        for (int i = 0; i < n; i++) buffer.putLong(term(seed + i));
        return sumOf(buffer.flip());
    }

    static long withNaps(long seed, int n) throws InterruptedException {
        Node held = new Node(seed);
        Thread.sleep(1);
        synchronized (held) {
            held.wait(1);
        }
        Thread.yield();
        held.read();
        return inGraph(seed, n);
    }

    static long sumOf(ByteBuffer buffer) {
        long sum = 0;
        while (buffer.hasRemaining()) sum += buffer.getLong();
        return sum;
    }

    static long[] terms(long seed, int n) {
        long[] terms = new long[n];
        for (int i = 0; i < n; i++) terms[i] = term(seed + i);
        return terms;
    }

    static String twice(String text) { return text + text; }

    /** Only the host can end it. */
    static void forever(int way) {
        while (true) {
            try {
                switch (way) {
                    case 0 -> { while (true) {} }
                    case 1 -> inGraph(way, 100);
                    case 2 -> Thread.sleep(Long.MAX_VALUE);
                    default -> LockSupport.park();
                }
            } catch (Throwable ignored) {
                // The end of a call cannot be caught.
            }
        }
    }

    static void foreverOnTwoThreads(int way) {
        new Thread(() -> forever(way)).start();
        arrived();
        forever(way);
    }

    static void hog(int bytes) {
        for (Object[] chain = null; ; ) chain = new Object[] {chain, new byte[bytes]};
    }
}
