// Counts the words of the files that it is given, or of a rhyme.
//
//   build/gangway examples/launcher/WordCount.java README.md
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

public class WordCount {
    static final String RHYME = """
        Row, row, row your boat, gently down the stream.
        Merrily, merrily, merrily, merrily, life is but a dream.
        """;

    public static void main(String[] args) throws IOException {
        StringBuilder text = new StringBuilder(args.length == 0 ? RHYME : "");
        for (String file : args) text.append(Files.readString(Path.of(file))).append('\n');

        Map<String, Long> counts = Pattern.compile("\\p{L}+").matcher(text).results()
            .collect(groupingBy(word -> word.group().toLowerCase(Locale.ROOT), counting()));
        counts.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
            .limit(5)
            .forEach(entry -> System.out.printf("%5d %s%n", entry.getValue(), entry.getKey()));
    }
}
