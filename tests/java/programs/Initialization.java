/** When classes and interfaces are initialised, in what order, and what a failure leaves behind. */
public class Initialization {
    static int note(String name) {
        System.out.println("  init " + name);
        return name.length();
    }

    interface Bare { int X = note("Bare"); }
    interface Root { int X = note("Root"); default void root() {} }
    interface Between extends Root { int Y = note("Between"); }
    interface Leaf extends Between { int Z = note("Leaf"); default void leaf() {} }
    interface Other { int W = note("Other"); private void other() {} }
    static class Parent implements Bare { static { note("Parent"); } }
    static class Child extends Parent implements Leaf, Other { static { note("Child"); } }

    interface Upper { int U = note("Upper"); default void upper() {} }
    interface Lower extends Upper { int L = note("Lower"); static void call() {} }

    static class Owner { static int field = note("Owner"); static void method() {} }
    static class Heir extends Owner { static final String CONSTANT = "constant"; static { note("Heir"); } }

    static class Ping { static int value = 1; static { value += Pong.value; } }
    static class Pong { static int value = 10 + Ping.value; }
    static class Early {
        static final Early INSTANCE = new Early();
        static int later = 5;
        final int seen = later;
    }

    static class Broken {
        static int value = note("Broken");
        static { if (value > 0) throw new IllegalStateException("broken"); }
        static int get() { return value; }
    }
    static class BrokenHeir extends Broken { static { note("BrokenHeir"); } }
    static class Fatal { static { if (note("Fatal") > 0) throw new AssertionError("not wrapped"); } }

    /** Its methods run hot while it is being initialised, and must still fail afterwards. */
    static class HotThenBroken {
        static int value;
        static {
            for (int i = 0; i < 20_000; i++) touch();
            if (note("HotThenBroken " + value) > 0) throw new IllegalStateException();
        }
        static int next() { return ++value; }
    }

    static int touch() { return HotThenBroken.next() + HotThenBroken.value; }

    static class Rare { static { note("Rare"); } static int one() { return 1; } }
    static class Target { static int field = note("Target"); static void take(int value) {} }
    static class Created { static { note("Created"); } Created(int value) {} }

    public static void main(String[] args) {
        Probe.show("array", () -> new Child[1][1].length);
        Probe.show("literal", () -> Child.class.getName() + (args instanceof Object[] && (Object) args instanceof Child));
        Probe.attempt("loaded only", () -> Class.forName("Initialization$Child", false, Child.class.getClassLoader()));
        Probe.attempt("new", Child::new);
        Probe.show("interface field", () -> Child.Y);
        Probe.attempt("interface method", () -> Lower.call());
        Probe.show("constant", () -> Heir.CONSTANT);
        Probe.show("inherited field", () -> Heir.field);
        Probe.attempt("inherited method", () -> Heir.method());
        Probe.attempt("forName", () -> Class.forName("Initialization$Heir"));
        Probe.show("cycle", () -> Ping.value + " " + Pong.value);
        Probe.show("early", () -> Early.INSTANCE.seen + " " + new Early().seen);
        Probe.attempt("arguments first", () -> Target.take(note("argument")));
        Probe.attempt("class first", () -> new Created(note("argument")));

        System.out.println(Probe.thrownBy(() -> Broken.get()).getCause());
        System.out.println(Probe.thrownBy(() -> Broken.get()));
        Probe.show("again", () -> Broken.value = 1);
        for (int i = 0; i < 2; i++) {
            Probe.attempt("heir", () -> new BrokenHeir());
            Probe.attempt("error", () -> new Fatal());
            Probe.show("hot", () -> touch());
        }
        int sum = 0;
        for (int i = 0; i < 20_000; i++) {
            if (i == 19_998) System.out.println("about to use Rare");
            sum += i < 19_998 ? 0 : Rare.one();
        }
        System.out.println(sum);
    }
}
