import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;

/** Many short threads, each with a thread-local value. */
class ThreadStart implements Callable<Long> {
    private final ThreadLocal<StringBuilder> scratch = ThreadLocal.withInitial(StringBuilder::new);

    @Override
    public Long call() throws InterruptedException {
        LongAdder sum = new LongAdder();
        Thread[] batch = new Thread[4];
        for (int round = 0; round < 800; round++) {
            for (int i = 0; i < batch.length; i++) {
                int id = round * batch.length + i;
                batch[i] = new Thread(() -> sum.add(scratch.get().append(id).length()), "worker");
                batch[i].start();
            }
            for (Thread thread : batch) thread.join();
        }
        return sum.sum();
    }
}
