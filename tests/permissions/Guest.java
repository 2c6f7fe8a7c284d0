import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.zip.Deflater;

/** Does what permissions_test.cc asks, and tells what came of it. */
public class Guest {
    static final List<Object> kept = new ArrayList<>();

    public static String attempt(String action, String name, String other) {
        try {
            return String.valueOf(act(action, Path.of(name), Path.of(other)));
        } catch (Exception | OutOfMemoryError thrown) {
            return thrown.getClass().getSimpleName() + ": " + thrown.getMessage();
        }
    }

    static Object act(String action, Path path, Path other) throws Exception {
        File file = path.toFile();
        switch (action) {
            case "read": return Files.readString(path);
            case "stream": try (var in = new FileInputStream(file)) { return new String(in.readAllBytes()); }
            case "list": return new TreeSet<>(List.of(file.list()));
            case "walk": try (var all = Files.walk(path)) { return all.count(); }
            case "size": return Files.size(path);
            case "real": return path.toRealPath().getFileName();
            case "watch": try (var service = path.getFileSystem().newWatchService()) {
                return path.register(service, StandardWatchEventKinds.ENTRY_CREATE).isValid();
            }
            case "probe": return file.exists() || file.canRead() || file.length() > 0 || file.lastModified() > 0
                    || Files.exists(path) || Files.isReadable(path) || Files.isRegularFile(path);
            case "writable": return file.canWrite() || Files.isWritable(path);
            case "canonical": return file.getCanonicalFile().getName();

            case "write": return Files.writeString(path, "changed") != null;
            case "append": new FileOutputStream(file, true).close(); return true;
            case "random": new RandomAccessFile(file, "rw").close(); return true;
            case "delete": Files.delete(path); return true;
            case "remove": return file.delete();
            case "folders": return Files.createDirectories(path) != null;
            case "mode": return Files.getAttribute(Files.setAttribute(path, "unix:mode", 06700), "unix:mode");
            case "time": return Files.setLastModifiedTime(path, FileTime.fromMillis(0)) != null;
            case "touch": return file.setLastModified(0);
            case "read-only": return file.setReadOnly();
            case "extended": return Files.setAttribute(path, "user:note", new byte[1]) != null;
            case "delete on close": FileChannel.open(path, READ, DELETE_ON_CLOSE).close(); return true;
            case "move": return Files.move(path, other) != null;
            case "rename": return file.renameTo(other.toFile());
            case "link": return Files.createLink(other, path) != null;
            case "symlink": return Files.createSymbolicLink(other, path) != null;
            case "open within": try (var folder = (SecureDirectoryStream<Path>) Files.newDirectoryStream(path);
                                     var channel = folder.newByteChannel(other, Set.of(READ))) {
                return channel.size();
            }
            case "transfer": try (var from = FileChannel.open(path); var to = FileChannel.open(other, CREATE, WRITE)) {
                return to.transferFrom(from, 0, 99) + from.transferTo(0, 99, to);
            }
            case "map": return (char) keep(FileChannel.open(path)).map(FileChannel.MapMode.READ_ONLY, 0, 1).get();
            case "keep mapped": try (var channel = FileChannel.open(path)) {
                return keep(channel.map(FileChannel.MapMode.READ_ONLY, 0, 2)).capacity();
            }
            case "truncate": try (var channel = FileChannel.open(path, WRITE)) {
                return channel.truncate(Long.parseLong(other.toString())).size();
            }
            case "set length": try (var random = new RandomAccessFile(file, "rw")) { random.setLength(0); return true; }
            case "overwrite": new FileOutputStream(file).close(); return file.length();
            case "lock": return keep(FileChannel.open(path, WRITE)).tryLock() != null;
            case "await lock": return keep(FileChannel.open(path, WRITE)).lock() != null;
            case "await input": return keep(new FileInputStream(file)).read();
            case "await reader": return keep(new FileOutputStream(file)) != null;
            case "read in background": {
                Pipe pipe = keep(Pipe.open());
                new Thread(new java.util.concurrent.FutureTask<>(() -> pipe.source().read(ByteBuffer.allocate(1)))).start();
                return true;
            }
            case "hoard files": while (true) keep(new FileInputStream(file));
            case "hoard deflaters": try {
                while (true) keep(new Deflater());
            } finally {
                kept.forEach(deflater -> ((Deflater) deflater).end());
            }
            case "swap links": return swapLinks(path, other);
            case "environment": return System.getenv(file.getName());
            case "input": return System.in.read();
            case "close output": System.out.print("last words"); System.out.close(); return true;
            case "socket": try (var socket = new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) { return socket.isBound(); }
            case "library": return java.time.ZoneId.of("Europe/Oslo") + " " + UUID.randomUUID().version()
                    + " " + (Guest.class.getResourceAsStream("Guest.class").read() == 0xca);
            default: throw new AssertionError(action);
        }
    }

    static <T> T keep(T resource) {
        kept.add(resource);
        return resource;
    }

    /** Reads folder/file while another thread makes the folder a link to `target` and back. */
    static Set<String> swapLinks(Path folder, Path target) throws Exception {
        File real = folder.toFile(), aside = new File(real + ".aside");
        File link = Files.createSymbolicLink(Path.of(real + ".link"), target).toFile();
        Set<String> seen = new TreeSet<>(Set.of(Files.readString(folder.resolve("file"))));
        Thread swapper = new Thread(() -> {
            for (int i = 0; i < 500; i++) {
                real.renameTo(aside);
                link.renameTo(real);
                real.renameTo(link);
                aside.renameTo(real);
            }
        });
        swapper.start();
        while (swapper.isAlive()) {
            try {
                seen.add(Files.readString(folder.resolve("file")));
            } catch (IOException | SecurityException refused) {
                Thread.onSpinWait();
            }
        }
        return seen;
    }
}
