import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reaches for what lies outside the VM. */
public class Outside {
    /** Fails unless the class library is in the folder given. */
    public static void main(String[] home) {
        if (!System.getProperty("java.home").equals(home[0])) throw new AssertionError(System.getProperty("java.home"));
    }

    static String read(String path) throws IOException { return Files.readString(Path.of(path)); }
    static void write(String path, String text) throws IOException { Files.writeString(Path.of(path), text); }
    static int open(String path) throws IOException { return new FileInputStream(path).read(); }
    static String variable(String name) { return String.valueOf(System.getenv(name)); }
    static int input() throws IOException { return System.in.read(); }
    static int random() { return new java.security.SecureRandom().generateSeed(4).length; }

    static int map(String path) throws IOException {
        try (FileChannel channel = FileChannel.open(Path.of(path))) {
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, 1).get();
        }
    }

    static void print(String text) {
        System.out.print(text);
        System.err.print("!");
    }

    static void pry() throws NoSuchFieldException {
        String.class.getDeclaredField("value").setAccessible(true);
    }

    static void exitFromThread(int code) throws InterruptedException {
        new Thread(() -> System.exit(code)).start();
        Thread.sleep(Long.MAX_VALUE);
    }
}
