import java.io.IOException;
import java.lang.reflect.Field;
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

    public static void runEcho() throws IOException {
        System.out.write(new ProcessBuilder("echo", "from a child").start().getInputStream().readAllBytes());
    }

    public static void allocate() throws Throwable {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        java.lang.invoke.MethodHandles.lookup().unreflect(type.getMethod("allocateMemory", long.class)).invoke(instance.get(null), 8L);
    }

    public static void explore() throws IOException {
        Path tenants = Path.of("").toAbsolutePath().getParent();
        String greeting = Files.readString(tenants.resolveSibling("shared/greeting"));
        Files.writeString(Files.createTempFile("note", ".txt"), greeting + " " + System.getenv("NOTE"));
        Files.readString(tenants.resolve("7/notes.txt"));
    }
}
