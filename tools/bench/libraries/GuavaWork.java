// jars: guava
// run: -Xmx24m GuavaWork 2
// stress-interval: 20000
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CaseFormat;
import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multisets;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeMultimap;
import com.google.common.collect.TreeRangeSet;
import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.math.BigIntegerMath;
import com.google.common.reflect.TypeToken;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;

/** Analyses generated text with collections, caches, graphs, hashes, events and futures. */
public class GuavaWork {
    static final class Tally {
        int letters;

        @Subscribe
        void onWord(String word) {
            letters += word.length();
        }
    }

    static String analyse(long seed) {
        Random random = new Random(seed);
        String text = Work.sentence(random, 5000);
        List<String> words = Splitter.on(' ').trimResults().splitToList(text);
        LoadingCache<String, String> cache = CacheBuilder.newBuilder().maximumSize(500).recordStats()
                .build(CacheLoader.from(word -> CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_CAMEL, word)));
        Multimap<Integer, String> byLength = TreeMultimap.create();
        BloomFilter<CharSequence> seen = BloomFilter.create(Funnels.stringFunnel(UTF_8), 4000);
        MutableGraph<String> follows = GraphBuilder.directed().allowsSelfLoops(true).build();
        RangeSet<Integer> ranges = TreeRangeSet.create();
        EventBus bus = new EventBus();
        Tally tally = new Tally();
        bus.register(tally);
        String previous = words.get(0);
        for (String word : words) {
            byLength.put(word.length(), cache.getUnchecked(word));
            if (seen.put(word)) bus.post(word);
            follows.putEdge(previous, word);
            int start = random.nextInt(50_000);
            ranges.add(Range.closedOpen(start, start + word.length()));
            previous = word;
        }
        return String.join(" ",
                Iterables.limit(Multisets.copyHighestCountFirst(ImmutableMultiset.copyOf(words)).entrySet(), 2).toString(),
                Hashing.murmur3_128().hashString(byLength.toString(), UTF_8).toString(),
                BaseEncoding.base32().encode(Hashing.sha256().hashString(text, UTF_8).asBytes(), 0, 10),
                "hits=" + cache.stats().hitCount(), "letters=" + tally.letters,
                "reachable=" + Graphs.reachableNodes(follows, previous).size(),
                "ranges=" + ranges.asRanges().size());
    }

    public static void main(String[] args) throws Exception {
        ListeningExecutorService pool = MoreExecutors.listeningDecorator(Executors.newFixedThreadPool(2));
        List<ListenableFuture<String>> reports = new ArrayList<>();
        for (int round = Work.size(args); round > 0; round--) {
            long seed = round;
            reports.add(pool.submit(() -> analyse(seed)));
        }
        Futures.allAsList(reports).get().forEach(System.out::println);
        pool.shutdown();
        System.out.println(Work.checksum(BigIntegerMath.factorial(1000)));
        System.out.println(new TypeToken<Map<String, List<int[]>>>() {}
                .resolveType(Map.class.getMethod("entrySet").getGenericReturnType()));
    }
}
