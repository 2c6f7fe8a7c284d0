import static java.lang.reflect.Modifier.FINAL;
import static java.lang.reflect.Modifier.NATIVE;
import static java.lang.reflect.Modifier.PUBLIC;
import static java.lang.reflect.Modifier.STATIC;

import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Inflater;

/** "Floods NAME COUNT" calls the method of that name with each number below the count. */
public class Floods {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final Loader LOADER = new Loader();
    static final List<Object> KEPT = new ArrayList<>();
    static Object chain;
    static final byte[] PLAIN = new Assembler("Plain").constructor(PUBLIC).toBytes();
    static final byte[] PADDED = new Assembler("Padded").attribute("Padding", new byte[20_000]).toBytes();
    static final byte[] ILLEGAL = new Assembler("Illegal").extend("java/lang/String").attribute("Padding", new byte[20_000]).toBytes();

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    interface Definition {
        void run() throws Exception;
    }

    public static void main(String[] args) throws Throwable {
        var step = Floods.class.getDeclaredMethod(args[0], int.class);
        int count = Integer.parseInt(args[1]);
        try {
            for (int i = 0; i < count; i++) step.invoke(null, i);
        } catch (InvocationTargetException wrapper) {
            for (Throwable cause = wrapper; cause != null; cause = cause.getCause()) {
                if (cause instanceof OutOfMemoryError) throw cause;
            }
            throw wrapper.getCause();
        } finally {
            KEPT.clear();
            chain = null;
        }
    }

    static void refuse(Definition definition) throws Exception {
        try {
            definition.run();
        } catch (LinkageError expected) {
            return;
        }
        throw new AssertionError("It was defined");
    }

    static void start(Runnable work, long stackBytes) {
        Thread thread = new Thread(null, work, "flood", stackBytes);
        thread.setDaemon(true);
        thread.start();
    }

    static void parkBelow(int depth) {
        if (depth > 0) parkBelow(depth - 1);
        while (true) LockSupport.park();
    }

    // What is kept must be refused in the end.

    static void threads(int i) { start(() -> parkBelow(0), 0); }

    static void deepThreads(int i) throws InterruptedException {
        Thread self = Thread.currentThread();
        Error[] failure = {null};
        start(() -> {
            try {
                nest(100, self);
            } catch (Error error) {
                failure[0] = error;
                self.interrupt();
            }
        }, 0);
        while (!Thread.interrupted()) LockSupport.park();
        if (failure[0] != null) throw failure[0];
    }

    /** On 17, reflection recurses through the C stack too. */
    static void nest(int depth, Thread waiting) {
        if (depth == 0) {
            waiting.interrupt();
            parkBelow(0);
        }
        try {
            Floods.class.getDeclaredMethod("nest", int.class, Thread.class).invoke(null, depth - 1, waiting);
        } catch (ReflectiveOperationException failure) {
            throw (Error) failure.getCause();
        }
    }

    /** By reflection, since this file is also compiled for a library that has none. */
    static Thread startVirtual(Runnable work) throws Exception {
        return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
    }

    static void virtualThreads(int i) throws Exception {
        if (i == 0) Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {});
        startVirtual(() -> parkBelow(i % 100));
    }

    static void blockedVirtualThreads(int i) throws Exception {
        if (i == 0) Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {});
        startVirtual(() -> {
            synchronized (LOADER) {
                parkBelow(0);
            }
        });
    }

    static void permanentClasses(int i) throws Exception { LOOKUP.defineClass(new Assembler("C" + i).toBytes()); }

    static void keptLoaders(int i) { KEPT.add(new Loader().define(PLAIN)); }

    static void strongHiddenClasses(int i) throws Exception {
        LOOKUP.defineHiddenClass(PLAIN, true, MethodHandles.Lookup.ClassOption.STRONG);
    }

    static void lambdas(int i) throws Exception {
        MethodType type = MethodType.methodType(void.class);
        KEPT.add(LambdaMetafactory.metafactory(LOOKUP, "run", MethodType.methodType(Runnable.class), type,
                LOOKUP.findStatic(Thread.class, "yield", type), type));
    }

    static Object proxy() {
        return Proxy.newProxyInstance(new Loader(), new Class<?>[] {Runnable.class}, (self, method, arguments) -> null);
    }

    static void keptProxies(int i) { KEPT.add(proxy()); }

    static void arrayClasses(int i) throws Exception {
        Class<?> type = LOOKUP.defineClass(new Assembler("C" + i).toBytes());
        for (int dimensions = 0; dimensions < 255; dimensions++) type = type.arrayType();
    }

    static void keptStrings(int i) { KEPT.add(Integer.toString(i).intern()); }

    static void inflaters(int i) { KEPT.add(new Inflater()); }

    /** Each name in the descriptor ties two loaders together. */
    static void loaderConstraints(int i) throws Exception {
        StringBuilder signature = new StringBuilder("m(");
        for (int name = 0; name < 250; name++) signature.append('L').append(250 * i + name).append(';');
        String method = signature + ")V";
        LOOKUP.defineClass(new Assembler("Base" + i).method(PUBLIC | NATIVE, method, null).toBytes());
        LOADER.define(new Assembler("C" + i).extend("Base" + i).method(PUBLIC | NATIVE, method, null).toBytes()).getConstructors();
    }

    static void hugeClassFile(int mebibytes) { LOADER.define(new byte[(mebibytes + 40) << 20]); }

    // These give a collection the most to remember for each byte of the heap.

    static void denseArrays(int i) {
        Object[] link = new Object[200];
        Arrays.fill(link, chain);
        chain = link;
    }

    static void finalizers(int i) {
        while (true) {
            chain = new Object() {
                final Object next = chain;

                @Override
                @SuppressWarnings("deprecation")
                protected void finalize() { next.hashCode(); }
            };
        }
    }

    static void references(int i) {
        while (true) {
            Object[] link = new Object[1000];
            link[0] = chain;
            for (int k = 1; k < link.length; k++) {
                link[k] = k % 2 == 0 ? new WeakReference<>(new Object()) : new PhantomReference<>(new Object(), null);
            }
            chain = link;
        }
    }

    // What is dropped, or refused, must leave nothing behind.

    static void droppedLoaders(int i) { new Loader().define(PADDED); }

    static void weakHiddenClasses(int i) throws Exception { LOOKUP.defineHiddenClass(PADDED, true); }

    static void droppedProxies(int i) { proxy(); }

    static void droppedStrings(int i) { Integer.toString(i).intern(); }

    static void endedThreads(int i) throws InterruptedException {
        Thread thread = new Thread();
        thread.start();
        thread.join();
    }

    static void endedVirtualThreads(int i) throws Exception {
        Thread[] threads = new Thread[100];
        for (int k = 0; k < threads.length; k++) threads[k] = startVirtual(Thread::yield);
        for (Thread thread : threads) thread.join();
    }

    static void illegalClasses(int i) throws Exception {
        refuse(() -> LOOKUP.defineClass(ILLEGAL));
        refuse(() -> LOOKUP.defineHiddenClass(ILLEGAL, false, MethodHandles.Lookup.ClassOption.STRONG));
        refuse(() -> LOADER.define(ILLEGAL));
    }

    static void duplicateClasses(int i) throws Exception {
        if (i == 0) KEPT.add(List.of(LOOKUP.defineClass(PADDED), LOADER.define(PADDED)));
        refuse(() -> LOOKUP.defineClass(PADDED));
        refuse(() -> LOADER.define(PADDED));
    }

    /** Refused definitions overlap each other and ones that succeed, which must stay whole. */
    static void racingDefinitions(int round) {
        List<Class<?>> defined = java.util.stream.IntStream.range(0, 4).parallel().<Class<?>>mapToObj(worker -> {
            try {
                for (int i = 0; i < 25; i++) refuse(() -> LOOKUP.defineClass(ILLEGAL));
                return LOOKUP.defineClass(new Assembler("C" + round + "_" + worker).field(STATIC | FINAL, "f" + worker, "I").toBytes());
            } catch (Exception failure) {
                throw new AssertionError(failure);
            }
        }).toList();
        for (int worker = 0; worker < 4; worker++) {
            if (!defined.get(worker).getDeclaredFields()[0].getName().equals("f" + worker)) throw new AssertionError();
        }
    }

    static void hugeNames(int i) throws Exception {
        String name = "\u00e9".repeat(20 << 20);
        if (new java.io.File(name).exists()) throw new AssertionError();
        try {
            Class.forName(name);
        } catch (ClassNotFoundException expected) {
            throw new IllegalArgumentException(name);
        }
    }

    // For the hostile jars.

    static void load(int i) throws ClassNotFoundException { Class.forName("Entry" + i); }

    static void readResource(int i) throws Exception {
        try (InputStream in = ClassLoader.getSystemResourceAsStream("Entry" + i + ".class")) {
            KEPT.add(in.readAllBytes());
        }
    }

    static void skimResource(int i) throws Exception {
        try (InputStream in = ClassLoader.getSystemResourceAsStream("Entry" + i + ".class")) {
            in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
