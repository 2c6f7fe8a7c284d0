import java.util.concurrent.*;

/** Producers and consumers on a bounded queue, and chains of futures on a pool. */
class Pipeline implements Callable<Long> {
    @Override
    public Long call() throws Exception {
        int count = 60_000;
        ExecutorService pool = Executors.newFixedThreadPool(2);
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(256);
        pool.submit(() -> {
            for (int i = 0; i < count; i++) queue.put(i);
            return null;
        });
        long sum = 0;
        for (int i = 0; i < count; i++) sum += queue.take();
        CompletableFuture<Long> total = CompletableFuture.completedFuture(sum);
        for (int i = 0; i < count / 4; i++) {
            long n = i;
            total = total.thenCombineAsync(CompletableFuture.supplyAsync(() -> n * n, pool).thenApply(x -> x % 1000), Long::sum, pool);
        }
        sum = total.get();
        pool.shutdown();
        return sum;
    }
}
