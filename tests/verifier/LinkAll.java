import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Links classes without initialising them, and prints a verdict for each.
 *
 * <pre>
 * LinkAll library FILE                  the classes that a file names, one a line
 * LinkAll archives VERSION JAR...       every class; a version other than 0 replaces its own
 * LinkAll mutants VERSION COUNT JAR     classes with a random change in a method's code
 * </pre>
 */
public class LinkAll {
    /** By tag. */
    static final int[] CONSTANT_BYTES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    static final class Loader extends ClassLoader {
        private final Map<String, byte[]> files;

        Loader(Map<String, byte[]> files) {
            super(null);
            this.files = files;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = name.startsWith("java.") ? null : files.get(name);
            if (bytes == null) return super.loadClass(name, resolve);
            Class<?> known = findLoadedClass(name);
            return known != null ? known : defineClass(name, bytes, 0, bytes.length);
        }
    }

    static String link(String name, ClassLoader loader) {
        try {
            Class.forName(name, false, loader).getConstructors();
            return "ok";
        } catch (VerifyError | ClassFormatError refusal) {
            return "refused " + String.valueOf(refusal.getMessage()).replaceAll("\\s+", " ");
        } catch (LinkageError | ClassNotFoundException other) {
            return "unlinked " + other;
        }
    }

    /** Reads jars and jmods. */
    static Map<String, byte[]> read(List<String> archives, int version) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        for (String archive : archives) {
            try (ZipFile zip = new ZipFile(archive)) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    String name = entry.getName();
                    if (!name.endsWith(".class") || name.contains("-")) continue;
                    byte[] bytes = zip.getInputStream(entry).readAllBytes();
                    if (version != 0) bytes[7] = (byte) version;
                    int start = name.startsWith("classes/") ? 8 : 0;
                    files.put(name.substring(start, name.length() - 6).replace('/', '.'), bytes);
                }
            }
        }
        return files;
    }

    /** The offset of each Code attribute's body. */
    static List<Integer> findCode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).position(8);
        int code = 0;
        for (int i = 1, count = in.getChar(); i < count; i++) {
            int tag = in.get();
            int size = tag == 1 ? in.getChar() : CONSTANT_BYTES[tag];
            if (tag == 1 && size == 4 && in.getInt(in.position()) == 0x436f6465) code = i;
            if (tag == 5 || tag == 6) i++;
            in.position(in.position() + size);
        }
        int interfaces = in.getChar(in.position() + 6);
        in.position(in.position() + 8 + 2 * interfaces);
        List<Integer> bodies = new ArrayList<>();
        for (int table = 0; table < 2; table++) {
            for (int members = in.getChar(); members > 0; members--) {
                for (int attributes = in.position(in.position() + 6).getChar(); attributes > 0; attributes--) {
                    if (in.getChar() == code) bodies.add(in.position() + 4);
                    int size = in.getInt();
                    in.position(in.position() + size);
                }
            }
        }
        return bodies;
    }

    static void linkMutants(Map<String, byte[]> files, int count) {
        Random random = new Random(1);
        List<String> names = new ArrayList<>(files.keySet());
        for (int i = 0; i < count; i++) {
            String name = names.get(random.nextInt(names.size()));
            byte[] original = files.get(name);
            List<Integer> bodies = findCode(original);
            if (bodies.isEmpty()) continue;
            byte[] mutant = original.clone();
            int body = bodies.get(random.nextInt(bodies.size()));
            ByteBuffer view = ByteBuffer.wrap(mutant);
            // Mostly in the instructions; else anywhere, the limits, handlers and stack map included.
            int at = random.nextInt(4) > 0 ? body + 8 + random.nextInt(view.getInt(body + 4))
                    : body + random.nextInt(view.getInt(body - 4));
            mutant[at] = (byte) (random.nextBoolean() ? random.nextInt(202) : mutant[at] + random.nextInt(7) - 3);
            files.put(name, mutant);
            System.out.println(name + "@" + (at - body - 8) + "=" + (mutant[at] & 255) + "#" + i + " "
                    + link(name, new Loader(files)));
            files.put(name, original);
        }
    }

    public static void main(String[] args) throws IOException {
        List<String> words = List.of(args);
        if (args[0].equals("library")) {
            for (String name : Files.readAllLines(Path.of(args[1]))) {
                System.out.println(name + " " + link(name, ClassLoader.getPlatformClassLoader()));
            }
        } else if (args[0].equals("mutants")) {
            linkMutants(read(words.subList(3, 4), Integer.parseInt(args[1])), Integer.parseInt(args[2]));
        } else {
            Map<String, byte[]> files = read(words.subList(2, args.length), Integer.parseInt(args[1]));
            Loader loader = new Loader(files);
            for (String name : files.keySet()) System.out.println(name + " " + link(name, loader));
        }
    }
}
