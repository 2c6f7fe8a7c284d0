// run: --enable-preview ScopedValues
// stress-interval: 10000
import java.time.Duration;
import java.util.List;
import java.util.concurrent.StructuredTaskScope;
import java.util.concurrent.StructuredTaskScope.Joiner;
import java.util.concurrent.StructuredTaskScope.Subtask;
import java.util.stream.IntStream;

/** Scoped values follow their thread from carrier to carrier, and into the tasks that it forks. */
public class ScopedValues {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

    static void bindings() throws Exception {
        Probe.show("unbound", USER::get);
        ScopedValue.where(USER, "outer").run(() -> {
            ScopedValue.where(USER, "inner").run(() -> System.out.println(USER.get()));
            System.out.println(USER.get());
        });
        List<Thread> threads = IntStream.range(0, 100).mapToObj(id -> Thread.startVirtualThread(() -> {
            ScopedValue.where(DEPTH, id).run(() -> {
                for (int i = 0; i < 10; i++) {
                    if (DEPTH.get() != id) System.out.println("saw another thread's value");
                    Thread.yield();
                }
            });
            if (DEPTH.isBound()) System.out.println("still bound");
        })).toList();
        for (Thread thread : threads) thread.join();
    }

    static void nest(int depth) {
        try {
            ScopedValue.where(DEPTH, depth).run(() -> nest(DEPTH.get() + 1));
        } catch (StackOverflowError expected) {
            if (depth > 0 && DEPTH.get() != depth - 1) wrongAfterOverflow = true;
        }
    }

    static boolean wrongAfterOverflow;

    static void structure() throws Exception {
        Probe.show("inherited", () -> ScopedValue.where(USER, "parent").call(() -> {
            try (var scope = StructuredTaskScope.open(Joiner.<String>allSuccessfulOrThrow())) {
                for (int i = 0; i < 3; i++) scope.fork(() -> USER.get() + " " + Thread.currentThread().isVirtual());
                return scope.join().map(Subtask::get).toList();
            }
        }));
        Probe.show("failure", () -> {
            try (var scope = StructuredTaskScope.open()) {
                scope.fork(() -> {
                    Thread.sleep(Duration.ofDays(1));
                    return 1;
                });
                scope.fork(() -> Integer.parseInt("one"));
                return scope.join();
            }
        });
        Probe.show("timeout", () -> {
            try (var scope = StructuredTaskScope.open(Joiner.awaitAll(), with -> with.withTimeout(Duration.ofMillis(20)))) {
                scope.fork(() -> {
                    Thread.sleep(Duration.ofDays(1));
                    return 1;
                });
                return scope.join();
            }
        });
        Probe.attempt("left open", () -> ScopedValue.where(USER, "careless").run(StructuredTaskScope::open));
    }

    public static void main(String[] arguments) throws Exception {
        bindings();
        nest(0);
        System.out.println("after an overflow " + wrongAfterOverflow + " " + DEPTH.isBound());
        structure();
    }
}
