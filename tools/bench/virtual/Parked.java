import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;

/**
 * Parks a number of virtual threads, makes garbage beside them, and lets them end.
 *
 * <p>On standard error it prints the resident memory once they are parked, and which young pauses the garbage caused.
 */
public class Parked {
    private static final int YOUNG_PAUSES = 40;
    /** What survives each pause, so that a pause has some work of its own. */
    private static final Object[] RECENT = new Object[20_000];

    static String residentKib() throws Exception {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmRSS")).findFirst().orElseThrow().replaceAll("\\D", "");
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        CountDownLatch release = new CountDownLatch(1);
        LongAdder sum = new LongAdder();
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int number = i;
            threads[i] = Thread.startVirtualThread(() -> {
                try {
                    release.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                sum.add(number);
            });
        }
        for (Thread thread : threads) {
            while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        }
        System.err.println("resident " + residentKib());

        GarbageCollectorMXBean young = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(bean -> bean.getName().contains("Young")).findFirst().orElseThrow();
        long first = young.getCollectionCount();
        while (young.getCollectionCount() < first + YOUNG_PAUSES) {
            for (int i = 0; i < RECENT.length; i++) RECENT[i] = new long[12];
        }
        System.err.println("pauses " + first + " " + (first + YOUNG_PAUSES));

        release.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println(sum);
    }
}
