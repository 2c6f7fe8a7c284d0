import java.util.*;
import java.util.concurrent.Callable;

/** Tokenises prose, counts its words, and indexes them in a trie. */
class WordCount implements Callable<Long> {
    static final class Trie {
        final Map<Character, Trie> children = new HashMap<>();

        int size() {
            int size = 1;
            for (Trie child : children.values()) size += child.size();
            return size;
        }
    }

    @Override
    public Long call() {
        Random random = new Random(19);
        String[] syllables = {"Ka", "lo", "mi", "ren", "to", "sha", "vu", "El"};
        StringBuilder prose = new StringBuilder();
        for (int i = 0; i < 80_000; i++) {
            prose.append(syllables[random.nextInt(8)]).append(i % 41 == 0 ? ".\n" : random.nextInt(3) == 0 ? " " : "");
        }
        Map<String, Integer> counts = new HashMap<>();
        for (StringTokenizer words = new StringTokenizer(prose.toString(), " .\n"); words.hasMoreTokens(); ) {
            String word = words.nextToken().toLowerCase(Locale.ROOT);
            counts.put(word, counts.getOrDefault(word, 0) + 1);
        }
        List<String> ranked = new ArrayList<>(counts.keySet());
        ranked.sort(Comparator.<String, Integer>comparing(counts::get).reversed().thenComparing(Comparator.naturalOrder()));
        Trie root = new Trie();
        for (String word : ranked) {
            Trie node = root;
            for (char c : word.toCharArray()) node = node.children.computeIfAbsent(c, key -> new Trie());
        }
        return (long) ranked.hashCode() + root.size();
    }
}
