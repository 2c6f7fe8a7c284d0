import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** The guest of server.c. */
public class Plugin {
    static native void lookup();

    public static void handle() {
        lookup();
    }

    public static void callItself() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Socket(server.getInetAddress(), server.getLocalPort()).close();
        }
    }

    public static void explore() throws IOException {
        Path tenants = Path.of("").toAbsolutePath().getParent();
        String greeting = Files.readString(tenants.resolveSibling("shared/greeting"));
        Files.writeString(Files.createTempFile("note", ".txt"), greeting + " " + System.getenv("NOTE"));
        Files.readString(tenants.resolve("7/notes.txt"));
    }
}
