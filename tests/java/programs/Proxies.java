import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** The classes of java.lang.reflect.Proxy: their methods, what these pass on, and what they let through. */
// run: Proxies
// run: -XX:-IndyShortCuts Proxies
// stress-interval: 20000
public class Proxies {
    public interface Values {
        String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, int[][] a, String... rest);
        long wide();
        char narrow();
        void nothing();
        default String inherited(int number) { return "default " + number; }
        static void unproxied() {}
        @Override boolean equals(Object other);
    }

    interface Wide { Object get() throws IOException, InterruptedException; }
    interface Narrow { String get() throws FileNotFoundException; }
    interface Overlapping { Object get() throws FileNotFoundException, Odd; }
    interface Overriding extends Wide { @Override Object get(); }
    interface Clashing { Integer get(); }
    interface Primitive { int get(); }
    interface Anything { Object get() throws Throwable; }

    static class Odd extends Exception {}

    static Object proxy(InvocationHandler handler, Class<?>... interfaces) {
        return Proxy.newProxyInstance(Proxies.class.getClassLoader(), interfaces, handler);
    }

    static void describe(Class<?>... interfaces) {
        Probe.show(Arrays.toString(interfaces), () -> Arrays.stream(proxy((p, m, a) -> null, interfaces).getClass().getDeclaredMethods())
                .map(method -> method.getModifiers() + " " + method.getReturnType() + " " + method.getName() + method.getParameterCount()
                        + Arrays.stream(method.getExceptionTypes()).map(Class::getName).sorted().toList())
                .sorted().toList());
    }

    static void exceptions(Class<?>... interfaces) throws Exception {
        for (Throwable thrown : List.of(new IOException(), new FileNotFoundException(), new Odd(), new Throwable(),
                new IllegalStateException(), new LinkageError())) {
            Object proxy = proxy((p, method, a) -> { throw thrown; }, interfaces);
            Throwable seen = Probe.thrownBy(() -> interfaces[0].getMethod("get").invoke(proxy)).getCause();
            System.out.print(seen == thrown ? "passed " : seen.getCause() == thrown ? "wrapped " : seen + " ");
        }
        System.out.println();
    }

    public static void main(String[] arguments) throws Exception {
        Class<?>[][] combinations = {{Wide.class}, {Wide.class, Narrow.class}, {Wide.class, Overlapping.class},
                {Overriding.class}, {Overlapping.class}, {Anything.class}, {Anything.class, Supplier.class}};
        for (Class<?>[] interfaces : combinations) {
            describe(interfaces);
            exceptions(interfaces);
        }
        describe();
        describe(Values.class, Callable.class);
        describe(List.class, java.util.Deque.class);
        describe(Narrow.class, Clashing.class);
        describe(Wide.class, Primitive.class);

        Object[] answer = {null};
        Values values = (Values) proxy((proxy, method, given) -> {
            System.out.println(method + " " + (method.getName().equals("equals") ? "" : Arrays.deepToString(given)));
            return method.isDefault() ? InvocationHandler.invokeDefault(proxy, method, given) : answer[0];
        }, Values.class);
        Probe.show("all", () -> values.all(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, 0.5f, 0.25, new int[1][1], "a", "b"));
        Probe.show("default", () -> values.inherited(4));
        for (Object result : new Object[] {null, 5L, 'x', 6, true}) {
            answer[0] = result;
            Probe.show("wide", values::wide);
            Probe.show("narrow", values::narrow);
            Probe.attempt("nothing", values::nothing);
            Probe.show("hashCode", values::hashCode);
            Probe.show("equals", () -> values.equals(null));
            Probe.show("toString", values::toString);
        }

        Method lookup = values.getClass().getDeclaredMethod("proxyClassLookup", MethodHandles.Lookup.class);
        System.out.println("its lookup is open: " + lookup.trySetAccessible());
        lookup = proxy((p, m, a) -> null, Wide.class).getClass().getDeclaredMethod("proxyClassLookup", MethodHandles.Lookup.class);
        lookup.setAccessible(true);
        for (MethodHandles.Lookup shown : List.of(MethodHandles.lookup(), MethodHandles.lookup().in(Proxy.class))) {
            try {
                System.out.println(lookup.invoke(null, shown));
            } catch (InvocationTargetException wrapper) {
                System.out.println(wrapper.getCause());
            }
        }
    }
}
