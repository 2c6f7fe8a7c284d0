import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder, whose name stays out of the output. */
final class Scratch implements AutoCloseable {
    final Path root = Files.createTempDirectory("scratch with é").toRealPath();

    Scratch() throws IOException {}

    Path path(String name) {
        return root.resolve(name);
    }

    /** Prints the answer, or what was thrown with its message. */
    void show(String label, Probe.Question question) {
        String outcome = Tally.outcomeOf(question);
        System.out.println(label + ": " + outcome.replace(root.toString(), "~"));
    }

    void attempt(String label, Probe.Action action) {
        show(label, () -> {
            action.run();
            return "done";
        });
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
    }
}
