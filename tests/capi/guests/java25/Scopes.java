import java.util.concurrent.CountDownLatch;
import java.util.concurrent.StructuredTaskScope;
import java.util.concurrent.atomic.AtomicInteger;

/** Scoped values, task scopes and stable values, which are preview features but for the first. */
public class Scopes {
    static final ScopedValue<Integer> VALUE = ScopedValue.newInstance();
    /** The subtasks that only an interrupt ends. */
    static final AtomicInteger SLEEPING = new AtomicInteger();
    /** Stays open from one call to the next. It cannot be closed while a newer one is open. */
    static StructuredTaskScope<Object, Void> outer;
    static StableValue<Integer> stable = StableValue.of();

    static void checkNothingIsLeft() throws InterruptedException {
        Routines.expect(!VALUE.isBound());
        StructuredTaskScope<Object, Void> left = outer;
        outer = null;
        if (left != null) left.close();
        while (SLEEPING.get() > 0) Thread.sleep(1);
        outer = StructuredTaskScope.open();
    }

    static void bind(int value, Routines.Step step) throws Exception {
        ScopedValue.where(VALUE, value).call(() -> {
            Routines.expect(VALUE.get() == value);
            step.run();
            Routines.expect(VALUE.get() == value);
            return null;
        });
    }

    static void forkAndJoin() throws InterruptedException {
        try (var scope = StructuredTaskScope.<Integer>open()) {
            var inherited = scope.fork(() -> VALUE.orElse(0));
            scope.fork(Routines::work);
            scope.join();
            Routines.expect(inherited.get().equals(VALUE.orElse(0)));
        }
    }

    static void joinSleepers(int count) throws InterruptedException {
        try (var scope = StructuredTaskScope.open()) {
            for (int i = 0; i < count; i++) {
                scope.fork(() -> {
                    SLEEPING.incrementAndGet();
                    try {
                        Thread.sleep(Lingering.endless ? Long.MAX_VALUE : 1);
                    } finally {
                        SLEEPING.decrementAndGet();
                    }
                    return null;
                });
            }
            scope.join();
        }
    }

    /** The first subtask to end cancels the scope, but the other ignores that. */
    static void closeWhileBusy() throws InterruptedException {
        try (var scope = StructuredTaskScope.open(StructuredTaskScope.Joiner.anySuccessfulResultOrThrow())) {
            CountDownLatch started = new CountDownLatch(1);
            scope.fork(() -> {
                started.countDown();
                VirtualRoutines.outstay();
            });
            started.await();
            scope.fork(() -> 1);
            scope.join();
        }
    }

    static void addRoutine(String name, Routines.Step step) {
        Routines.MORE.put(name, () -> {
            Routines.check = Scopes::checkNothingIsLeft;
            return step;
        });
    }

    static void addWay(String name, Routines.Step step) {
        Lingering.MORE.put(name, () -> {
            if (!Lingering.endless) checkNothingIsLeft();
            step.run();
        });
    }

    static void register() {
        addRoutine("scoped value", () -> bind(1, () -> bind(2, Routines::work)));
        addRoutine("task scope", Scopes::forkAndJoin);
        addRoutine("bound task scope", () -> bind(1, () -> bind(2, Scopes::forkAndJoin)));
        Routines.MORE.put("stable value", () -> () ->
            Routines.expect(StableValue.list(4, i -> i + 1).get(3) + StableValue.supplier(() -> 3).get() == 7));

        addWay("scope join", () -> joinSleepers(100));
        addWay("scope close", Scopes::closeWhileBusy);
        addWay("bound scope join", () -> bind(1, () -> {
            try (var scope = StructuredTaskScope.open()) {
                bind(2, () -> joinSleepers(3));
                scope.join();
            }
        }));
        addWay("bound work", () -> bind(1, () -> bind(2, Lingering::spin)));
        addWay("stable supplier", () -> {
            Routines.expect(stable.orElseSet(Lingering::spin) == 1);
            stable = StableValue.of();
        });
    }
}
