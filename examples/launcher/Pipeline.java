// Passes batches from a producer to three workers. They leave enough garbage to watch the collector.
//
//   build/gangway -Xmx16m -Xlog:gc examples/launcher/Pipeline.java
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.LongAdder;

public class Pipeline {
    static final int[] END = {};

    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<int[]> batches = new ArrayBlockingQueue<>(8);
        LongAdder total = new LongAdder();
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < 3; i++) workers.add(new Thread(() -> drain(batches, total)));
        workers.forEach(Thread::start);

        for (int number = 0; number < 1000; number++) {
            int[] batch = new int[10_000];
            for (int i = 0; i < batch.length; i += 100) batch[i] = number + i;
            batches.put(batch);
        }
        for (int i = 0; i < workers.size(); i++) batches.put(END);
        for (Thread worker : workers) worker.join();
        System.out.println("total " + total);
    }

    static void drain(BlockingQueue<int[]> batches, LongAdder total) {
        try {
            for (int[] batch = batches.take(); batch != END; batch = batches.take()) {
                long sum = 0;
                for (int value : batch) sum += value;
                total.add(sum);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
