import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Producers and consumers: whatever is queued when a collection begins has to be copied, so pauses
 * swell and shrink with the backlog.
 */
public class Queues {
    static final int PAIRS = 2;
    static final int BATCH = 100;

    interface Job { void run() throws InterruptedException; }

    static Thread start(String name, Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
            }
        }, name);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws InterruptedException {
        int batches = args.length > 0 ? Integer.parseInt(args[0]) : 20_000;
        BlockingQueue<long[][]> queue = new LinkedBlockingQueue<>(1000);
        AtomicLong handled = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int pair = 0; pair < PAIRS; pair++) {
            threads.add(start("producer " + pair, () -> {
                for (int i = 0; i < batches; i++) {
                    queue.put(new long[BATCH][16]);
                    if (i % 4000 >= 2000 && i % 10 == 0) Thread.sleep(1);
                }
            }));
            threads.add(start("consumer " + pair, () -> {
                for (int i = 0; i < batches; i++) {
                    handled.addAndGet(queue.take().length);
                    if (i % 4000 < 2000 && i % 10 == 0) Thread.sleep(1);
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println("handled " + handled + " messages");
    }
}
