/** Virtual and interface calls, and the choice among default methods, at cold and hot sites. */
public class Dispatch {
    public interface Top { default String name() { return "Top"; } }
    public interface Left extends Top { default String name() { return "Left<" + Top.super.name(); } }
    public interface Right extends Top {}
    public interface Rival { default String name() { return "Rival"; } }
    public interface Withdrawn extends Top { String name(); }
    interface Helped extends Top {
        private String secret() { return "secret"; }
        static String shared() { return "shared"; }
        default String name() { return secret() + shared(); }
    }

    static class Plain implements Right {}
    static class Diamond implements Right, Left {}
    static class Late extends Plain implements Left {}
    static class Redundant extends Diamond implements Top {}
    static class Unrelated { public String name() { return "class wins"; } }
    static class Inherits extends Unrelated implements Left {}
    static class Chooses implements Left, Rival {
        public String name() { return Rival.super.name() + Left.super.name(); }
    }
    static class ViaSuper extends Diamond { public String name() { return "super " + super.name(); } }
    abstract static class Miranda implements Withdrawn { String call() { return name(); } }
    static class Concrete extends Miranda { public String name() { return "Concrete"; } }

    static class Base {
        int value() { return 1; }
        private int hidden() { return 10; }
        Object covariant() { return "Base"; }
    }
    /** This class is not loaded until the calls of Base.value are hot. */
    static class Overrider extends Base {
        int value() { return 2; }
        int hidden() { return 20; }
        String covariant() { return "Overrider"; }
    }

    static int use(Base base) { return base.value() + base.hidden(); }

    static Object make(String name) throws ReflectiveOperationException {
        return Class.forName(name).getDeclaredConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        Top[] tops = {new Plain(), new Diamond(), new Late(), new Redundant(), new Inherits(), new Chooses(),
            new ViaSuper(), new Concrete(), new Helped() {}, (Withdrawn) () -> "lambda"};
        for (Top top : tops) System.out.println(top.name() + " " + top.equals(top));
        System.out.println(new Concrete().call() + new Late().name());
        for (int kinds = 1; kinds <= tops.length; kinds++) {
            long sum = 0;
            for (int i = 0; i < 3000; i++) sum += tops[i % kinds].name().length();
            System.out.println(sum);
        }

        Base base = new Base();
        long sum = 0;
        for (int i = 0; i < 40_000; i++) {
            if (i == 30_000) base = (Base) make("Dispatch$Overrider");
            sum += use(base) + base.value();
        }
        System.out.println(sum + " " + base.covariant());
        Probe.show("null receiver", () -> use(null));

        // javac would refuse these classes, so they are written in Jasmin.
        // For the conflict, HotSpot throws a subclass of the error that the specification names.
        Top conflicted = (Top) make("TwoDefaults");
        System.out.println(Probe.thrownBy(conflicted::name) instanceof IncompatibleClassChangeError);
        for (String name : new String[] {"NoImplementation", "HiddenImplementation"}) {
            Top top = (Top) make(name);
            for (int i = 0; i < 2; i++) Probe.show(name, top::name);
        }
    }
}
