import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** A generated class that does not verify is silently replaced by the library's, so this tells which was used. */
public class ShortCuts {
    static void show(String name, Object lambda) {
        boolean generated = Arrays.stream(lambda.getClass().getDeclaredMethods()).anyMatch(method -> method.getName().equals("get$Lambda"));
        System.out.println(name + (generated ? " ok" : " refused"));
    }

    static class Witness {
        @Override public boolean equals(Object other) { return report("equals"); }
        @Override public int hashCode() { return report("hashCode") ? 1 : 0; }
        @Override public String toString() { return "" + report("toString"); }

        static boolean report(String name) {
            boolean generated = StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES)
                    .walk(frames -> frames.anyMatch(frame -> frame.getClassName().contains("$$Record")));
            System.out.println(name + (generated ? " ok" : " refused"));
            return true;
        }
    }

    record Parts(Witness witness, long wide, float real, boolean flag, int[] array) {}

    public static class Hidden implements Supplier<Object> {
        @Override public Object get() { return (Supplier<Object>) Hidden::new; }
    }

    public static void main(String[] args) throws Throwable {
        long wide = args.length;
        show("capturing", (Supplier<String>) () -> wide + args[0]);
        show("constructor", (Function<String, CharSequence>) StringBuilder::new);
        show("boxing", (LongFunction<Number>) Math::abs);
        show("unboxing", (ToDoubleFunction<List<Integer>>) List::size);
        show("serializable", (Supplier<Long> & Serializable) () -> wide);
        byte[] file = ShortCuts.class.getResourceAsStream("ShortCuts$Hidden.class").readAllBytes();
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(file, true).lookupClass();
        show("hidden", ((Supplier<?>) hidden.getConstructor().newInstance()).get());

        Parts parts = new Parts(new Witness(), 1, 2, true, null);
        parts.equals(new Parts(new Witness(), 1, 2, true, null));
        parts.hashCode();
        parts.toString();
    }
}
