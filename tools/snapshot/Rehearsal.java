import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Does what most programs do soon after they start, beginning with being loaded from a jar. The
 * library's classes that this loads are loaded in the boot snapshot; nothing else of it is kept.
 */
public final class Rehearsal {
    private record Pair(String name, double value) {}

    private Rehearsal() {}

    public static void run() throws Throwable {
        loadClasses();
        StringWriter text = new StringWriter();
        try (PrintWriter out = new PrintWriter(text)) {
            out.printf("%s %5d %.2f%n", new Pair("pi", Math.PI), 1L, 0.5);
            out.println(collect(text.toString().split("\\s+")));
            out.println(new BufferedReader(
                    new InputStreamReader(new ByteArrayInputStream(new byte[1]))).readLine());
            new IllegalStateException().printStackTrace(out);
            out.println(Pair.class.getDeclaredMethod("name").invoke(new Pair("", 0)));
            out.println((int) MethodHandles.lookup()
                    .findVirtual(String.class, "length", MethodType.methodType(int.class))
                    .invoke(text.toString()));
        }
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(text::toString).get();
        pool.shutdown();
    }

    private static void loadClasses() throws Exception {
        File jar = new File(System.getProperty("java.class.path")).getAbsoluteFile();
        try (JarFile file = new JarFile(jar)) {
            file.getManifest().getMainAttributes().getValue("Main-Class");
        }
        URL[] folder = {new File(jar + ".classes").toURI().toURL()};
        try (URLClassLoader loader = new URLClassLoader(folder, null)) {
            loader.loadClass("Rehearsal");
        }
    }

    private static Object collect(String[] words) {
        List<String> list = new ArrayList<>(List.of(words));
        list.sort(Comparator.comparing(String::length));
        Map<Integer, List<String>> groups =
                new TreeMap<>(list.stream().collect(Collectors.groupingBy(String::length)));
        return new LinkedHashMap<>(groups).values().stream()
                .filter(group -> !group.isEmpty())
                .map(Object::toString)
                .collect(Collectors.joining()) + IntStream.range(0, words.length).sum();
    }
}
