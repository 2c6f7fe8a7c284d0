// run: DynamicLinking
// run: -XX:-IndyShortCuts DynamicLinking
// stress-interval: 20000
import static java.lang.invoke.MethodType.methodType;

import java.io.*;
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.*;

/** Call sites and constants that javac never writes, in hidden classes that are built here. */
public class DynamicLinking {
    static final String SELF = "DynamicLinking";
    static final String PREFIX = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    static final String TYPE = "Ljava/lang/invoke/MethodType;";
    static final String SITE = ")Ljava/lang/invoke/CallSite;";
    static final int GET_FIELD = 1, VIRTUAL = 5, STATIC = 6, SPECIAL = 7, NEW = 8;
    static final AtomicInteger links = new AtomicInteger();
    static final CyclicBarrier together = new CyclicBarrier(4);

    /** A class with one method, `static Object run()`. */
    static class Builder {
        private final ByteArrayOutputStream pool = new ByteArrayOutputStream();
        private final ByteArrayOutputStream bootstraps = new ByteArrayOutputStream();
        private final ByteArrayOutputStream code = new ByteArrayOutputStream();
        private int constants = 1;
        private int bootstrapCount;

        private static void put(ByteArrayOutputStream out, int... shorts) {
            for (int value : shorts) out.writeBytes(new byte[] {(byte) (value >> 8), (byte) value});
        }
        private int constant(int tag, int... shorts) {
            pool.write(tag);
            put(pool, shorts);
            return constants++;
        }
        int text(String text) {
            int index = constant(1, text.length());
            pool.writeBytes(text.getBytes());
            return index;
        }
        int integer(int value) { return constant(3, value >> 16, value); }
        int type(String name) { return constant(7, text(name)); }
        int string(String text) { return constant(8, text(text)); }
        int signature(String descriptor) { return constant(16, text(descriptor)); }
        int member(int tag, int owner, String name, String descriptor) {
            return constant(tag, owner, constant(12, text(name), text(descriptor)));
        }
        int handle(int kind, String owner, String name, String descriptor) {
            int member = member(kind <= 4 ? 9 : 10, type(owner), name, descriptor);
            pool.writeBytes(new byte[] {15, (byte) kind});
            put(pool, member);
            return constants++;
        }
        private int bootstrap(int handle, int... arguments) {
            put(bootstraps, handle, arguments.length);
            put(bootstraps, arguments);
            return bootstrapCount++;
        }
        int dynamic(String name, String descriptor, int handle, int... arguments) {
            return member(descriptor.startsWith("(") ? 18 : 17, bootstrap(handle, arguments), name, descriptor);
        }
        Builder op(int opcode, int... shorts) {
            code.write(opcode);
            put(code, shorts);
            return this;
        }
        Builder load(int constant) { return op(0x13, constant); }
        Builder call(int site) { return op(0xba, site, 0); }

        MethodHandle define() throws Exception {
            op(0xb0);
            ByteArrayOutputStream rest = new ByteArrayOutputStream();
            put(rest, 0x21, type("Built"), type("java/lang/Object"), 0, 0, 1);
            put(rest, 0x9, text("run"), text("()Ljava/lang/Object;"), 1);
            put(rest, text("Code"), 0, 12 + code.size(), 8, 0, 0, code.size());
            code.writeTo(rest);
            put(rest, 0, 0, 1, text("BootstrapMethods"), 0, 2 + bootstraps.size(), bootstrapCount);
            bootstraps.writeTo(rest);
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            put(file, 0xcafe, 0xbabe, 0, 61, constants);
            pool.writeTo(file);
            rest.writeTo(file);
            Lookup built = MethodHandles.lookup().defineHiddenClass(file.toByteArray(), true);
            return built.findStatic(built.lookupClass(), "run", methodType(Object.class));
        }
    }

    static CallSite echo(Lookup caller, String name, MethodType type, Object... arguments) throws Exception {
        int link = links.incrementAndGet();
        if (name.startsWith("race")) together.await();
        if (name.equals("exception") || name.equals("raceToFail") && link % 2 == 0) throw new IOException("no");
        if (name.equals("error")) throw new AssertionError("no");
        if (name.equals("none")) return null;
        Object value = name.equals("mistyped") ? 1 : link + Arrays.toString(arguments);
        return new ConstantCallSite(MethodHandles.constant(value.getClass(), value));
    }

    static Object value(Lookup caller, String name, Class<?> type, Object... arguments) {
        links.incrementAndGet();
        if (name.equals("exception")) throw new IllegalStateException("no");
        return name.equals("none") ? null : arguments[0];
    }

    static int echo(Builder b) {
        return b.handle(STATIC, SELF, "echo", PREFIX + TYPE + "[Ljava/lang/Object;" + SITE);
    }

    static int value(Builder b) {
        return b.handle(STATIC, SELF, "value", PREFIX + "Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;");
    }

    static String outcome(MethodHandle run) {
        try {
            Object result = run.invoke();
            if (result instanceof Supplier<?> supplier) return "gives " + supplier.get();
            if (!(result instanceof ToLongFunction)) return String.valueOf(result);
            @SuppressWarnings("unchecked")
            ToLongFunction<Object> function = (ToLongFunction<Object>) result;
            return "gives " + function.applyAsLong(7);
        } catch (Throwable thrown) {
            return thrown.getClass().getName();
        }
    }

    /** Builds a class and runs it twice, to show which outcomes of linking are remembered. */
    static void check(String label, Consumer<Builder> write) throws Exception {
        Builder builder = new Builder();
        write.accept(builder);
        MethodHandle run = builder.define();
        links.set(0);
        System.out.println(label + ": " + outcome(run) + ", " + outcome(run) + ", links " + links);
    }

    static void sites() throws Exception {
        for (String name : List.of("plain", "exception", "error", "none", "mistyped")) {
            check(name, b -> b.call(b.dynamic(name, "()Ljava/lang/String;", echo(b))));
        }
        check("arguments", b -> b.call(b.dynamic("plain", "()Ljava/lang/String;", echo(b), b.integer(-5),
                b.type("[[I"), b.string("s"), b.signature("(J)V"), b.handle(NEW, "java/lang/Object", "<init>", "()V"),
                b.dynamic("none", "Ljava/lang/Object;", value(b)))));
        check("one constant, two sites", b -> {
            int site = b.dynamic("plain", "()Ljava/lang/String;", echo(b));
            b.call(site).op(0x57).call(site);
        });
        check("missing type", b -> b.call(b.dynamic("plain", "()LMissing;", echo(b))));
        check("inaccessible type", b -> b.load(b.signature("()Ljava/lang/AbstractStringBuilder;")));
        check("missing method", b -> b.load(b.handle(STATIC, SELF, "missing", "()V")));
        check("private field", b -> b.load(b.handle(GET_FIELD, "java/lang/String", "value", "[B")));
        check("polymorphic", b -> b.load(b.handle(VIRTUAL, "java/lang/invoke/MethodHandle", "invoke", "(I)J")));
        for (String name : List.of("invokeBasic", "invokeExact", "linkToStatic")) {
            for (int opcode : new int[] {0xb6, 0xb8}) {
                Builder b = new Builder();
                int method = b.member(10, b.type("java/lang/invoke/MethodHandle"), name,
                        "(Ljava/lang/Object;)Ljava/lang/Object;");
                MethodHandle run = b.op(0x01).load(b.string("no member")).op(opcode, method).define();
                System.out.println(name + " refused: " + (Probe.thrownBy(() -> run.invoke()) instanceof LinkageError));
            }
        }
    }

    static void constants() throws Exception {
        for (String name : List.of("plain", "none", "exception")) {
            check("constant " + name, b -> b.load(b.dynamic(name, "Ljava/lang/String;", value(b), b.string("s"))));
        }
        check("mistyped constant", b -> b.load(b.dynamic("plain", "Ljava/lang/String;", value(b), b.integer(1))));
        check("widened constant", b -> b.op(0x14, b.dynamic("plain", "D", value(b), b.integer(3)))
                .op(0xb8, b.member(10, b.type("java/lang/Double"), "valueOf", "(D)Ljava/lang/Double;")));
        check("circular constant", b -> {
            int handle = value(b);
            b.load(b.dynamic("plain", "Ljava/lang/Object;", handle, b.constants + 3));
        });
    }

    static void races() throws Exception {
        for (String name : List.of("race", "raceToFail")) {
            Builder b = new Builder();
            MethodHandle run = b.call(b.dynamic(name, "()Ljava/lang/String;", echo(b))).define();
            Set<String> seen = Collections.synchronizedSet(new HashSet<>());
            Probe.inParallel(together.getParties(), id -> seen.add(outcome(run)));
            seen.add(outcome(run));
            System.out.println(name + ": " + seen.size() + " outcome");
        }
    }

    sealed interface Closed permits Only { Object get(); }
    record Only(Object get) implements Closed {}
    private static String secret() { return "secret"; }
    static int length(String text) { return text.length(); }

    static void lambda(String label, String site, String name, String erased, String dynamic, int kind,
            String owner, String method, String descriptor) throws Exception {
        check("lambda " + label, b -> {
            if (!site.startsWith("()")) b.load(b.string("captured"));
            b.call(b.dynamic(name, site, b.handle(STATIC, "java/lang/invoke/LambdaMetafactory", "metafactory",
                    PREFIX + TYPE + TYPE + "Ljava/lang/invoke/MethodHandle;" + TYPE + SITE),
                    b.signature(erased), b.handle(kind, owner, method, descriptor), b.signature(dynamic)));
        });
    }

    static void supplier(String label, String captured, int kind, String owner, String method, String descriptor)
            throws Exception {
        lambda(label, "(" + captured + ")Ljava/util/function/Supplier;", "get", "()Ljava/lang/Object;",
                "()Ljava/lang/Object;", kind, owner, method, descriptor);
    }

    static void lambdas() throws Exception {
        String string = "Ljava/lang/String;";
        String object = "Ljava/lang/Object;";
        supplier("bound", string, VIRTUAL, "java/lang/String", "length", "()I");
        supplier("private", "", STATIC, SELF, "secret", "()" + string);
        supplier("wrong receiver", string, VIRTUAL, "java/lang/Integer", "intValue", "()I");
        supplier("wrong capture", object, STATIC, SELF, "length", "(" + string + ")I");
        supplier("too few", "", STATIC, SELF, "length", "(" + string + ")I");
        supplier("no result", "", STATIC, "java/lang/Thread", "yield", "()V");
        supplier("not static", string, STATIC, "java/lang/String", "length", "()I");
        supplier("protected", string, VIRTUAL, "java/lang/Object", "clone", "()" + object);
        supplier("special", string, SPECIAL, "java/lang/Object", "toString", "()" + string);
        supplier("abstract class", "", NEW, "java/lang/Number", "<init>", "()V");
        supplier("unexported", "", STATIC, "jdk/internal/misc/Unsafe", "getUnsafe", "()Ljdk/internal/misc/Unsafe;");
        for (String type : List.of("DynamicLinking$Closed", "java/lang/Number")) {
            lambda(type, "()L" + type + ";", "get", "()" + object, "()" + object, NEW, "java/lang/Object", "<init>", "()V");
        }
        for (String dynamic : List.of("Ljava/lang/Integer;", "Ljava/lang/Double;", string, object, "I")) {
            lambda("from " + dynamic, "()Ljava/util/function/ToLongFunction;", "applyAsLong", "(" + object + ")J",
                    "(" + dynamic + ")J", STATIC, "java/lang/Long", "signum", "(J)I");
        }
    }

    static void concatenations() throws Exception {
        for (String recipe : List.of("<\1\2>", "\1", "\1\1\2", "\2", "\1\2\2")) {
            for (boolean number : new boolean[] {false, true}) {
                check("recipe " + recipe.replace('\1', 'a').replace('\2', 'c'), b -> b.load(b.string("x")).call(
                        b.dynamic("join", "(Ljava/lang/Object;)Ljava/lang/String;",
                                b.handle(STATIC, "java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
                                        PREFIX + TYPE + "Ljava/lang/String;[Ljava/lang/Object;" + SITE),
                                b.string(recipe), number ? b.integer(4) : b.string("y"))));
            }
        }
    }

    /** A lambda keeps its hidden host loaded, and a hidden class that nothing keeps can go. */
    static void unloading() throws Throwable {
        Builder b = new Builder();
        b.call(b.dynamic("get", "()Ljava/util/function/Supplier;",
                b.handle(STATIC, "java/lang/invoke/LambdaMetafactory", "metafactory",
                        PREFIX + TYPE + TYPE + "Ljava/lang/invoke/MethodHandle;" + TYPE + SITE),
                b.signature("()Ljava/lang/Object;"), b.handle(NEW, "java/util/ArrayList", "<init>", "()V"),
                b.signature("()Ljava/lang/Object;")));
        Supplier<?> supplier = (Supplier<?>) b.define().invoke();
        System.gc();
        Class<?> type = supplier.getClass();
        System.out.println(supplier.get() + " " + type.isHidden() + " " + type.isSynthetic() + " "
                + type.getNestHost().isHidden());
        WeakReference<Class<?>> plain = new WeakReference<>(
                MethodHandles.reflectAs(java.lang.reflect.Method.class, new Builder().op(0x01).define()).getDeclaringClass());
        for (int i = 0; i < 5 && plain.get() != null; i++) System.gc();
        System.out.println("unloaded: " + (plain.get() == null));
    }

    public static void main(String[] args) throws Throwable {
        sites();
        constants();
        races();
        lambdas();
        concatenations();
        unloading();
    }
}
