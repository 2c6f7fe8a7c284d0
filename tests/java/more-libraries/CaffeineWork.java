// jars: caffeine
// stress-interval: 20000
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Loads, evicts and expires entries. Caffeine 2 keeps its nodes and buffers with Unsafe, and has no other way. */
public class CaffeineWork {
    public static void main(String[] args) {
        LoadingCache<Integer, Long> squares = Caffeine.newBuilder().maximumSize(500).executor(Runnable::run).recordStats()
                .build(key -> (long) key * key);
        long sum = IntStream.range(0, 100_000).parallel().mapToLong(i -> squares.get(i * 31 % 2000)).sum();
        squares.cleanUp();
        System.out.println(sum + " " + squares.estimatedSize() + " " + squares.stats().requestCount());

        AtomicLong clock = new AtomicLong();
        Cache<String, String> recent = Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(10)).weakKeys().ticker(clock::get)
                .executor(Runnable::run).removalListener((key, value, cause) -> System.out.println(key + " " + cause)).build();
        recent.put("old", "1");
        clock.addAndGet(Duration.ofSeconds(6).toNanos());
        recent.put("new", "2");
        clock.addAndGet(Duration.ofSeconds(6).toNanos());
        recent.cleanUp();
        System.out.println(recent.asMap());
    }
}
