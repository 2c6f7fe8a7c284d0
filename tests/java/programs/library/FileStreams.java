// grants: temp-folder environment
import java.io.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

/** java.io: streams, random access and File, with the messages of their failures. */
public class FileStreams {
    static void streams(Scratch scratch) throws IOException {
        File file = scratch.path("données €😀.bin").toFile();
        byte[] data = new Tally().bytes(200_000);
        try (FileOutputStream out = new FileOutputStream(file)) {
            out.write(0x1ff);
            out.write(data, 1, data.length - 1);
            out.getFD().sync();
            scratch.attempt("bad range", () -> out.write(data, 1, data.length));
        }
        try (FileOutputStream out = new FileOutputStream(file, true)) {
            out.write(new byte[] {1, 2, 3});
            scratch.show("position when appending", out.getChannel()::position);
        }
        FileInputStream in = new FileInputStream(file);
        scratch.show("first", () -> List.of(in.available(), in.read(), in.skip(9), in.skip(-5), in.read(data, 0, 0)));
        scratch.show("in one call", () -> in.read(data, 7, 150_000) + " " + Arrays.hashCode(data));
        scratch.show("rest", () -> List.of(in.readAllBytes().length, in.read(), in.read(data), in.skip(5), in.available()));
        scratch.show("no array", () -> in.read(null, 0, 1));
        scratch.show("before the start", () -> in.skip(-1_000_000));
        scratch.attempt("writing to input", () -> new FileOutputStream(in.getFD()).write(1));
        in.close();
        in.close();
        scratch.show("closed", in::read);
        scratch.show("closed available", in::available);
        scratch.show("missing", () -> new FileInputStream(scratch.path("missing").toFile()));
        scratch.show("folder as input", () -> new FileInputStream(scratch.root.toFile()));
        scratch.show("folder as output", () -> new FileOutputStream(scratch.root.toFile()));
        scratch.show("below a file", () -> new FileOutputStream(new File(file, "x")));
        scratch.show("empty name", () -> new FileInputStream(""));
        scratch.show("NUL in name", () -> new FileInputStream("a\0b"));
        scratch.show("standard input", () -> System.in.read() + " " + System.console());
    }

    static void randomAccess(Scratch scratch) throws IOException {
        File path = scratch.path("random").toFile();
        try (RandomAccessFile file = new RandomAccessFile(path, "rwd")) {
            file.writeUTF("héllo");
            file.seek(100);
            file.writeLong(42);
            scratch.show("grown", () -> file.length() + " " + file.getFilePointer());
            file.setLength(50);
            scratch.show("cut", () -> file.length() + " " + file.getFilePointer() + " " + file.read());
            file.seek(0);
            scratch.show("text", file::readUTF);
            scratch.attempt("negative length", () -> file.setLength(-1));
        }
        try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
            scratch.attempt("read-only", () -> file.write(1));
        }
    }

    static void files(Scratch scratch) throws IOException {
        File folder = scratch.path("a/b/c").toFile(), file = new File(folder, "f"), moved = new File(folder, ".g");
        scratch.show("no folder yet", file::createNewFile);
        scratch.show("made", () -> List.of(folder.mkdir(), folder.mkdirs(), folder.mkdirs(), file.createNewFile(), file.createNewFile()));
        scratch.show("kinds", () -> List.of(file.isFile(), file.isDirectory(), folder.isDirectory(), moved.exists(), file.length()));
        scratch.show("time", () -> file.setLastModified(1_234_567_890_123L) + " " + file.lastModified());
        scratch.show("modes", () -> List.of(file.canExecute(), file.setExecutable(true, false), file.canExecute(),
                file.setReadOnly(), file.setReadable(false, false), file.setReadable(true),
                new TreeSet<>(Files.getPosixFilePermissions(file.toPath()))));
        scratch.show("renamed", () -> List.of(file.renameTo(moved), file.renameTo(moved), moved.isHidden()));
        scratch.show("lists", () -> new Object[] {folder.list(), moved.list(), file.list()});
        Files.createSymbolicLink(scratch.path("link"), Path.of("a/b"));
        Files.createSymbolicLink(scratch.path("dangling"), Path.of("a/nowhere"));
        Files.createSymbolicLink(scratch.path("to dangling"), Path.of("dangling"));
        Files.createSymbolicLink(scratch.path("loop"), Path.of("loop"));
        for (String name : List.of("link/c/../c/./.g", "link/../x/y", "a//b/missing/..", "dangling", "dangling/x",
                "dangling/..", "to dangling", "link/../../dangling", "missing/../link", "link/c/.g/../../../../link",
                "loop", "loop/x", "n".repeat(300), "n".repeat(300) + "/x")) {
            scratch.show("canonical " + name, new File(scratch.root.toFile(), name)::getCanonicalPath);
        }
        scratch.show("space", () -> List.of(folder.getTotalSpace() >= folder.getUsableSpace(), folder.getFreeSpace() > 0, file.getTotalSpace()));
        scratch.show("temporary", () -> File.createTempFile("x".repeat(300), null, folder).delete());
        scratch.show("deleted", () -> List.of(folder.delete(), moved.delete(), moved.delete(), folder.delete()));
        scratch.show("relative", () -> new File(".").getCanonicalPath().equals(System.getProperty("user.dir")));
    }

    public static void main(String[] args) throws IOException {
        try (Scratch scratch = new Scratch()) {
            streams(scratch);
            randomAccess(scratch);
            files(scratch);
            scratch.show("environment", () -> System.getenv("LC_ALL"));
        }
    }
}
