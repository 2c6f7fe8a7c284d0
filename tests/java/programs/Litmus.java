// run: Litmus 20
// stress-interval: 20000
import java.lang.invoke.*;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.*;
import java.util.function.*;

/**
 * Litmus tests of the memory model. In each, a few threads act on the same fresh cell at the same
 * moment, over and over, and one outcome must never be seen.
 *
 * The first argument is the milliseconds to spend on each. With "sharp" as the second, the run
 * reports its trials, and fails unless it saw the reordering that plain fields allow.
 */
public class Litmus {
    interface Actor { void act(Cell cell) throws Throwable; }

    static final class Cell {
        final int round = ++rounds;
        volatile int x, y;
        volatile long longX, longY;
        volatile double doubleX, doubleY;
        volatile short shortX, shortY;
        volatile boolean flagX, flagY;
        volatile Object objectX, objectY;
        int plainX, plainY;
        Object plain;
        final int[] elements = new int[2];
        // What the actors saw.
        int a, b, c, d;
    }

    static final class Frozen {
        final int number;
        final int[] numbers;

        Frozen(int value) {
            number = value;
            numbers = new int[] {value};
        }
    }

    static final class Box { int number; }

    public static final class Table {
        static int[] numbers = new int[50];
        static { for (int i = 0; i < numbers.length; i++) numbers[i] = i; }
    }

    public static final class TableReader implements IntSupplier {
        public int getAsInt() { return Table.numbers[49]; }
    }

    /** A loader with its own copy of the class Table, which is therefore not yet initialised. */
    static final class FreshLoader extends ClassLoader {
        static final byte[][] CLASSES = {bytesOf("Table"), bytesOf("TableReader")};

        static byte[] bytesOf(String name) {
            try (var in = Litmus.class.getResourceAsStream("Litmus$" + name + ".class")) {
                return in.readAllBytes();
            } catch (java.io.IOException e) {
                throw new AssertionError(e);
            }
        }

        Object newReader() throws ReflectiveOperationException {
            defineClass(null, CLASSES[0], 0, CLASSES[0].length);
            return defineClass(null, CLASSES[1], 0, CLASSES[1].length).getConstructor().newInstance();
        }
    }

    /** A barrier that threads leave within nanoseconds of each other, as no sleeping one achieves. */
    static final class SpinBarrier {
        final AtomicLong arrivals = new AtomicLong();
        final int parties, patience;
        boolean closed;

        SpinBarrier(int parties) {
            this.parties = parties;
            // Spinning is in vain when the others have no processor.
            patience = parties <= Runtime.getRuntime().availableProcessors() ? 2000 : 0;
        }

        void await() {
            long goal = (arrivals.getAndIncrement() / parties + 1) * parties;
            for (int spins = 0; arrivals.get() < goal; spins++) if (spins > patience) Thread.yield();
        }
    }

    static final VarHandle X = handle("x", int.class), Y = handle("y", int.class);
    static final VarHandle PLAIN_X = handle("plainX", int.class), PLAIN_Y = handle("plainY", int.class);
    static final VarHandle OBJECT_X = handle("objectX", Object.class), OBJECT_Y = handle("objectY", Object.class);
    static final VarHandle PLAIN = handle("plain", Object.class);
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
    static final Actor NOTHING = cell -> {};
    static final Predicate<Cell> BOTH_MISSED = cell -> cell.a == 0 && cell.b == 0;
    static final Predicate<Cell> FIRST_ONLY = cell -> cell.a == 1 && cell.b == 0;
    static final int STRIDE = 8;

    static volatile int staticX, staticY;
    static volatile Cell staticCellX, staticCellY;
    static int rounds;
    static long nanosEach;
    static boolean sharp, failed;

    static VarHandle handle(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(Cell.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int bit(boolean value) { return value ? 1 : 0; }

    /** How many trials had the outcome. The first actor's thread also prepares and judges. */
    static long count(String name, int batch, Actor prepare, Predicate<Cell> outcome, Actor... actors)
            throws InterruptedException {
        Cell[] cells = new Cell[batch];
        SpinBarrier barrier = new SpinBarrier(actors.length);
        long[] seen = {0}, trials = {0};
        long end = System.nanoTime() + nanosEach;
        Probe.inParallel(actors.length, id -> {
            try {
                do {
                    if (id == 0) for (int i = 0; i < batch; i++) prepare.act(cells[i] = new Cell());
                    for (int i = 0; i < batch; i++) {
                        if (i % STRIDE == 0) barrier.await();
                        actors[id].act(cells[i]);
                    }
                    barrier.await();
                    if (id == 0) {
                        for (Cell cell : cells) seen[0] += bit(outcome.test(cell));
                        trials[0] += batch;
                        if (System.nanoTime() > end) barrier.closed = true;
                    }
                    barrier.await();
                } while (!barrier.closed);
            } catch (Throwable thrown) {
                // The other actors would spin for ever.
                thrown.printStackTrace();
                System.exit(1);
            }
        });
        if (sharp) System.err.println(name + ": " + seen[0] + " in " + trials[0] + " trials");
        return seen[0];
    }

    static void forbidAfter(String name, int batch, Actor prepare, Predicate<Cell> outcome, Actor... actors)
            throws InterruptedException {
        long seen = count(name, batch, prepare, outcome, actors);
        System.out.println(name + ": " + (seen == 0 ? "holds" : "BROKEN " + seen + " times"));
        failed |= seen != 0;
    }

    static void forbid(String name, Predicate<Cell> outcome, Actor... actors) throws InterruptedException {
        forbidAfter(name, 128, NOTHING, outcome, actors);
    }

    /** Each writes one variable and reads the other, as in Dekker's algorithm. Both cannot miss. */
    static void storeBuffering() throws Exception {
        forbid("store buffering, int", BOTH_MISSED,
                c -> { c.x = 1; c.a = c.y; }, c -> { c.y = 1; c.b = c.x; });
        forbid("store buffering, long", BOTH_MISSED,
                c -> { c.longX = 1; c.a = (int) c.longY; }, c -> { c.longY = 1; c.b = (int) c.longX; });
        forbid("store buffering, double", BOTH_MISSED,
                c -> { c.doubleX = 1; c.a = (int) c.doubleY; }, c -> { c.doubleY = 1; c.b = (int) c.doubleX; });
        forbid("store buffering, short", BOTH_MISSED,
                c -> { c.shortX = 1; c.a = c.shortY; }, c -> { c.shortY = 1; c.b = c.shortX; });
        forbid("store buffering, boolean", BOTH_MISSED,
                c -> { c.flagX = true; c.a = bit(c.flagY); }, c -> { c.flagY = true; c.b = bit(c.flagX); });
        forbid("store buffering, reference", BOTH_MISSED,
                c -> { c.objectX = c; c.a = bit(c.objectY == c); },
                c -> { c.objectY = c; c.b = bit(c.objectX == c); });
        forbid("store buffering, static int", BOTH_MISSED,
                c -> { staticX = c.round; c.a = bit(staticY - c.round >= 0); },
                c -> { staticY = c.round; c.b = bit(staticX - c.round >= 0); });
        staticCellX = staticCellY = new Cell();
        forbid("store buffering, static reference", BOTH_MISSED,
                c -> { staticCellX = c; c.a = bit(staticCellY.round - c.round >= 0); },
                c -> { staticCellY = c; c.b = bit(staticCellX.round - c.round >= 0); });
    }

    static void storeBufferingThroughTheLibrary() throws Exception {
        forbid("store buffering, setVolatile", BOTH_MISSED,
                c -> { PLAIN_X.setVolatile(c, 1); c.a = (int) PLAIN_Y.getVolatile(c); },
                c -> { PLAIN_Y.setVolatile(c, 1); c.b = (int) PLAIN_X.getVolatile(c); });
        forbid("store buffering, setVolatile of a reference", BOTH_MISSED,
                c -> { OBJECT_X.setVolatile(c, (Object) c); c.a = bit(c.objectY == c); },
                c -> { OBJECT_Y.setVolatile(c, (Object) c); c.b = bit(c.objectX == c); });
        forbid("store buffering, setVolatile of an element", BOTH_MISSED,
                c -> { ELEMENT.setVolatile(c.elements, 0, 1); c.a = (int) ELEMENT.getVolatile(c.elements, 1); },
                c -> { ELEMENT.setVolatile(c.elements, 1, 1); c.b = (int) ELEMENT.getVolatile(c.elements, 0); });
        forbid("store buffering, getAndSet and compareAndSet", BOTH_MISSED,
                c -> { c.c = (int) X.getAndSet(c, 1); c.a = c.y; },
                c -> { c.d = bit(Y.compareAndSet(c, 0, 1)); c.b = c.x; });
        forbid("store buffering, fullFence", BOTH_MISSED,
                c -> { c.plainX = 1; VarHandle.fullFence(); c.a = c.plainY; },
                c -> { c.plainY = 1; VarHandle.fullFence(); c.b = c.plainX; });
        var updateX = AtomicIntegerFieldUpdater.newUpdater(Cell.class, "x");
        var updateY = AtomicIntegerFieldUpdater.newUpdater(Cell.class, "y");
        forbid("store buffering, field updater", BOTH_MISSED,
                c -> { updateX.set(c, 1); c.a = c.y; }, c -> { updateY.set(c, 1); c.b = c.x; });
        Field x = Cell.class.getDeclaredField("x"), y = Cell.class.getDeclaredField("y");
        forbid("store buffering, reflection", BOTH_MISSED,
                c -> { x.setInt(c, 1); c.a = c.y; }, c -> { y.setInt(c, 1); c.b = c.x; });
        MethodHandle setX = MethodHandles.lookup().unreflectSetter(x);
        MethodHandle setY = MethodHandles.lookup().unreflectSetter(y);
        forbid("store buffering, method handle", BOTH_MISSED,
                c -> { setX.invokeExact(c, 1); c.a = c.y; }, c -> { setY.invokeExact(c, 1); c.b = c.x; });
    }

    /** Whoever sees the flag sees the data that was written before it. */
    static void messagePassing() throws Exception {
        forbid("message passing, volatile", FIRST_ONLY,
                c -> { c.plainX = 1; c.y = 1; }, c -> { c.a = c.y; c.b = c.plainX; });
        // An optimiser may not reuse the first read of the data.
        forbid("message passing, data read twice", FIRST_ONLY,
                c -> { c.plainX = 1; c.y = 1; }, c -> { c.c = c.plainX; c.a = c.y; c.b = c.plainX; });
        forbid("message passing, release and acquire", FIRST_ONLY,
                c -> { c.plainX = 1; PLAIN_Y.setRelease(c, 1); },
                c -> { c.a = (int) PLAIN_Y.getAcquire(c); c.b = c.plainX; });
        forbid("message passing, fences", FIRST_ONLY,
                c -> { c.plainX = 1; VarHandle.releaseFence(); PLAIN_Y.setOpaque(c, 1); },
                c -> { c.a = (int) PLAIN_Y.getOpaque(c); VarHandle.acquireFence(); c.b = c.plainX; });
    }

    static void ordersAndAtomicity() throws Exception {
        forbid("load buffering", c -> c.a == 1 && c.b == 1,
                c -> { c.a = c.x; c.y = 1; }, c -> { c.b = c.y; c.x = 1; });
        forbid("independent reads of independent writes", c -> FIRST_ONLY.test(c) && c.c == 1 && c.d == 0,
                c -> c.x = 1, c -> c.y = 1, c -> { c.a = c.x; c.b = c.y; }, c -> { c.c = c.y; c.d = c.x; });
        forbid("coherence, volatile", c -> c.a > c.b,
                c -> { c.x = 1; c.x = 2; }, c -> { c.a = c.x; c.b = c.x; });
        forbid("coherence, opaque", c -> c.a > c.b,
                c -> { PLAIN_X.setOpaque(c, 1); PLAIN_X.setOpaque(c, 2); },
                c -> { c.a = (int) PLAIN_X.getOpaque(c); c.b = (int) PLAIN_X.getOpaque(c); });
        forbid("one order of writes", c -> c.x == 1 && c.y == 1,
                c -> { c.x = 1; c.y = 2; }, c -> { c.y = 1; c.x = 2; });
        forbid("no tearing of a long", c -> c.a == 1,
                c -> c.longX = -1, c -> { long seen = c.longX; c.a = bit(seen != 0 && seen != -1); });
        forbid("no tearing of a double", c -> c.a == 1,
                c -> c.doubleX = Math.PI, c -> { double seen = c.doubleX; c.a = bit(seen != 0 && seen != Math.PI); });
        forbidAfter("no word tearing", 128, c -> c.plain = new byte[2],
                c -> ((byte[]) c.plain)[0] + ((byte[]) c.plain)[1] != 2,
                c -> ((byte[]) c.plain)[0] = 1, c -> ((byte[]) c.plain)[1] = 1);
        forbid("one winner of a compareAndSet", c -> c.a + c.b != 1,
                c -> c.a = bit(OBJECT_X.compareAndSet(c, (Object) null, new Object())),
                c -> c.b = bit(OBJECT_X.compareAndSet(c, (Object) null, new Object())));
        forbid("no lost getAndAdd", c -> c.x != 2,
                c -> c.a = (int) X.getAndAdd(c, 1), c -> c.b = (int) X.getAndAdd(c, 1));
    }

    static Box filledBox() {
        Box box = new Box();
        box.number = 1;
        return box;
    }

    static void inspect(Cell cell, Object published) {
        cell.a = bit(published != null);
        cell.b = published == null ? 0 : ((Box) published).number;
    }

    /** Whoever sees the object sees it whole. */
    static void publication() throws Exception {
        forbid("final fields", FIRST_ONLY, c -> c.plain = new Frozen(1), c -> {
            Frozen seen = (Frozen) c.plain;
            c.a = bit(seen != null);
            c.b = seen == null ? 0 : seen.number & seen.numbers[0];
        });
        forbid("a string through a race", FIRST_ONLY, c -> c.plain = "round " + c.round, c -> {
            String seen = (String) c.plain;
            c.a = bit(seen != null);
            c.b = bit(seen != null && seen.charAt(seen.length() - 1) >= '0');
        });
        forbid("an array's length through a race", FIRST_ONLY, c -> c.plain = new long[5], c -> {
            long[] seen = (long[]) c.plain;
            c.a = bit(seen != null);
            c.b = bit(seen != null && seen.length == 5 && seen[4] == 0);
        });
        forbid("publication, volatile", FIRST_ONLY, c -> c.objectX = filledBox(), c -> inspect(c, c.objectX));
        forbid("publication, release and acquire", FIRST_ONLY,
                c -> PLAIN.setRelease(c, (Object) filledBox()), c -> inspect(c, (Object) PLAIN.getAcquire(c)));
        forbid("publication, synchronized", FIRST_ONLY,
                c -> { synchronized (c) { c.plain = new Box(); ((Box) c.plain).number = 1; } },
                c -> { synchronized (c) { inspect(c, c.plain); } });
        Actor increment = c -> { synchronized (c) { c.plainX++; } };
        forbid("mutual exclusion", c -> c.plainX != 2, increment, increment);
        forbidAfter("class initialisation", 2, c -> c.plain = new FreshLoader().newReader(),
                c -> c.a != 49 || c.b != 49,
                c -> c.a = ((IntSupplier) c.plain).getAsInt(), c -> c.b = ((IntSupplier) c.plain).getAsInt());
        forbidAfter("start and join", 2, NOTHING, c -> c.a != 1 || c.b != 1, c -> {
            c.plainX = 1;
            Probe.start(() -> { c.a = c.plainX; c.plainY = 1; }).join();
            c.b = c.plainY;
        });
    }

    static boolean seesPlainStoresPassed() throws InterruptedException {
        for (int tries = 0; tries < 20; tries++) {
            if (count("store buffering, plain, which is allowed", 128, NOTHING, BOTH_MISSED,
                    c -> { c.plainX = 1; c.a = c.plainY; }, c -> { c.plainY = 1; c.b = c.plainX; }) > 0) return true;
        }
        return false;
    }

    public static void main(String[] args) throws Exception {
        nanosEach = Long.parseLong(args[0]) * 1_000_000;
        sharp = args.length > 1 && args[1].equals("sharp");
        storeBuffering();
        storeBufferingThroughTheLibrary();
        messagePassing();
        ordersAndAtomicity();
        publication();
        if (sharp && Runtime.getRuntime().availableProcessors() > 1 && !seesPlainStoresPassed()) {
            System.out.println("the threads never met closely enough to show a missing fence");
            failed = true;
        }
        System.exit(bit(failed));
    }
}
