// run: VarHandles
// run: -XX:-IndyShortCuts VarHandles
// stress-interval: 20000
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Every family of access mode, and each check that a site of the right shape can still fail. */
public class VarHandles {
    static class Cell {
        static int shared;
        final int fixed = "four".length();
        int small;
        long wide;
        double real;
        CharSequence text;
    }

    static VarHandle field(String name, Class<?> type) throws Exception {
        return MethodHandles.lookup().findVarHandle(Cell.class, name, type);
    }

    static void print(Object... values) { System.out.println(Arrays.deepToString(values)); }

    static void numbers() throws Exception {
        Cell cell = new Cell();
        VarHandle small = field("small", int.class);
        small.setRelease(cell, Integer.MAX_VALUE);
        print((int) small.getAndAdd(cell, 2), (int) small.getAndBitwiseOr(cell, 6),
                (int) small.getAndBitwiseAndAcquire(cell, 0xff), (int) small.getAndBitwiseXor(cell, 12),
                small.compareAndSet(cell, 0, 1), small.compareAndSet(cell, 11, -1),
                (int) small.compareAndExchange(cell, 5, 6), (int) small.compareAndExchange(cell, -1, 6),
                (int) small.getAndSet(cell, 8), (int) small.getOpaque(cell));
        long[] longs = new long[2];
        VarHandle element = MethodHandles.arrayElementVarHandle(long[].class);
        element.setVolatile(longs, 1, 1L << 40);
        element.getAndAdd(longs, 0, -3L);
        print((long) element.getAndAdd(longs, 1, 1L << 33), element.compareAndSet(longs, 0, -3L, 1L << 50),
                (long) element.compareAndExchangeRelease(longs, 0, 0L, 1L), (long) element.get(longs, 1), longs);

        // The same shapes of site, with handles that convert or that keep their value elsewhere.
        VarHandle wide = field("wide", long.class);
        wide.set(cell, 5);
        field("real", double.class).getAndAdd(cell, 2L);
        VarHandle shared = MethodHandles.lookup().findStaticVarHandle(Cell.class, "shared", int.class);
        shared.getAndAdd(4);
        byte[] bytes = new byte[6];
        MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).set(bytes, 1, 0x01020304);
        print((long) small.get(cell), (Object) wide.get(cell), cell.real, Cell.shared, bytes,
                (int) field("fixed", int.class).get(cell));

        Probe.attempt("final", () -> field("fixed", int.class).set(cell, 1));
        Probe.attempt("narrowing", () -> small.set(cell, 1L));
        Probe.show("narrow result", () -> (int) wide.get(cell));
        Probe.show("null holder", () -> (int) small.get((Cell) null));
        Probe.show("null handle", () -> (int) ((VarHandle) null).get(cell));
        Probe.show("wrong holder", () -> (int) small.get((Object) "text"));
        Probe.show("below", () -> (long) element.get(longs, -1));
        Probe.show("beyond", () -> (long) element.get(longs, 2));
        Probe.show("wrong array", () -> (int) element.get(new int[1], 0));
        Probe.show("exact", () -> (int) small.withInvokeExactBehavior().get(cell));
        Probe.show("inexact", () -> (int) small.withInvokeExactBehavior().get((Object) cell));
    }

    static void references() throws Exception {
        Cell cell = new Cell();
        VarHandle text = field("text", CharSequence.class);
        text.set(cell, "a");
        print(text.compareAndSet(cell, null, "b"), text.compareAndSet(cell, "a", "c"),
                (String) text.compareAndExchange(cell, "x", "d"), (String) text.getAndSet(cell, "e"),
                (String) text.getAcquire(cell));
        Probe.attempt("wrong value", () -> text.set(cell, (Object) 1));
        Probe.show("wrong expectation", () -> text.compareAndSet(cell, (Object) 1, "f"));
        Probe.show("wrong result", () -> (StringBuilder) text.get(cell));
        Probe.show("wrong old value", () -> (StringBuilder) text.getAndSet(cell, "g"));
        Probe.show("no arithmetic", () -> text.getAndAdd(cell, "h"));
        print(cell.text);

        VarHandle any = MethodHandles.arrayElementVarHandle(Object[].class);
        Object[] strings = new String[2];
        any.setRelease(strings, 1, "i");
        print(any.compareAndSet(strings, 0, null, "j"), (String) any.getAndSet(strings, 1, null), strings);
        Probe.attempt("array store", () -> any.set(strings, 0, (Object) 1));
        Probe.show("odd expectation", () -> any.compareAndSet(strings, 0, (Object) 1, "k"));
        Probe.show("too general", () -> MethodHandles.arrayElementVarHandle(String[].class).get(new Object[1], 0));
    }

    static void contention() throws Exception {
        Cell cell = new Cell();
        VarHandle small = field("small", int.class);
        VarHandle wide = field("wide", long.class);
        Probe.inParallel(4, id -> {
            for (int i = 0; i < 5000; i++) {
                small.getAndAdd(cell, 1);
                long seen;
                do {
                    seen = (long) wide.getVolatile(cell);
                } while (!wide.weakCompareAndSet(cell, seen, seen + 3));
            }
        });
        print(cell.small, cell.wide);
    }

    public static void main(String[] args) throws Exception {
        numbers();
        references();
        contention();
    }
}
