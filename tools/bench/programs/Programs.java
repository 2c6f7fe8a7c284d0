import java.util.List;
import java.util.concurrent.Callable;

/** Programs in everyday styles. Prints "name milliseconds checksum" for each, best of three. Arguments pick some. */
public class Programs {
    static final List<String> ALL = List.of("Boxing", "Calendar", "Contention", "Csv", "EventQueue", "FileIo",
            "Formatting", "Hashing", "Iterators", "Json", "Ledger", "Nbody", "ObjectGraph", "Pipeline", "RayTracer",
            "Reflection", "StackMachine", "Sudoku", "ThreadStart", "Visitors", "WordCount");

    public static void main(String[] args) throws Exception {
        for (String name : args.length > 0 ? List.of(args) : ALL) {
            long best = Long.MAX_VALUE;
            Object checksum = null;
            for (int round = 0; round < 3; round++) {
                Callable<?> program = (Callable<?>) Class.forName(name).getDeclaredConstructor().newInstance();
                long start = System.nanoTime();
                checksum = program.call();
                best = Math.min(best, System.nanoTime() - start);
            }
            System.out.println(name + " " + best / 1000 / 1000.0 + " " + checksum);
        }
    }
}
