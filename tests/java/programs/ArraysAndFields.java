import java.io.Serializable;
import java.util.Arrays;

/** Loads and stores of every type, the making and copying of arrays, and type tests. */
public class ArraysAndFields {
    static class Base { byte b = -1; long j = -2; Object l = "base"; boolean z = true; }
    static class Fields extends Base implements Cloneable {
        char c = '\uffff'; byte b = -128; double d = -0.5; short s = -3; int i = -4; float f = 1.5f; Object m = "own";
        volatile byte vb = -5; volatile char vc = '\u8000'; volatile long vj = Long.MIN_VALUE; volatile double vd = 2;

        Fields copy() throws CloneNotSupportedException { return (Fields) clone(); }

        @Override public String toString() {
            return Arrays.asList(super.b, j, l, z, (int) c, b, d, s, i, f, m, vb, (int) vc, vj, vd).toString();
        }
    }

    static boolean z; static byte b; static char c; static short s; static int i;
    static long j; static float f; static double d; static Object l;

    interface Top {}
    interface Middle extends Top {}
    static class D1 implements Middle {}
    static class D2 extends D1 {}
    static class D3 extends D2 {}
    static class D4 extends D3 {}
    static class D5 extends D4 {}
    static class D6 extends D5 {}
    static class D7 extends D6 {}
    static class D8 extends D7 {}
    static class D9 extends D8 {}
    static class D10 extends D9 {}

    static void elements(int at) {
        Probe.show("boolean", () -> { boolean[] a = new boolean[3]; a[at] = true; return a[at] + Arrays.toString(a); });
        Probe.show("byte", () -> { byte[] a = new byte[3]; a[at] = (byte) 200; return a[at] + Arrays.toString(a); });
        Probe.show("char", () -> { char[] a = new char[3]; a[at] = '\uffee'; return a[at] + a[1]; });
        Probe.show("short", () -> { short[] a = new short[3]; a[at] = -2; return a[at] + Arrays.toString(a); });
        Probe.show("int", () -> { int[] a = new int[3]; a[at] = -3; return a[at] + Arrays.toString(a); });
        Probe.show("long", () -> { long[] a = new long[3]; a[at] = -1L << 40; return a[at] + Arrays.toString(a); });
        Probe.show("float", () -> { float[] a = new float[3]; a[at] = -0f; return a[at] + Arrays.toString(a); });
        Probe.show("double", () -> { double[] a = new double[3]; a[at] = 0.25; return a[at] + Arrays.toString(a); });
        Probe.show("object", () -> { Object[] a = new String[3]; a[at] = "x"; return a[at] + Arrays.toString(a); });
        Probe.show("loads", () -> new long[] {1, 2, 3}[at]);
        Probe.show("wrong type", () -> ((Object[]) new String[3])[at] = 1);
        Probe.show("null array", () -> ((int[]) null)[at]);
    }

    static void copy(Object from, int start, Object to, int at, int count) {
        Probe.attempt("copy", () -> System.arraycopy(from, start, to, at, count));
        System.out.println(Arrays.deepToString(new Object[] {to}));
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Arrays.asList(z, b, (int) c, s, i, j, f, d, l));
        z = true; b--; c--; s--; i--; j--; f--; d--; l = "set";
        System.out.println(Arrays.asList(z, b, (int) c, s, i, j, f, d, l));
        Fields fields = new Fields(), clone = fields.copy();
        fields.b--; fields.c++; fields.s *= 20000; fields.vb >>>= 1; fields.vj--; fields.m = null;
        System.gc();
        System.out.println(fields + "\n" + clone);

        for (int at : new int[] {0, 2, 3, -1, Integer.MIN_VALUE, Integer.MAX_VALUE}) elements(at);
        Probe.show("grid", () -> Arrays.deepToString(new long[2][1][2]));
        Probe.show("ragged", () -> Arrays.deepToString(new String[2][2][]));
        Probe.show("empty", () -> new int[0][5][5].getClass().getName());
        Probe.show("negative", () -> new Object[-1]);
        Probe.show("negative within empty", () -> new int[0][-1]);

        int[] ints = {1, 2, 3, 4, 5};
        String[] strings = {"a", "b", "c", "d"};
        copy(ints, 0, ints, 1, 4);
        copy(ints, 2, ints, 0, 3);
        copy(strings, 0, strings, 1, 3);
        copy(strings, 2, strings, 0, 2);
        copy(ints, 5, ints, 5, 0);
        copy(ints, 6, ints, 0, 0);
        copy(ints, 1, ints, 1, Integer.MAX_VALUE);
        copy(ints, 0, ints, 0, -1);
        copy(ints, 0, new long[5], 0, 0);
        copy(ints, 0, strings, 0, 1);
        copy("text", 0, ints, 0, 0);
        copy(null, 0, ints, 0, 0);
        copy(new Object[] {"x", null, 3, "y"}, 0, strings, 0, 4);
        System.out.println(Arrays.toString(strings.clone()) + Arrays.toString(ints.clone()));

        Object[] values = {null, "s", new D1(), new D8(), new D10(), new int[0], new int[0][], new D10[0],
            new Middle[0], new Top[0][], new Object[0]};
        for (Object v : values) {
            System.out.println(Arrays.asList(v instanceof Top, v instanceof D2, v instanceof D9, v instanceof Cloneable,
                v instanceof Serializable, v instanceof int[], v instanceof Object[], v instanceof Top[],
                v instanceof D9[], v instanceof Cloneable[], v instanceof Object[][]));
            Probe.show("cast", () -> (Top[]) v == v);
            Probe.attempt("store", () -> ((Object[]) new Middle[1])[0] = v);
        }
    }
}
