import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;

/** Packs itself into jars, in editions that differ in a class and in a resource, and runs from them. */
public class Packed {
    static class Late {
        static String edition() { return "edition ?"; }
    }

    static byte[] resource(String name) throws IOException {
        try (InputStream in = Packed.class.getResourceAsStream(name)) {
            if (in == null) throw new IllegalStateException(name + " is missing");
            return in.readAllBytes();
        }
    }

    /** A jar with a comment is one that only the library's own code reads. */
    static void pack(String path, String edition, boolean commented) throws IOException {
        try (JarOutputStream jar = new JarOutputStream(new FileOutputStream(path), new Manifest())) {
            if (commented) jar.setComment("a comment");
            for (String name : new String[] {"Packed.class", "Packed$Late.class"}) {
                String bytes = new String(resource(name), StandardCharsets.ISO_8859_1);
                jar.putNextEntry(new ZipEntry(name));
                if (name.contains("Late")) bytes = bytes.replace("edition ?", "edition " + edition);
                jar.write(bytes.getBytes(StandardCharsets.ISO_8859_1));
            }
            jar.putNextEntry(new ZipEntry("edition.txt"));
            jar.write(edition.getBytes());
        }
    }

    static void packReference(String path, String target) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, target);
        new JarOutputStream(new FileOutputStream(path), manifest).close();
    }

    static void start() {}

    static String ofClass() { return Late.edition(); }

    static String ofResource() throws IOException { return new String(resource("edition.txt")); }

    static long sizeOf(String path) throws IOException { return Files.size(Path.of(path)); }

    /** A class whose initialiser fails stays unusable, so another loader has them run first. */
    static void rehearseSearch(String jar) throws IOException {
        try (URLClassLoader other = new URLClassLoader(new URL[] {new File(jar).toURI().toURL()}, null)) {
            if (other.getResource("edition.txt") == null) throw new IllegalStateException("not found");
        }
        Packed.class.getClassLoader().getResource("java/lang/Object.class");
    }

    static Object[] ballast;

    /** Looks for the resource in a full heap, with a little more room each time. Gives how often memory ran out. */
    static int searchWhileShort() {
        ClassLoader loader = Packed.class.getClassLoader();
        String name = "edition.txt";
        try {
            while (true) ballast = new Object[] {ballast, new byte[2000]};
        } catch (OutOfMemoryError full) {
            ballast = (Object[]) ballast[0];
        }
        for (int failures = 0; ; failures++) {
            try {
                boolean found = loader.getResource(name) != null;
                ballast = null;
                return found ? failures : -1;
            } catch (OutOfMemoryError stillShort) {
                ballast = (Object[]) ballast[0];
            }
        }
    }

    /** Looks for the resource near the end of the stack, with a little more room each time. */
    static boolean searchWhileDeep() {
        try {
            return searchWhileDeep();
        } catch (StackOverflowError full) {
            return Packed.class.getClassLoader().getResource("edition.txt") != null;
        }
    }
}
