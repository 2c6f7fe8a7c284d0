import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;

/** Fills, empties and measures the heap. */
public class Churner {
    static Object sink;
    static Object[] list;
    static final ArrayDeque<Object> recent = new ArrayDeque<>();

    static void makeGarbage(int kib) {
        for (int i = 0; i < kib; i++) sink = new byte[1008];
    }

    /** Counts the elements that are not zero in new arrays, which lie where dead ones did. */
    static int staleElements() {
        int stale = 0;
        for (int round = 0; round < 6; round++) {
            long[] fresh = new long[(2 + round) << 17];
            for (long element : fresh) if (element != 0) stale++;
            Arrays.fill(fresh, -1);
            fresh = null;
            System.gc();
            System.gc();
        }
        return stale;
    }

    static void keepLinks(int count) {
        for (int i = 0; i < count; i++) list = new Object[] {list, null};
    }

    static void keepArrays(int mib) {
        for (int i = 0; i < 16 * mib; i++) recent.add(new byte[(1 << 16) - 16]);
    }

    static void dropAll() {
        list = null;
        recent.clear();
    }

    static void allocateForever() {
        while (true) {
            sink = null;
            sink = new long[3 << 20];
        }
    }

    static void cloneForever() {
        Object[] original = new Object[1 << 20];
        while (true) sink = original.clone();
    }

    static boolean longClonesAreEqual() {
        int[] numbers = new int[100_001];
        Arrays.setAll(numbers, i -> i);
        Integer[] boxes = new Integer[numbers.length];
        Arrays.setAll(boxes, i -> i);
        return Arrays.equals(numbers, numbers.clone()) && Arrays.equals(boxes, boxes.clone());
    }

    static void collectForever() {
        while (true) System.gc();
    }

    static void exhaustForever() {
        while (true) {
            try {
                list = new Object[] {list, new byte[60_000]};
            } catch (OutOfMemoryError expected) {
                sink = null;
            }
        }
    }

    static boolean collectionClearsWeakReference() {
        WeakReference<Object> weak = new WeakReference<>(list);
        list = (Object[]) list[0];
        System.gc();
        return weak.get() == null;
    }

    static int directCapacity(int mib) {
        return ByteBuffer.allocateDirect(mib << 20).capacity();
    }

    static long maxMemory() {
        return Runtime.getRuntime().maxMemory();
    }

    /** Fills the heap, and says whether every figure stayed within the maximum all the way. */
    static boolean staysWithinMaximum() {
        Runtime runtime = Runtime.getRuntime();
        long max = runtime.maxMemory();
        boolean within = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getMax() == max;
        try {
            while (true) {
                keepLinks(100);
                within &= runtime.totalMemory() <= max && runtime.freeMemory() <= max;
            }
        } catch (OutOfMemoryError expected) {
            within &= runtime.totalMemory() <= max;
            list = null;
        }
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            MemoryUsage usage = pool.getUsage();
            within &= usage.getMax() <= max;
        }
        return within;
    }
}
