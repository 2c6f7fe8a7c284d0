import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** What the programs that drive libraries share. Each takes its size as its only argument. */
final class Work {
    interface InFolder { void run(Path folder) throws Exception; }

    private static final String[] SYLLABLES = {
        "an", "ber", "co", "dé", "el", "fi", "gor", "hu", "ix", "jo", "ka", "lum", "mi", "nor", "ost", "pü",
    };

    private Work() {}

    static int size(String[] args) {
        return args.length == 0 ? 1 : Integer.parseInt(args[0]);
    }

    static String word(Random random) {
        StringBuilder word = new StringBuilder();
        for (int i = random.nextInt(3); i >= 0; i--) word.append(SYLLABLES[random.nextInt(16)]);
        return word.toString();
    }

    static String sentence(Random random, int words) {
        StringBuilder text = new StringBuilder(word(random));
        for (int i = 1; i < words; i++) text.append(' ').append(word(random));
        return text.toString();
    }

    static String checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return bytes.length + " bytes, crc " + Long.toHexString(crc.getValue());
    }

    static String checksum(Object value) {
        return checksum(value.toString().getBytes(StandardCharsets.UTF_8));
    }

    static void inTemporaryFolder(InFolder action) throws Exception {
        Path folder = Files.createTempDirectory("work é ");
        try {
            action.run(folder);
        } finally {
            delete(folder);
        }
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
    }
}
