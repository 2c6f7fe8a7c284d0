import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Calls caller-sensitive methods by every indirect route. None may pass for the class library, since
 * that would open Unsafe to a guest. The refusals are compared with HotSpot's, in a host too.
 */
// stress-interval: 50000
public class CallerSensitivity {
    public interface Route { Object call(Method method, Object receiver, Object[] arguments) throws Throwable; }

    static Map<String, Route> routes() throws Exception {
        Method invoke = Method.class.getMethod("invoke", Object.class, Object[].class);
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle handle = lookup.unreflect(invoke).asFixedArity();
        Map<String, Route> routes = new LinkedHashMap<>();
        routes.put("reflection", (method, receiver, arguments) -> method.invoke(receiver, arguments));
        routes.put("method reference", Method::invoke);
        routes.put("nested reflection", (method, receiver, arguments) -> invoke.invoke(method, receiver, arguments));
        routes.put("handle", (method, receiver, arguments) -> handle.invoke(method, receiver, arguments));
        routes.put("handle from the library", (method, receiver, arguments) -> handle.invokeWithArguments(method, receiver, arguments));
        routes.put("handle as an interface", MethodHandleProxies.asInterfaceInstance(Route.class, handle));
        routes.put("dynamic constant", (method, receiver, arguments) ->
                ConstantBootstraps.invoke(lookup, "_", Object.class, handle, method, receiver, arguments));
        routes.put("public lookup", (method, receiver, arguments) ->
                MethodHandles.publicLookup().unreflect(invoke).invoke(method, receiver, arguments));
        return routes;
    }

    static String outcome(Probe.Question question) {
        try {
            return String.valueOf(question.ask());
        } catch (Throwable thrown) {
            while (thrown.getCause() != null) thrown = thrown.getCause();
            return thrown.getClass().getSimpleName();
        }
    }

    public static void main(String[] ignored) throws Exception {
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        Method open = Field.class.getMethod("setAccessible", boolean.class);
        Method read = Field.class.getMethod("get", Object.class);
        Method lookup = MethodHandles.class.getMethod("lookup");
        for (Map.Entry<String, Route> entry : routes().entrySet()) {
            Route route = entry.getValue();
            System.out.println(entry.getKey()
                    + ": " + outcome(() -> route.call(open, instance, new Object[] {true}))
                    + ", " + outcome(() -> route.call(read, instance, new Object[] {null}))
                    + ", " + outcome(() -> route.call(unsafe.getMethod("getUnsafe"), null, null))
                    + ", " + outcome(() -> ((MethodHandles.Lookup) route.call(lookup, null, null)).lookupClass().getModule().isNamed()));
        }

        // Nor may a guest get a class of its own into the library, or reach the accessors of reflection.
        MethodHandles.Lookup own = MethodHandles.lookup();
        Object libraryProxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        for (Class<?> type : new Class<?>[] {Object.class, unsafe, libraryProxy.getClass()}) {
            System.out.println(outcome(() -> MethodHandles.privateLookupIn(type, own)) + ", "
                    + outcome(() -> own.in(type).defineClass(new byte[0])) + ", "
                    + outcome(() -> own.in(type).defineHiddenClass(new byte[0], true)));
        }
        Class<?> access = Class.forName("jdk.internal.access.JavaLangAccess");
        InvocationHandler handler = (proxy, method, arguments) -> null;
        System.out.println(outcome(() -> MethodHandles.privateLookupIn(
                Proxy.newProxyInstance(null, new Class<?>[] {access}, handler).getClass(), own)));
        System.out.println(outcome(() -> Method.class.getDeclaredField("methodAccessor")));
        System.out.println(outcome(() -> Class.forName("jdk.internal.reflect.ReflectionFactory").getMethod("getReflectionFactory").invoke(null)));
        System.out.println(outcome(() -> Class.forName("java.lang.LiveStackFrame").getMethod("getStackWalker").invoke(null)));
        System.out.println(outcome(() -> own.findStatic(MethodHandle.class, "linkToStatic", MethodType.methodType(void.class, Object.class)))
                .toString().startsWith("IllegalAccess"));
    }
}
