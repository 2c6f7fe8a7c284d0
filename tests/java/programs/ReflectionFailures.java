import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Which fault reflection reports when a call has several, for every combination of a few arguments. */
// stress-interval: 20000
public class ReflectionFailures {
    static int field;

    static String outcome(Probe.Question question) {
        try {
            Object answer = question.ask();
            return answer == null ? "null" : answer.getClass().getName();
        } catch (InvocationTargetException wrapper) {
            return "wrapped " + wrapper.getCause();
        } catch (Throwable thrown) {
            return thrown.toString();
        }
    }

    static List<Method> publicMethods(Class<?> type) {
        List<Method> methods = new ArrayList<>(List.of(type.getDeclaredMethods()));
        methods.removeIf(method -> !Modifier.isPublic(method.getModifiers()));
        methods.sort(Comparator.comparing(Method::toString));
        return methods;
    }

    static void elements() {
        Object[] arrays = {null, "no array", new Object[1], new String[1], new boolean[1], new byte[1], new int[1], new double[1]};
        for (Method method : publicMethods(Array.class)) {
            if (method.getParameterCount() < 2 || method.getName().equals("newInstance")) continue;
            Class<?> last = method.getParameterTypes()[method.getParameterCount() - 1];
            Object[] values = last == Object.class ? new Object[] {null, "text", 1, 1.0, true}
                    : new Object[] {Array.get(Array.newInstance(last, 1), 0)};
            for (int a = 0; a < arrays.length; a++) {
                for (int index : new int[] {0, 1}) {
                    for (Object value : values) {
                        Object[] arguments = Arrays.copyOf(new Object[] {arrays[a], index, value}, method.getParameterCount());
                        System.out.println(method.getName() + " " + a + " " + index + " " + value + ": "
                                + outcome(() -> method.invoke(null, arguments)));
                    }
                }
            }
        }
    }

    static void newArrays() {
        Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
        Class<?>[] types = {null, void.class, int.class, String.class, deepest.getComponentType(), deepest};
        int[][] shapes = {null, {}, {-1}, {1}, {0, -2}, {1, 1}, new int[256]};
        for (int t = 0; t < types.length; t++) {
            Class<?> type = types[t];
            for (int length : new int[] {-1, 0}) {
                System.out.println("new " + t + " " + length + ": " + outcome(() -> Array.newInstance(type, length)));
            }
            for (int[] shape : shapes) {
                System.out.println("new " + t + " " + Arrays.hashCode(shape) + ": " + outcome(() -> Array.newInstance(type, shape)));
            }
        }
    }

    static void polymorphicMethods() throws Exception {
        MethodHandle handle = MethodHandles.constant(int.class, 1);
        VarHandle variable = MethodHandles.lookup().findStaticVarHandle(ReflectionFailures.class, "field", int.class);
        for (Class<?> type : List.of(MethodHandle.class, VarHandle.class)) {
            Object receiver = type == MethodHandle.class ? handle : variable;
            for (Method method : publicMethods(type)) {
                if (!Modifier.isNative(method.getModifiers())) continue;
                System.out.println(method.getName() + ": " + outcome(() -> method.invoke(receiver, (Object) new Object[0])));
                System.out.println("  unreflected: "
                        + outcome(() -> MethodHandles.lookup().unreflect(method).invoke(receiver, new Object[0])));
            }
        }
    }

    abstract static class Abstract {
        Abstract(int unused) {}

        static void take(long number, String text) {}

        void run() {}
    }

    static void calls() throws Exception {
        Object[][] argumentLists = {null, {}, {1}, {null}, {1, "a"}, {1.0, "a"}, {null, "a"}, {1, 1}, {"a", "a"}, {'c', null}, {true, 1}};
        Method take = Abstract.class.getDeclaredMethod("take", long.class, String.class);
        Method run = Abstract.class.getDeclaredMethod("run");
        for (Object[] arguments : argumentLists) {
            System.out.println(Arrays.toString(arguments) + ": " + List.of(
                    outcome(() -> take.invoke(null, arguments)),
                    outcome(() -> run.invoke("another class", arguments)),
                    outcome(() -> Abstract.class.getDeclaredConstructor(int.class).newInstance(arguments)),
                    outcome(() -> StringBuilder.class.getConstructor(int.class).newInstance(arguments))));
        }
    }

    public static void main(String[] args) throws Exception {
        elements();
        newArrays();
        polymorphicMethods();
        calls();
    }
}
