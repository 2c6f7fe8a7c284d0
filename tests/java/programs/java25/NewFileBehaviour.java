// grants: all-files
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.net.InetAddress;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;

/** What files do in 25 that they did not in 17, or do by way of other natives. */
public class NewFileBehaviour {
    static final byte[] DATA = new Tally().bytes(100_000);

    static void emptyPath(Scratch s) {
        File empty = new File(""), here = new File(".");
        s.show("empty path", () -> List.of(empty.exists(), empty.isDirectory(), empty.canRead(), empty.mkdir(),
                empty.length() == here.length(), empty.lastModified() > 0, empty.getTotalSpace() > 0,
                empty.list() != null, empty.getCanonicalPath().equals(here.getCanonicalPath())));
        s.show("empty path made", empty::createNewFile);
    }

    static void streams(Scratch s, Path file) throws IOException {
        try (var in = new FileInputStream(file.toFile()); var out = new FileOutputStream(s.path("sent").toFile(), true)) {
            s.show("stream to stream", () -> List.of(in.skip(10), in.transferTo(out), in.read(), out.getChannel().position()));
        }
        try (InputStream in = Files.newInputStream(file); OutputStream out = Files.newOutputStream(s.path("sent"))) {
            s.show("channel's stream", () -> List.of(in.skip(7), in.available(), in.transferTo(out), in.available()));
        }
        try (var in = new FileInputStream("/dev/zero"); var other = Files.newInputStream(Path.of("/dev/zero"))) {
            s.show("device", () -> List.of(in.skip(5), in.readNBytes(3).length, other.skip(5), other.readNBytes(3).length));
        }
        try (var from = FileChannel.open(file); var to = FileChannel.open(s.path("far"), CREATE, WRITE)) {
            s.show("beyond the end", () -> List.of(to.transferFrom(from, 50, Long.MAX_VALUE), to.size(), from.position(), to.position()));
        }
        s.show("copy of an empty file", () -> Files.size(Files.copy(Files.createFile(s.path("empty")), s.path("empty 2"))));
        s.show("copy of a file that claims to be empty", () -> Files.readString(Files.copy(Path.of("/proc/sys/kernel/ostype"), s.path("os"))));
    }

    static void attributes(Scratch s, Path file) throws IOException {
        Path link = Files.createSymbolicLink(s.path("link"), file.getFileName());
        FileTime born = Files.readAttributes(file, BasicFileAttributes.class).creationTime();
        for (String time : List.of("2001-02-03T04:05:06.123456789Z", "1969-12-31T23:59:58.5Z")) {
            s.show("time of link", () -> Files.getLastModifiedTime(
                    Files.setAttribute(link, "lastModifiedTime", FileTime.from(Instant.parse(time)), NOFOLLOW_LINKS), NOFOLLOW_LINKS));
        }
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        s.show("birth stays", () -> born.equals(Files.readAttributes(file, BasicFileAttributes.class).creationTime()));
        try (var folder = (SecureDirectoryStream<Path>) Files.newDirectoryStream(s.root)) {
            for (LinkOption[] options : new LinkOption[][] {{}, {NOFOLLOW_LINKS}}) {
                s.show("mode within a folder", () -> {
                    folder.getFileAttributeView(link.getFileName(), PosixFileAttributeView.class, options)
                            .setPermissions(PosixFilePermissions.fromString(options.length == 0 ? "rwx-w----" : "rw-------"));
                    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
                });
            }
        }
        Path below = file.resolve("below");
        s.show("below a file", () -> List.of(Files.exists(below), Files.notExists(below), Files.isDirectory(below)));
        s.show("size below a file", () -> Files.size(below));
        s.show("URI of a folder", () -> s.root.toUri().toString().endsWith("/") + " " + file.toUri().toString().endsWith("/"));
    }

    public static void main(String[] args) throws Exception {
        try (Scratch s = new Scratch()) {
            Path file = Files.write(s.path("file"), DATA);
            emptyPath(s);
            streams(s, file);
            attributes(s, file);
            s.show("addresses", () -> List.of(InetAddress.ofLiteral("127.0.0.1").isLoopbackAddress(),
                    InetAddress.ofLiteral("::1"), InetAddress.getByName("localhost").isLoopbackAddress()));
        }
    }
}
