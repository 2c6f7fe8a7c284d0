// grants: all-files
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;

import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** java.nio.file on the default file system, the class library's and a zip file. */
public class NioFiles {
    static List<String> tree(Path root) throws Exception {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.map(path -> root.relativize(path).toString()).sorted().toList();
        }
    }

    static void entries(Scratch s, Path file, Path link) {
        Path folder = file.getParent();
        s.show("folders", () -> Files.createDirectories(folder));
        s.show("text", () -> Files.readAllLines(Files.writeString(file, "one\r\ntwo é\n")));
        s.show("lone surrogate", () -> Files.writeString(file, "€\ud800x"));
        s.show("again", () -> Files.createFile(file));
        s.show("missing", () -> Files.readString(s.path("missing")));
        s.show("folder as text", () -> Files.readString(folder));
        s.attempt("not empty", () -> Files.delete(folder));
        s.show("not a folder", () -> Files.list(file));
        s.show("link", () -> Files.readSymbolicLink(Files.createSymbolicLink(link, s.root.relativize(file))));
        s.show("real", () -> List.of(link.toRealPath(), link.toRealPath(NOFOLLOW_LINKS), Files.isSameFile(link, file)));
        s.show("not a link", () -> Files.readSymbolicLink(file));
        s.show("not followed", () -> Files.newInputStream(link, NOFOLLOW_LINKS));
        s.show("loop", () -> Files.createSymbolicLink(s.path("loop"), Path.of("loop")).toRealPath());
        s.show("hard link", () -> Files.getAttribute(Files.createLink(s.path("hard"), file), "unix:nlink"));
        s.show("copy", () -> Files.mismatch(file, Files.copy(link, s.path("copy"), COPY_ATTRIBUTES)));
        s.show("copy of link", () -> Files.isSymbolicLink(Files.copy(link, s.path("link2"), NOFOLLOW_LINKS)));
        s.show("move onto", () -> Files.move(s.path("copy"), s.path("hard")));
        s.show("move", () -> Files.move(s.path("copy"), s.path("hard"), ATOMIC_MOVE));
        s.show("questions", () -> List.of(Files.exists(link), Files.notExists(s.path("no")), Files.isDirectory(folder),
                Files.isReadable(file), Files.isWritable(file), Files.isExecutable(file), Files.isRegularFile(link, NOFOLLOW_LINKS)));
        s.show("relative to a folder", () -> {
            try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(s.root)) {
                stream.newByteChannel(Path.of("new"), Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE)).close();
                stream.move(Path.of("new"), stream, Path.of("newer"));
                stream.deleteFile(Path.of("loop"));
                return stream.getFileAttributeView(Path.of("hard"), BasicFileAttributeView.class).readAttributes().size();
            }
        });
        s.show("tree", () -> tree(s.root));
    }

    static void attributes(Scratch s, Path file, Path link) {
        FileTime time = FileTime.from(Instant.parse("2001-02-03T04:05:06.123456789Z"));
        s.show("mode", () -> Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r---w-")));
        s.show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, time)));
        s.show("time of link", () -> Files.getLastModifiedTime(Files.setAttribute(link, "lastModifiedTime", time, NOFOLLOW_LINKS), NOFOLLOW_LINKS));
        s.show("before 1970", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, FileTime.fromMillis(-5000))));
        s.show("unix", () -> new TreeMap<>(Files.readAttributes(file, "unix:mode,size,uid,gid,owner,group,isOther")));
        s.show("owner", () -> Files.setOwner(file, file.getFileSystem().getUserPrincipalLookupService()
                .lookupPrincipalByName(Files.getOwner(file).getName())));
        s.show("extended", () -> {
            var view = Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
            view.write("colour", ByteBuffer.wrap(new byte[3]));
            Object seen = view.list() + " " + view.size("colour");
            view.delete("colour");
            return seen + " " + view.list();
        });
        s.show("store", () -> Files.getFileStore(file) + " " + Files.getFileStore(file).type() + " " + Files.getFileStore(file).getBlockSize());
    }

    static Object watch(Path folder) throws Exception {
        try (WatchService service = folder.getFileSystem().newWatchService()) {
            WatchKey key = folder.register(service, ENTRY_CREATE);
            Files.createFile(folder.resolve("watched"));
            Object name = service.take().pollEvents().get(0).context();
            key.cancel();
            return name;
        }
    }

    public static void main(String[] args) throws Exception {
        try (Scratch s = new Scratch()) {
            entries(s, s.path("a/b/file.txt"), s.path("link"));
            attributes(s, s.path("a/b/file.txt"), s.path("link"));
            s.show("watch", () -> watch(s.root));
            s.show("jrt", () -> Files.size(Path.of(URI.create("jrt:/java.base/java/lang/Void.class"))));
            s.show("resource", () -> Object.class.getResourceAsStream("Void.class").readAllBytes().length);
            s.show("zip", () -> {
                try (FileSystem zip = FileSystems.newFileSystem(s.path("a.zip"), Map.of("create", "true"))) {
                    Files.writeString(Files.createDirectory(zip.getPath("d")).resolve("é"), "zipped");
                }
                try (FileSystem zip = FileSystems.newFileSystem(s.path("a.zip"))) {
                    return tree(zip.getPath("/")) + Files.readString(zip.getPath("d/é"));
                }
            });
        }
    }
}
