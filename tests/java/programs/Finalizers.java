import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** An object is finalized if, and only if, Object's constructor has run for it. */
@SuppressWarnings({"deprecation", "serial"})
public class Finalizers {
    static final Map<String, Integer> FINALIZED = new TreeMap<>();

    static synchronized void note(String what) { FINALIZED.merge(what, 1, Integer::sum); }
    static synchronized int total() { return FINALIZED.values().stream().mapToInt(n -> n).sum(); }

    static int check(int stage, int failing) {
        if (stage == failing) throw new IllegalArgumentException("stage " + stage);
        return failing;
    }

    static class Root {
        int failing = -1;

        Root(int failing) { this(check(3, failing), true); }

        private Root(int failing, boolean checked) {
            this.failing = failing;
            check(4, failing);
        }
    }

    static class Plain extends Root {
        final String text;

        Plain(int failing) {
            super(check(2, failing));
            text = "stage " + check(5, failing);
        }
    }

    static class Mortal extends Plain implements Cloneable {
        Mortal(int failing) { super(check(1, failing)); }
        Object copy() throws CloneNotSupportedException { return clone(); }
        @Override protected void finalize() { note("failing at " + failing); }
    }

    static class Immortal extends Mortal {
        Immortal() { super(20); }
        @Override protected void finalize() {}
    }

    static class Stored implements Serializable {
        @Override protected void finalize() { note("stored"); }
    }

    static void makeGarbage() throws Throwable {
        // Often enough for the constructors to be inlined, and first without a finalizer.
        for (int i = 0; i < 5000; i++) new Plain(9);
        for (int i = 0; i < 2800; i++) {
            try {
                new Mortal(check(0, i % 7));
            } catch (IllegalArgumentException expected) {
                // Stages 0 to 3 come before Object's constructor.
            }
        }
        new Immortal();
        new Mortal(10).copy();
        Mortal.class.getDeclaredConstructor(int.class).newInstance(11);
        MethodHandles.lookup().findConstructor(Mortal.class, MethodType.methodType(void.class, int.class)).invoke(12);
        IntFunction<Mortal> make = Mortal::new;
        make.apply(13);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new Stored());
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] arguments) throws Throwable {
        makeGarbage();
        for (int more = 2; more > 0; more -= total() >= 3 * 400 + 7 ? 1 : 0) {
            System.gc();
            System.runFinalization();
        }
        synchronized (Finalizers.class) {
            System.out.println(FINALIZED);
        }
    }
}
