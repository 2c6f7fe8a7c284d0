import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.spi.FileSystemProvider;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.security.auth.Subject;

/** Class loaders of a program's own, hidden classes, unloading, resources, and walks of the stack. */
public class Loaders {
    public static class Plugin implements Supplier<String> {
        static int made;
        final int number = ++made;

        @Override public String get() { return "plugin " + number + " at " + new Throwable().getStackTrace()[0]; }
    }

    static final class Fresh extends ClassLoader {
        Fresh() { super("fresh", Loaders.class.getClassLoader()); }

        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
        Class<?> define(ByteBuffer bytes) { return defineClass(null, bytes, null); }
        Class<?> loaded(String name) { return findLoadedClass(name); }
    }

    static byte[] plugin() throws IOException {
        try (InputStream in = Loaders.class.getResourceAsStream("Loaders$Plugin.class")) {
            return in.readAllBytes();
        }
    }

    static Object run(Class<?> type) throws Exception {
        return ((Supplier<?>) type.getConstructor().newInstance()).get();
    }

    static void define(byte[] bytes) throws Exception {
        Fresh loader = new Fresh();
        System.out.println(loader.loaded("Loaders$Plugin"));
        Class<?> type = loader.define("Loaders$Plugin", bytes);
        System.out.println(run(type) + ", " + run(type) + ", " + (type == loader.loaded("Loaders$Plugin"))
                + " " + (type == Plugin.class) + " " + (Class.forName("[LLoaders$Plugin;", false, loader) == type.arrayType()));
        System.out.println(run(new Fresh().define(ByteBuffer.allocateDirect(bytes.length + 1).put((byte) 0).put(bytes).position(1))));
        Probe.show("twice", () -> loader.define(null, bytes));
        Probe.show("wrong name", () -> new Fresh().define("Other", bytes));
        Probe.show("the library's package", () -> new Fresh().define("java.lang.Plugin", bytes));
        Probe.show("truncated", () -> new Fresh().define(null, java.util.Arrays.copyOf(bytes, 50)));
        Probe.show("cast", () -> (Plugin) type.getConstructor().newInstance());
        System.out.println(type.getProtectionDomain().getClassLoader() == loader);
    }

    static void unload(String what, Probe.Question make) throws Throwable {
        WeakReference<Object> reference = new WeakReference<>(make.ask());
        for (int i = 0; i < 10 && reference.get() != null; i++) System.gc();
        System.out.println(what + " unloaded: " + (reference.get() == null));
    }

    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static List<String> frames(StackWalker walker, int depth) {
        if (depth > 0) return frames(walker, depth - 1);
        return walker.walk(frames -> frames.map(frame -> frame.getMethodName() + frame.getDescriptor() + ":" + frame.getLineNumber())
                .collect(Collectors.toList()));
    }

    public static Class<?> caller() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Throwable {
        byte[] bytes = plugin();
        define(bytes);
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        System.out.println(hidden.isHidden() + " " + hidden.getNestHost() + " " + hidden.getCanonicalName() + " " + run(hidden));
        Probe.show("hidden by name", () -> Class.forName(hidden.getName()));
        unload("class", () -> {
            Class<?> type = new Fresh().define(null, bytes);
            run(type);
            return type;
        });
        unload("hidden class", () -> MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass());

        System.out.println(ServiceLoader.load(FileSystemProvider.class).stream().map(p -> p.get().getScheme()).sorted().toList());
        System.out.println(Object.class.getResource("Object.class") + " " + Object.class.getResourceAsStream("Object.class").read());
        System.out.println(java.sql.Date.class.getClassLoader().getName() + " " + Object.class.getPackage());

        java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        System.out.println(List.of(Package.getPackages()).contains(Object.class.getPackage()));

        System.out.println(frames(WALKER, 50));
        System.out.println(Loaders.class.getDeclaredMethod("frames", StackWalker.class, int.class).invoke(null, WALKER, 1));
        System.out.println(Loaders.class.getMethod("caller").invoke(null));
        System.out.println(AccessController.doPrivileged((PrivilegedAction<Object>) () -> frames(WALKER, 0)));
        if (Runtime.version().feature() > 17) return;
        Subject subject = new Subject();
        System.out.println(Subject.doAs(subject, (PrivilegedAction<Object>) () -> Subject.getSubject(AccessController.getContext())) == subject);
    }
}
