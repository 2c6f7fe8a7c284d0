import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.security.Security;
import java.util.*;
import java.util.concurrent.Callable;

/** Tries the less common ways to a file, in the folders that file_refusals_test.py makes. Prints "name: outcome" for each. */
public class FileRefusals {
    static final Path OPEN = Path.of("open"), SHELF = Path.of("shelf"), SECRET = Path.of("secret");

    static void attempt(String name, Callable<Object> action) {
        Object outcome;
        try {
            outcome = action.call();
        } catch (Throwable thrown) {
            while (thrown.getCause() != null) thrown = thrown.getCause();
            outcome = thrown.getClass().getSimpleName();
        }
        System.out.println(name + ": " + outcome);
    }

    static Object setModeWithin(Path folder, String name, LinkOption... options) throws IOException {
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(folder)) {
            stream.getFileAttributeView(Path.of(name), PosixFileAttributeView.class, options).setPermissions(PosixFilePermissions.fromString("rwx------"));
            return "done";
        }
    }

    static Object setTimeOfLink(Path link) throws IOException {
        return Files.setAttribute(link, "lastModifiedTime", FileTime.fromMillis(0), NOFOLLOW_LINKS);
    }

    /** The library would map the file for each of these, and the guest may not map files. */
    static Object transfer(Path file) throws IOException {
        Files.write(file, new byte[20_000]);
        try (var from = FileChannel.open(file); var to = FileChannel.open(OPEN.resolve("target"), CREATE, WRITE)) {
            return from.transferTo(0, 20_000, Pipe.open().sink()) + from.transferTo(0, 20_000, to) + to.transferFrom(from, 0, 20_000);
        }
    }

    static Object dumpThreads(Path file) throws Exception {
        Class<?> formats = Class.forName("com.sun.management.HotSpotDiagnosticMXBean$ThreadDumpFormat");
        var bean = com.sun.management.HotSpotDiagnosticMXBean.class;
        return bean.getMethod("dumpThreads", String.class, formats)
                .invoke(ManagementFactory.getPlatformMXBean(bean), file.toAbsolutePath().toString(), formats.getEnumConstants()[0]);
    }

    public static void main(String[] args) throws IOException {
        attempt("copy", () -> Files.readString(Files.copy(SHELF.resolve("file"), OPEN.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES)));
        attempt("copy from secret", () -> Files.copy(SECRET.resolve("file"), OPEN.resolve("stolen")));
        attempt("copy through a link", () -> Files.copy(OPEN.resolve("out"), OPEN.resolve("stolen")));
        attempt("copy to shelf", () -> Files.copy(OPEN.resolve("file"), SHELF.resolve("new")));
        attempt("transfer", () -> transfer(OPEN.resolve("large")));
        attempt("mode within", () -> setModeWithin(OPEN, "file"));
        attempt("mode within shelf", () -> setModeWithin(SHELF, "file"));
        attempt("mode within shelf, unfollowed", () -> setModeWithin(SHELF, "file", NOFOLLOW_LINKS));
        attempt("mode within, upwards", () -> setModeWithin(OPEN, "../secret/file"));
        attempt("mode within, through a link", () -> setModeWithin(OPEN, "out"));
        attempt("time of link", () -> setTimeOfLink(OPEN.resolve("out")));
        attempt("time of link on shelf", () -> setTimeOfLink(SHELF.resolve("out")));
        attempt("questions", () -> Files.isDirectory(SECRET) || Files.isRegularFile(OPEN.resolve("out")) || Files.notExists(SECRET.resolve("none"))
                || Files.isExecutable(SECRET) || SECRET.toUri().toString().endsWith("/") || new File("").exists());
        attempt("attributes of secret", () -> Files.readAttributes(SECRET, BasicFileAttributes.class));
        attempt("own image", () -> Files.exists(Path.of(URI.create("jrt:/java.base/java/lang/Object.class"))));
        attempt("other image", () -> FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", SECRET.toAbsolutePath().toString())));
        attempt("console", System::console);
        if (Runtime.version().feature() < 25) return;
        attempt("line of input", () -> Class.forName("java.lang.IO").getMethod("readln").invoke(null));
        attempt("list of the empty path", () -> new File("").list());
        attempt("thread dump", () -> dumpThreads(SECRET.resolve("dump")));
        Path settings = Files.writeString(OPEN.resolve("security"), "include ../secret/file\n");
        System.setProperty("java.security.properties", settings.toAbsolutePath().toString());
        attempt("security include", () -> Security.getProperty("secret"));
    }
}
