// jars: ecj
// run: -Xmx48m EcjWork 1
// stress-interval: 20000
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/**
 * Compiles a generated program, runs it, and has a faulty one refused. The property jdk.home
 * names the JDK to compile against, so that every VM does the same work.
 */
public class EcjWork {
    static final String UNIT = """
        package shop;

        import java.util.*;
        import java.util.function.*;
        import java.util.stream.*;

        public class Unit$N implements Supplier<String> {
            enum Kind {
                SMALL { int weigh(int x) { return x + $N; } }, LARGE { int weigh(int x) { return x * $N; } };
                abstract int weigh(int x);
            }

            static final class Pair<A extends Comparable<? super A>, B> implements Comparable<Pair<A, B>> {
                final A key;
                final B value;
                Pair(A key, B value) { this.key = key; this.value = value; }
                public int compareTo(Pair<A, B> other) { return key.compareTo(other.key); }
                <C> Pair<A, C> map(Function<? super B, ? extends C> f) { return new Pair<>(key, f.apply(value)); }
            }

            class Counter implements AutoCloseable {
                public void close() { closed++; }
            }

            private int closed;

            int score(String word) {
                try (Counter counter = new Counter()) {
                    switch (word) {
                        case "one": return Kind.SMALL.weigh(1);
                        case "two": return Kind.LARGE.weigh(2);
                        default: return Integer.parseInt(word);
                    }
                } catch (NumberFormatException | NullPointerException e) {
                    return -1;
                } finally {
                    closed += 10;
                }
            }

            public String get() {
                Map<Boolean, List<Integer>> groups = Stream.of("one", "two", "$N", "many")
                        .map(word -> new Pair<>(word, word).map(this::score)).sorted()
                        .collect(Collectors.partitioningBy(pair -> pair.value %% 2 == 0,
                                Collectors.mapping(pair -> pair.value, Collectors.toList())));
                return groups + " " + closed + " " + %s.length();
            }
        }
        """;

    static String compile(Path sources, Path classes) {
        StringWriter report = new StringWriter();
        PrintWriter writer = new PrintWriter(report);
        String[] arguments = {"-11", "-g", "-proc:none", "-encoding", "UTF-8", "--system",
            System.getProperty("jdk.home"), "-cp", sources.toString(), "-d", classes.toString(), sources.toString()};
        return BatchCompiler.compile(arguments, writer, writer, null) + "\n"
                + report.toString().replace(sources.toString(), "");
    }

    public static void main(String[] args) throws Exception {
        int units = 5 * Work.size(args);
        Work.inTemporaryFolder(folder -> {
            Path sources = Files.createDirectories(folder.resolve("sources/shop"));
            Path classes = folder.resolve("classes");
            for (int i = 0; i < units; i++) {
                String other = i == 0 ? "\"first\"" : "new Unit" + i / 2 + "().get()";
                Files.writeString(sources.resolve("Unit" + i + ".java"), UNIT.formatted(other).replace("$N", "" + i));
            }
            System.out.print(compile(sources.getParent(), classes));
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            try (Stream<Path> files = Files.list(classes.resolve("shop"))) {
                for (Path file : files.sorted().toList()) Files.copy(file, all);
            }
            System.out.println(Work.checksum(all.toByteArray()));
            try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
                Object unit = loader.loadClass("shop.Unit" + (units - 1)).getConstructor().newInstance();
                System.out.println(((Supplier<?>) unit).get());
            }
            Path faulty = Files.createDirectory(folder.resolve("faulty"));
            Files.writeString(faulty.resolve("Faulty.java"), "class Faulty { int f() { return \"text\"; } }");
            System.out.print(compile(faulty, classes));
        });
    }
}
