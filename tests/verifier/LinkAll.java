import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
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
    static final class Loader extends ClassLoader {
        private final Function<String, byte[]> files;

        Loader(Function<String, byte[]> files) {
            super(null);
            this.files = files;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = name.startsWith("java.") ? null : files.apply(name);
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

    static Map<String, byte[]> read(List<String> archives, int version) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        for (String archive : archives) {
            try (ZipFile zip = new ZipFile(archive)) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    String name = entry.getName();
                    if (!name.endsWith(".class") || name.contains("-")) continue;
                    byte[] bytes = zip.getInputStream(entry).readAllBytes();
                    if (version != 0) new ClassBytes(bytes).relabel(version);
                    files.put(name.substring(0, name.length() - 6).replace('/', '.'), bytes);
                }
            }
        }
        return files;
    }

    interface MutantVisitor { void visit(String name, ClassBytes.Mutant mutant, Loader loader); }

    static void withMutant(Map<String, byte[]> files, int seed, MutantVisitor visitor) {
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        String name = List.copyOf(files.keySet()).get(random.nextInt(files.size()));
        ClassBytes.Mutant mutant = new ClassBytes(files.get(name)).mutate(random);
        if (mutant == null) return;
        visitor.visit(name, mutant, new Loader(each -> each.equals(name) ? mutant.bytes() : files.get(each)));
    }

    public static void main(String[] args) throws IOException {
        List<String> words = List.of(args);
        if (args[0].equals("library")) {
            for (String name : Files.readAllLines(Path.of(args[1]))) {
                System.out.println(name + " " + link(name, ClassLoader.getPlatformClassLoader()));
            }
        } else if (args[0].equals("mutants")) {
            Map<String, byte[]> files = read(words.subList(3, 4), Integer.parseInt(args[1]));
            for (int seed = 0; seed < Integer.parseInt(args[2]); seed++) {
                String label = seed + ":";
                withMutant(files, seed, (name, mutant, loader) ->
                        System.out.println(label + name + "." + mutant.change() + " " + link(name, loader)));
            }
        } else {
            Map<String, byte[]> files = read(words.subList(2, args.length), Integer.parseInt(args[1]));
            Loader loader = new Loader(files::get);
            for (String name : files.keySet()) System.out.println(name + " " + link(name, loader));
        }
    }
}
