import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Reads, writes and calls members of every type through reflection, with right and wrong arguments. */
// stress-interval: 50000
public class ReflectiveAccess {
    static final Object[] VALUES = {null, true, (byte) -1, 'c', (short) -2, 3, 1L << 40, 0.5f, 0.25, "text"};

    static class Fields {
        boolean z; byte b; char c; volatile short s; int i; volatile long j; float f; double d; CharSequence text;
        static boolean sz; static byte sb; static long sj; static volatile double sd; static Number number;
        final int fixed = Integer.parseInt("1");
        static final Object CONSTANT = "constant";
    }

    interface Face { default Object inFace(long j) { return j; } }

    static class Calls implements Face {
        final String made;

        Calls(byte b) { made = "byte " + b; }
        Calls(int i, long j, float f, double d) { made = i + " " + j + " " + f + " " + d; }
        private Calls(CharSequence text, Object any) { made = text.toString(); }

        static boolean not(boolean z) { return !z; }
        static void nothing() {}
        private char next(char c) { return (char) (c + 1); }
        final short negate(short s) { return (short) -s; }
        float sum(float a, long b, int c) { return a + b + c; }
        Object cast(Object any) { return (String) any; }
        static double many(double a, Object b, long c, Comparable<?> d, int e) { return a + c + e; }
        @Override public String toString() { return made; }
    }

    static class Derived extends Calls {
        Derived() { super((byte) 0); }
        @Override float sum(float a, long b, int c) { return -1; }
        @Override public Object inFace(long j) { return "overridden"; }
    }

    static final CountDownLatch SHARED = new CountDownLatch(1);
    static volatile List<Probe.Question> early;

    /** Makes accessors for itself, which must hold other threads back until it is initialised. */
    static class Slow {
        static int value;

        static int read() { return value; }

        static {
            try {
                Field field = Slow.class.getDeclaredField("value");
                Method method = Slow.class.getDeclaredMethod("read");
                field.set(null, 1);
                System.out.println("while initialising: " + field.get(null) + " " + method.invoke(null));
                early = List.of(() -> field.get(null), () -> method.invoke(null));
                SHARED.countDown();
                Thread.sleep(100);
                value = 2;
            } catch (Exception thrown) {
                throw new AssertionError(thrown);
            }
        }
    }

    // A NullPointerException's message depends on the VM's own frames.
    static String outcome(Probe.Question question) {
        try {
            return String.valueOf(question.ask());
        } catch (InvocationTargetException wrapper) {
            return "wrapped " + wrapper.getCause().getClass().getSimpleName();
        } catch (NullPointerException thrown) {
            return "null pointer";
        } catch (Throwable thrown) {
            // Which of several null arguments is reported depends on how the handle was built.
            if (thrown.getCause() instanceof NullPointerException) return thrown.getClass().getSimpleName() + " for null";
            return thrown.getClass().getSimpleName() + " " + thrown.getMessage();
        }
    }

    static <T> List<T> sorted(T[] members) { return Arrays.stream(members).sorted(Comparator.comparing(T::toString)).toList(); }

    static void fields() {
        for (Field field : sorted(Fields.class.getDeclaredFields())) {
            for (Object holder : new Object[] {new Fields(), null, "another"}) {
                StringBuilder line = new StringBuilder(field.getName());
                for (Object value : holder instanceof Fields ? VALUES : new Object[] {3}) {
                    line.append(", ").append(outcome(() -> { field.set(holder, value); return field.get(holder); }));
                }
                System.out.println(line + ", " + outcome(() -> field.get(holder)) + ", " + outcome(() -> field.getLong(holder))
                        + ", " + outcome(() -> { field.setByte(holder, (byte) -7); return field.getDouble(holder); }));
                field.setAccessible(true);
            }
        }
    }

    static Object[] filled(int count, Object value) {
        Object[] arguments = new Object[count];
        Arrays.fill(arguments, value);
        return arguments;
    }

    static void calls() throws Exception {
        List<Method> methods = new java.util.ArrayList<>(sorted(Calls.class.getDeclaredMethods()));
        methods.add(Face.class.getMethod("inFace", long.class));
        for (Method method : methods) {
            int count = method.getParameterCount();
            StringBuilder line = new StringBuilder(method.getName());
            for (Object value : VALUES) line.append(", ").append(outcome(() -> method.invoke(new Calls((byte) 1), filled(count, value))));
            for (Object receiver : new Object[] {new Derived(), null, "another"}) {
                line.append(", ").append(outcome(() -> method.invoke(receiver, filled(count, (byte) 2))));
            }
            System.out.println(line + ", " + outcome(() -> method.invoke(new Derived(), filled(count + 1, 0))));
        }
        for (Constructor<?> constructor : sorted(Calls.class.getDeclaredConstructors())) {
            StringBuilder line = new StringBuilder("new");
            for (Object value : VALUES) line.append(", ").append(outcome(() -> constructor.newInstance(filled(constructor.getParameterCount(), value))));
            System.out.println(line + ", " + outcome(() -> constructor.newInstance((Object[]) null)));
        }
    }

    public static void main(String[] arguments) throws Exception {
        fields();
        calls();
        Thread initializer = Probe.start(Slow::read);
        SHARED.await();
        // 17 lets a thread read a static field of a class that another is initialising.
        int first = Runtime.version().feature() == 17 ? 1 : 0;
        Probe.inParallel(2 - first, id -> Probe.show("from another thread", early.get(first + id)));
        initializer.join();
    }
}
