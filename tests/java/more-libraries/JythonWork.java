// jars: jython
// stress-interval: 20000
import java.util.Properties;
import org.python.util.PythonInterpreter;

/** Compiles and runs Python: classes, generators, big numbers and a Java subclass. */
public class JythonWork {
    public static void main(String[] args) {
        Properties settings = new Properties();
        settings.setProperty("python.home", "/usr/share/jython");
        settings.setProperty("python.import.site", "false");
        settings.setProperty("python.cachedir.skip", "true");
        PythonInterpreter.initialize(System.getProperties(), settings, args);
        try (PythonInterpreter python = new PythonInterpreter()) {
            python.exec("""
                import re, collections
                from java.util import Comparator, TreeSet
                class ByLength(Comparator):
                    def compare(self, a, b): return cmp((len(a), a), (len(b), b))
                def queens(n, placed=()):
                    if len(placed) == n: yield placed
                    for c in range(n):
                        if all(c != p and abs(c - p) != len(placed) - i for i, p in enumerate(placed)):
                            for rest in queens(n, placed + (c,)): yield rest
                words = TreeSet(ByLength())
                words.addAll(re.findall(r'\\w+', 'the quick brown fox is here'))
                print words, len(list(queens(6))), 7 ** 80, collections.Counter('mississippi').most_common(3)[2]
                """);
        }
    }
}
