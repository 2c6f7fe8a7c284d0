import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** What a guest can notice of the process that it shares. */
public class Neighbour {
    static volatile double smallest = Double.MIN_VALUE;
    static volatile double three = 3;

    static native void disturb();
    static native String disturbWith(String text);

    static boolean computesAsJava() { return smallest * 2 != 0 && 1 / three == 0x1.5555555555555p-2; }

    static boolean computesAsJavaAfter(int callback) {
        if (callback == 0) disturb();
        if (callback == 1) disturbWith("text");
        if (callback == 2) System.out.println("text");
        return computesAsJava();
    }

    static long processNanos() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
    }

    static long threadNanos() { return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime(); }

    static void burn(long nanos) {
        for (long end = threadNanos() + nanos; threadNanos() < end;) {}
    }

    static void burnOnThread(long nanos) throws InterruptedException {
        Thread thread = new Thread(() -> burn(nanos));
        thread.start();
        thread.join();
    }

    static void openAndDrop(String path) throws java.io.IOException { new java.io.FileInputStream(path); }

    static boolean daemonsAreAliveAndRefuseToStart() {
        int refusals = 0;
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            try {
                if (thread.isDaemon()) thread.start();
            } catch (IllegalThreadStateException expected) {
                refusals++;
            }
        }
        return refusals == 3;
    }

    /** Old objects keep pointing to new ones, on two threads, through many collections. */
    static boolean shuffle() throws InterruptedException {
        boolean[] intact = {false};
        Thread other = new Thread(() -> intact[0] = shuffleAlone());
        other.start();
        boolean own = shuffleAlone();
        other.join();
        return own && intact[0];
    }

    private static boolean shuffleAlone() {
        int[][] table = new int[200_000][];
        for (int i = 0; i < 1_000_000; i++) {
            int slot = (int) (i * 7919L % table.length);
            if (table[slot] != null && table[slot][0] != slot) return false;
            table[slot] = new int[] {slot};
        }
        return true;
    }
}
