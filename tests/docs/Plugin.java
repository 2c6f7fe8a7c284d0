import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The guest of server.c. */
public class Plugin {
    static native void lookup();

    public static void handle() {
        lookup();
    }

    public static void explore() throws IOException {
        Path tenants = Path.of("").toAbsolutePath().getParent();
        String greeting = Files.readString(tenants.resolveSibling("shared/greeting"));
        Files.writeString(Files.createTempFile("note", ".txt"), greeting + " " + System.getenv("NOTE"));
        Files.readString(tenants.resolve("7/notes.txt"));
    }
}
