import java.io.Serializable;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** Classes, members, annotations, generics, arrays and proxies, as reflection shows them. */
public class Reflection {
    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark {
        int number() default -7;
        long wide() default 1L << 40;
        float ratio() default 0.5f;
        double[] points() default {1.5, -0.0};
        String text() default "é\0\ud83d\ude00";
        Class<?> type() default int[].class;
        Thread.State state() default Thread.State.NEW;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use { char value(); }

    sealed interface Shape permits Dot, Base { default String name() { return "shape"; } }

    record Dot(@Mark(number = 1) int x, List<@Use('r') String> tags) implements Shape {}

    @Mark(number = 2)
    static non-sealed class Base<T extends Comparable<T>> implements Shape, Serializable {
        protected static final long CONSTANT = 5;
        @Mark volatile Map<@Use('k') String, ? super T[]> table;
        private byte small;

        Base() {}
        private Base(int size) throws Exception { throw new Exception("size " + size); }

        @Deprecated <U> U pick(@Mark(number = 3) U first, T... rest) throws IllegalStateException { return first; }
        private String who() { return "base"; }
        String overridden() { return "base"; }
        static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, CharSequence o) {
            return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + o;
        }
    }

    protected static class Derived extends Base<String> {
        private String who() { return "derived"; }
        @Override String overridden() { return "derived"; }
    }

    static final Class<?>[] PRIMITIVES = {boolean.class, byte.class, char.class, short.class, int.class,
        long.class, float.class, double.class};
    static final Object[] VALUES = {true, (byte) -1, 'c', (short) -2, -3, -4L << 40, 5.5f, 6.5, "text", null};

    static void tell(String label, Probe.Question question) {
        Probe.show(label, () -> {
            try {
                return question.ask();
            } catch (Exception e) {
                return e + (e.getCause() == null ? "" : " from " + e.getCause());
            }
        });
    }

    static <T> List<String> sorted(T[] items) {
        return items == null ? null : Stream.of(items).map(String::valueOf).sorted().toList();
    }

    static void classes() {
        class Local {}
        for (Class<?> type : List.of(int.class, void.class, int[][].class, Derived[].class, Object.class, Mark.class,
                Shape.class, Dot.class, Base.class, Derived.class, Local.class, new Object() {}.getClass(),
                Thread.State.class, Map.Entry.class)) {
            System.out.println(Arrays.asList(type.getName(), type.getSimpleName(), type.getCanonicalName(),
                    type.getModifiers(), type.getGenericSuperclass(), sorted(type.getGenericInterfaces()),
                    type.getDeclaringClass(), type.getEnclosingClass(), type.getEnclosingMethod(), type.getNestHost(),
                    sorted(type.getPermittedSubclasses()), type.isRecord(), type.isInterface(), type.getModule().getName(),
                    type.getPackage(), type.getSigners(), type.getAnnotations().length, Object.class.isAssignableFrom(type),
                    Serializable.class.isAssignableFrom(type), type.isInstance(new Derived[0])));
        }
        System.out.println(sorted(Reflection.class.getDeclaredClasses()) + " " + sorted(Dot.class.getNestMembers()));
        for (String name : new String[] {"[[J", "[Ljava.lang.String;", "java/lang/String", "int", "[V", "", "[Lno.Such;", "no.Such"}) {
            tell("forName " + name, () -> Class.forName(name));
        }
        tell("assignable from null", () -> Probe.thrownBy(() -> Object.class.isAssignableFrom(null)).getClass());
    }

    static void members() throws Exception {
        for (Class<?> type : List.of(Base.class, int[].class, int.class)) {
            Stream.of(Stream.of(type.getDeclaredFields()).map(Field::toGenericString),
                      Stream.of(type.getDeclaredMethods()).map(Method::toGenericString),
                      Stream.of(type.getDeclaredConstructors()).map(Object::toString))
                    .flatMap(names -> names).sorted().forEach(System.out::println);
        }
        System.out.println(sorted(Dot.class.getMethods()) + " " + sorted(Class.class.getDeclaredFields()).size());
        Mark mark = Derived.class.getAnnotation(Mark.class);
        System.out.println(List.of(mark.number(), mark.wide(), mark.ratio(), Arrays.toString(mark.points()),
                mark.text().chars().sum(), mark.type(), mark.state(), mark.equals(Base.class.getAnnotation(Mark.class))));
        Method pick = Base.class.getDeclaredMethod("pick", Object.class, Comparable[].class);
        System.out.println(((Mark) pick.getParameterAnnotations()[0][0]).number() + " " + pick.isVarArgs()
                + " " + pick.isAnnotationPresent(Deprecated.class) + " " + sorted(pick.getParameters()));
        Field table = Base.class.getDeclaredField("table");
        System.out.println(((AnnotatedParameterizedType) table.getAnnotatedType()).getAnnotatedActualTypeArguments()[0]);
        for (RecordComponent part : Dot.class.getRecordComponents()) {
            System.out.println(part + " " + part.getAnnotatedType() + " " + part.getAnnotations().length + " " + part.getAccessor());
        }
        System.out.println(sorted(Dot.class.getDeclaredConstructors()[0].getParameters()));
        Field small = Base.class.getDeclaredField("small");
        Derived derived = new Derived();
        small.setByte(derived, (byte) -9);
        System.out.println(small.getDouble(derived) + " " + Base.class.getDeclaredField("CONSTANT").get(null));
        Field x = Dot.class.getDeclaredField("x");
        x.setAccessible(true);
        Probe.attempt("a record's field", () -> x.set(new Dot(1, null), 2));
        Probe.attempt("a JDK field", () -> String.class.getDeclaredField("value").setAccessible(true));
    }

    @SuppressWarnings("unchecked")
    static void calls() throws Exception {
        Method all = Stream.of(Base.class.getDeclaredMethods()).filter(m -> Modifier.isStatic(m.getModifiers())).findAny().get();
        for (int place = 0; place < 9; place++) {
            for (Object value : VALUES) {
                Object[] arguments = Arrays.copyOf(VALUES, 9);
                arguments[place] = value;
                // The messages are left out, since on HotSpot they change after 15 calls.
                Probe.show(place + " given " + value, () -> all.invoke(null, arguments));
            }
        }
        Method overridden = Base.class.getDeclaredMethod("overridden");
        tell("virtual", () -> overridden.invoke(new Derived()));
        tell("private", () -> Base.class.getDeclaredMethod("who").invoke(new Derived()));
        tell("default", () -> Shape.class.getMethod("name").invoke(new Dot(1, null)));
        tell("of an array", () -> Object.class.getMethod("getClass").invoke(new int[0]));
        tell("wrong receiver", () -> overridden.invoke("text"));
        tell("too many", () -> overridden.invoke(new Derived(), 1));
        Probe.show("no receiver", () -> overridden.invoke(null));
        tell("throws", () -> Base.class.getDeclaredConstructor(int.class).newInstance('a'));
        tell("abstract", () -> Number.class.getConstructor().newInstance());
        tell("caller", () -> Class.class.getMethod("forName", String.class).invoke(null, "Reflection$Dot"));
        tell("result", () -> Double.class.getMethod("parseDouble", String.class).invoke(null, "1e3"));
        InvocationHandler handler = (proxy, method, arguments) -> method.isDefault()
                ? InvocationHandler.invokeDefault(proxy, method, arguments) : 42;
        Object proxy = Proxy.newProxyInstance(Reflection.class.getClassLoader(),
                new Class<?>[] {IntSupplier.class, java.util.Comparator.class}, handler);
        System.out.println(((IntSupplier) proxy).getAsInt() + " " + ((java.util.Comparator<Object>) proxy).reversed().compare(1, 2));
    }

    static void arrays() {
        for (Class<?> type : PRIMITIVES) {
            Object array = Array.newInstance(type, 2);
            for (Object value : VALUES) {
                tell(type + " set " + value, () -> {
                    Array.set(array, 1, value);
                    return Array.get(array, 1);
                });
            }
            tell(type + " as long", () -> Array.getLong(array, 1));
            tell(type + " from short", () -> {
                Array.setShort(array, 0, (short) -5);
                return Array.getDouble(array, 0);
            });
        }
        tell("multi", () -> Arrays.deepToString((Object[]) Array.newInstance(int[].class, 2, 1)));
        tell("negative", () -> Array.newInstance(String.class, -1));
        tell("negative inside", () -> Array.newInstance(String.class, 0, -2));
        tell("void", () -> Array.newInstance(void.class, 1));
        Probe.show("too deep", () -> Array.newInstance(int[].class, new int[255]));
        tell("not an array", () -> Array.getLength("text"));
        tell("beyond", () -> Array.get(new int[1], 1));
        tell("not primitive", () -> Array.getInt(new Integer[] {1}, 0));
        Probe.attempt("wrong element", () -> Array.set(new String[1], 0, 1));
    }

    public static void main(String[] args) throws Exception {
        classes();
        members();
        calls();
        arrays();
    }
}
