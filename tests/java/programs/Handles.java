// run: Handles
// run: -esa Handles
// run: -Xverify:all -Xshare:off Handles
// stress-interval: 20000
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.*;

/** Method handles: finding them, every kind of call, the combinators and call sites. */
public class Handles {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    interface Shape {
        int sides();
        default String describe() { return sides() + " sides" + suffix(); }
        private String suffix() { return "!"; }
        static String kind() { return "shape"; }
    }

    abstract static class Polygon implements Shape {
        static long count = 7;
        protected final String name;
        double scale = 1.5;
        Polygon(String name) { this.name = name; }
        @Override public String toString() { return "polygon " + name; }
    }

    static class Square extends Polygon {
        Square() { super("square"); }
        public int sides() { return 4; }
        @Override public String toString() { return "a square"; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }

    static class Lazy {
        static { System.out.println("Lazy initialised"); }
        static int value() { return 3; }
    }

    static double mix(byte b, char c, int i, long l, float f, double d, String s) {
        return b + c + i + l + f + d + s.length();
    }
    static int add(int a, int b) { return a + b; }
    static boolean isEven(int value) { return value % 2 == 0; }
    static int fail(int value) { throw new IllegalStateException("failed " + value); }

    static MethodHandle own(String name, Class<?> result, Class<?>... parameters) throws Exception {
        return LOOKUP.findStatic(Handles.class, name, methodType(result, parameters));
    }

    static void explain(String label, Probe.Action action) {
        Throwable thrown = Probe.thrownBy(action);
        System.out.println(label + ": " + thrown.getClass().getName() + ": " + thrown.getMessage());
    }

    static void calls() throws Throwable {
        Square square = new Square();
        for (Class<?> named : List.of(Shape.class, Polygon.class, Square.class)) {
            for (Method method : List.of(Shape.class.getMethod("sides"),
                    Shape.class.getMethod("describe"), Object.class.getMethod("toString"))) {
                MethodHandle handle =
                        LOOKUP.findVirtual(named, method.getName(), methodType(method.getReturnType()));
                System.out.println(LOOKUP.revealDirect(handle) + " = " + handle.invoke(square)
                        + ", " + LOOKUP.unreflect(method).invoke(square));
            }
        }
        MethodType text = methodType(String.class);
        System.out.println(LOOKUP.findVirtual(Shape.class, "suffix", text).invoke(square));
        System.out.println((String) LOOKUP.findStatic(Shape.class, "kind", text).invokeExact());
        System.out.println(Square.lookup().findSpecial(Polygon.class, "toString", text, Square.class)
                .invoke(square));
        System.out.println(LOOKUP.findConstructor(Square.class, methodType(void.class)).invoke());
        System.out.println(LOOKUP.unreflectConstructor(Square.class.getDeclaredConstructor()).invoke());
        System.out.println((double) own("mix", double.class, byte.class, char.class, int.class,
                long.class, float.class, double.class, String.class)
                .invokeExact((byte) -1, 'a', 3, 1L << 40, 0.5f, 0.25, "four"));
        System.out.println(((int[]) MethodHandles.publicLookup()
                .findVirtual(int[].class, "clone", methodType(Object.class))
                .invoke(new int[3])).length);
        System.out.println(LOOKUP.findStatic(String.class, "format",
                methodType(String.class, String.class, Object[].class)).invoke("%s-%s", 1, 'x'));
        System.out.println(LOOKUP.findStatic(Class.class, "forName",
                methodType(Class.class, String.class)).invoke("Handles$Square"));

        MethodHandle lazy = LOOKUP.findStatic(Lazy.class, "value", methodType(int.class));
        System.out.println("found Lazy.value");
        System.out.println((int) lazy.invokeExact());

        LOOKUP.findSetter(Square.class, "scale", double.class).invoke(square, 2);
        LOOKUP.findStaticSetter(Square.class, "count", long.class).invokeExact(9L);
        System.out.println(LOOKUP.unreflectGetter(Polygon.class.getDeclaredField("scale")).invoke(square)
                + " " + LOOKUP.findStaticGetter(Polygon.class, "count", long.class).invoke());
    }

    static void failures() throws Throwable {
        MethodType number = methodType(int.class);
        MethodHandle sides = LOOKUP.findVirtual(Shape.class, "sides", number);
        explain("missing", () -> LOOKUP.findVirtual(Square.class, "corners", number));
        explain("not static", () -> LOOKUP.findStatic(Square.class, "sides", number));
        explain("static", () -> LOOKUP.findVirtual(Lazy.class, "value", number));
        explain("no field", () -> LOOKUP.findGetter(Square.class, "scale", int.class));
        explain("no constructor", () -> LOOKUP.findConstructor(Square.class, methodType(void.class, String.class)));
        explain("inexact", () -> sides.invokeExact(new Square()));
        Probe.attempt("private", () -> LOOKUP.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        Probe.attempt("final", () -> LOOKUP.findSetter(Polygon.class, "name", String.class));
        Probe.attempt("injected", () -> LOOKUP.findGetter(Class.class, "vmClass", int.class));
        Probe.attempt("abstract", () -> LOOKUP.findConstructor(Polygon.class, methodType(void.class, String.class)).invoke(""));
        Probe.attempt("null receiver", () -> sides.invoke(null));
        Probe.attempt("null handle", () -> ((MethodHandle) null).invoke());
        Probe.attempt("wrong receiver", () -> sides.invoke("text"));
        Probe.attempt("not an implementer", () -> MethodHandles.explicitCastArguments(
                sides, methodType(int.class, Object.class)).invoke("text"));
        Probe.attempt("invokeBasic", () -> LOOKUP.findVirtual(MethodHandle.class, "invokeBasic", number));
        Probe.attempt("reflected", () -> MethodHandle.class.getMethod("invoke", Object[].class)
                .invoke(sides, (Object) new Object[1]));
        System.out.println(Probe.trace(Probe.thrownBy(() -> own("fail", int.class, int.class).invoke(1))));
    }

    static void combinators() throws Throwable {
        MethodHandle add = own("add", int.class, int.class, int.class);
        MethodHandle next = MethodHandles.insertArguments(add, 1, 1);
        MethodHandle twice = MethodHandles.permuteArguments(add, next.type(), 0, 0);
        MethodHandle recover = MethodHandles.dropArguments(twice, 0, IllegalStateException.class);
        List<MethodHandle> handles = List.of(
                MethodHandles.guardWithTest(own("isEven", boolean.class, int.class), twice, next),
                MethodHandles.catchException(own("fail", int.class, int.class), IllegalStateException.class, recover),
                MethodHandles.tryFinally(next, MethodHandles.dropArguments(add, 0, Throwable.class)),
                MethodHandles.foldArguments(add, twice),
                MethodHandles.filterReturnValue(next, twice),
                MethodHandles.countedLoop(MethodHandles.identity(int.class), null,
                        MethodHandles.dropArguments(add, 2, int.class)),
                MethodHandles.tableSwitch(next, twice, MethodHandles.identity(int.class)),
                MethodHandles.arrayElementGetter(int[].class).bindTo(new int[] {5, 4, 3, 2, 1}),
                MethodHandles.exactInvoker(next.type()).bindTo(next),
                MethodHandles.invoker(methodType(Object.class, Object.class)).bindTo(twice).asType(next.type()));
        // Enough calls for the library to compile and to customise each form.
        for (MethodHandle handle : handles) {
            int sum = 0;
            for (int i = 0; i < 300; i++) sum += (int) handle.invokeExact(i % 5);
            System.out.println(sum);
        }
        System.out.println(add.invokeWithArguments(List.of((byte) 1, 'b')));
        System.out.println(add.asSpreader(int[].class, 2).invoke(new int[] {3, 4}));
        System.out.println(MethodHandleProxies.asInterfaceInstance(IntUnaryOperator.class, twice).applyAsInt(21));
    }

    static void sites() throws Throwable {
        MutableCallSite site = new MutableCallSite(methodType(int.class));
        MethodHandle invoker = site.dynamicInvoker();
        Probe.attempt("no target", () -> invoker.invoke());
        site.setTarget(MethodHandles.constant(int.class, 1));
        System.out.println(invoker.invoke());
        SwitchPoint point = new SwitchPoint();
        MethodHandle guarded = point.guardWithTest(invoker, MethodHandles.constant(int.class, 2));
        System.out.println(guarded.invoke());
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        System.out.println(guarded.invoke());
        CallSite changing = new VolatileCallSite(invoker);
        changing.setTarget(guarded);
        System.out.println(changing.dynamicInvoker().invoke());
    }

    public static void main(String[] args) throws Throwable {
        calls();
        failures();
        combinators();
        sites();
    }
}
