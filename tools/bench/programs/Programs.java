import java.util.List;
import java.util.concurrent.Callable;

/** Programs in everyday styles. Prints "name milliseconds checksum" for each. Arguments pick some. */
public class Programs {
    static final List<String> ALL = List.of("Boxing", "Calendar", "Contention", "Csv", "EventQueue", "FileIo",
            "Formatting", "Hashing", "Iterators", "Json", "Ledger", "Nbody", "ObjectGraph", "Pipeline", "RayTracer",
            "Reflection", "StackMachine", "Sudoku", "ThreadStart", "Visitors", "WordCount");

    public static void main(String[] args) throws Exception {
        for (String name : args.length > 0 ? List.of(args) : ALL) {
            Rounds.report(name, () -> (Callable<?>) Class.forName(name).getDeclaredConstructor().newInstance());
        }
    }
}
