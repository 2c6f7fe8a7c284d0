// run: Lambdas
// run: -XX:-IndyShortCuts Lambdas
import java.io.Serializable;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Every kind of lambda and method reference, with the conversions that linking adds. */
public class Lambdas {
    interface Marker {}
    interface General { Object get(); }
    interface Specific { String get(); }
    interface Both extends General, Specific {}
    interface Widening { double apply(byte b, char c, int i, long l, float f); }

    static class Base { protected String who() { return "base"; } }

    static class Derived extends Base {
        private int count;
        @Override protected String who() { return "derived"; }
        private int next() { return ++count; }
        List<Supplier<Object>> references() { return List.of(this::who, super::who, this::next, () -> count += 10); }
    }

    static double sum(int b, long c, float i, double l, double f) { return b + c + i + l + f; }
    static long square(long value) { return value * value; }
    static int count(Object... values) { return values.length; }
    static Runnable stateless() { return () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        boolean z = true; byte b = -1; char c = 'c'; short s = -2; int i = 3; long l = 1L << 40; float f = 0.5f;
        double d = -0.25;
        Function<String, Supplier<String>> curried = text -> () -> text + z + b + c + s + i + l + f + d;
        System.out.println(curried.apply("captured ").get());
        for (Supplier<Object> reference : new Derived().references()) System.out.println(reference.get());

        Function<Integer, Long> unboxWidenBox = Lambdas::square;
        ToDoubleFunction<String> widenResult = String::length;
        IntFunction<Object> boxArgument = Objects::requireNonNull;
        ToLongFunction<Character> fromChar = Lambdas::square;
        Supplier<Integer> generic = () -> 4;
        LongSupplier unboxGeneric = generic::get;
        LongConsumer dropsResult = Lambdas::square;
        Widening widening = Lambdas::sum;
        dropsResult.accept(1);
        System.out.println(List.of(unboxWidenBox.apply(1 << 20), widenResult.applyAsDouble("abc"), boxArgument.apply(7),
            fromChar.applyAsLong('a'), unboxGeneric.getAsLong(), widening.apply(b, c, i, l, f)));
        Probe.show("null to unbox", () -> unboxWidenBox.apply(null));
        Probe.show("wrong type", () -> ((Function) unboxWidenBox).apply("text"));
        Probe.show("null receiver", () -> widenResult.applyAsDouble(null));
        Probe.show("null bound", () -> (Supplier<String>) ((Object) null)::toString);

        Function<String, StringBuilder> constructor = StringBuilder::new;
        IntFunction<long[][]> arrays = long[][]::new;
        BiFunction<String, String, Integer> varargs = Lambdas::count;
        Function<List<?>, Integer> viaInterface = List::size;
        Function<List<?>, String> objectMethod = List::toString;
        Supplier<List<String>> staticOfInterface = List::of;
        System.out.println(List.of(constructor.apply("abc").reverse(), arrays.apply(2).length, varargs.apply("a", "b"),
            viaInterface.apply(List.of(1)), objectMethod.apply(staticOfInterface.get())));

        Both both = () -> "bridged";
        Object marked = (Runnable & Marker & Serializable) () -> {};
        System.out.println(((General) both).get() + " " + ((Specific) both).get());
        System.out.println((marked instanceof Marker) + " " + (marked instanceof Serializable));
        Class<?> type = stateless().getClass();
        System.out.println(List.of(stateless() == stateless(), stateless() instanceof Serializable, type.isHidden(),
            type.isSynthetic(), type.getNestHost(), type.getName().startsWith("Lambdas$$Lambda")));

        System.out.println(Stream.of("pear", "fig", "plum", "apple", "fig").distinct()
            .sorted(Comparator.comparing(String::length).reversed().thenComparing(Function.identity()))
            .collect(Collectors.groupingBy(word -> word.charAt(0), TreeMap::new, Collectors.joining("+"))).toString());
        System.out.println(LongStream.rangeClosed(1, 10_000).parallel().map(Lambdas::square).sum());
    }
}
