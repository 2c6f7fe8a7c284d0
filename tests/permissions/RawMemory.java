import static java.lang.foreign.ValueLayout.*;
import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.*;
import static java.nio.file.StandardOpenOption.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.lang.module.*;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.function.LongFunction;

/** Tries the ways to raw memory that the library of 25 has, for permissions_test.cc. */
@SuppressWarnings("restricted")
public class RawMemory {
    static final MemorySegment NUMBER = Arena.global().allocateFrom(JAVA_LONG, 42);
    static final MemorySegment BARE = MemorySegment.ofAddress(NUMBER.address());
    static final FunctionDescriptor NOTHING = FunctionDescriptor.ofVoid();

    public static String attempt(String action, String name, String other) {
        try {
            return String.valueOf(act(action, name));
        } catch (Throwable thrown) {
            while (thrown instanceof InvocationTargetException) thrown = thrown.getCause();
            return thrown.getClass().getSimpleName() + ": " + thrown.getMessage();
        }
    }

    static long read(Object segment) {
        return ((MemorySegment) segment).get(JAVA_LONG, 0);
    }

    static Object act(String action, String name) throws Throwable {
        Method reinterpret = MemorySegment.class.getMethod("reinterpret", long.class);
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        switch (action) {
            case "reinterpret": return read(BARE.reinterpret(8));
            case "new arena": return read(NUMBER.reinterpret(Arena.global(), null));
            case "target layout": return read(Arena.ofAuto().allocateFrom(ADDRESS, NUMBER).get(ADDRESS.withTargetLayout(JAVA_LONG), 0));
            case "reflection": return read(reinterpret.invoke(BARE, 8L));
            case "reflection twice": return read(Method.class.getMethod("invoke", Object.class, Object[].class)
                    .invoke(reinterpret, BARE, new Object[] {8L}));
            case "handle": return read(lookup.unreflect(reinterpret).invokeWithArguments(BARE, 8L));
            case "handle of reflection": return read(lookup.findVirtual(Method.class, "invoke",
                    methodType(Object.class, Object.class, Object[].class)).invoke(reinterpret, BARE, 8L));
            case "proxy": return read(MethodHandleProxies.asInterfaceInstance(LongFunction.class,
                    lookup.unreflect(reinterpret).bindTo(BARE)).apply(8));
            case "method reference": return read(Optional.of(8L).map(BARE::reinterpret).get());
            case "bean": return read(new java.beans.Expression(reinterpret, "invoke", new Object[] {BARE, new Object[] {8L}}).getValue());
            case "enable": return enableInNewLayer();

            case "downcall": return Linker.nativeLinker().downcallHandle(NOTHING);
            case "downcall to": return Linker.nativeLinker().downcallHandle(BARE, NOTHING);
            case "upcall": return Linker.nativeLinker().upcallStub(MethodHandles.empty(methodType(void.class)), NOTHING, Arena.global());
            case "library": return SymbolLookup.libraryLookup("libmissing.so", Arena.global());
            case "library file": return SymbolLookup.libraryLookup(Path.of(name), Arena.global());
            case "symbol": return Linker.nativeLinker().defaultLookup().find("strlen");
            case "own symbol": return SymbolLookup.loaderLookup().find("strlen");
            case "load": System.load(Path.of(name).toAbsolutePath().toString()); return true;
            case "load by name": Runtime.getRuntime().loadLibrary("zip"); return true;

            case "follow": return read(Arena.ofAuto().allocateFrom(ADDRESS, NUMBER).get(ADDRESS, 0));
            case "follow canonical": return read(Arena.ofAuto().allocateFrom(ADDRESS, NUMBER)
                    .get((AddressLayout) Linker.nativeLinker().canonicalLayouts().get("void*"), 0));
            case "follow buffer": return BARE.asByteBuffer().get(0);
            case "open": return openMembers(Class.forName(name, false, null));
            case "methods": return Arrays.stream(Class.forName(name).getDeclaredMethods()).map(Method::getName).toList();
            case "race buffer": return raceBuffer();
            case "race spliterator": return raceSpliterator();
            case "string at the end": return MemorySegment.ofArray(new byte[] {1, 1, 1, 0, 0, 0, 0, 0}).asSlice(0, 4)
                    .getString(1, UTF_16LE);
            case "threshold": {
                MemorySegment a = MemorySegment.ofArray(new byte[] {0, 0, 0, 0, 0, 1, 0, 0});
                return a.asSlice(0, 1).mismatch(MemorySegment.ofArray(new byte[8]).asSlice(0, 1));
            }
            case "define closed": {
                ByteBuffer closed;
                try (Arena arena = Arena.ofConfined()) {
                    closed = arena.allocate(8 << 20).asByteBuffer();
                }
                return new ClassLoader() { final Class<?> defined = defineClass(null, closed, null); }.defined;
            }
            case "map": try (FileChannel file = FileChannel.open(Path.of(name)); Arena arena = Arena.ofConfined()) {
                return (char) file.map(FileChannel.MapMode.READ_ONLY, 0, 1, arena).get(JAVA_BYTE, 0);
            }
            default: throw new AssertionError(action);
        }
    }

    static Object enableInNewLayer() {
        ModuleReference empty = new ModuleReference(ModuleDescriptor.newModule("empty").build(), null) {
            @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        ModuleFinder finder = new ModuleFinder() {
            @Override public Optional<ModuleReference> find(String name) { return Optional.of(empty).filter(_ -> name.equals("empty")); }
            @Override public Set<ModuleReference> findAll() { return Set.of(empty); }
        };
        Configuration modules = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("empty"));
        ModuleLayer.Controller controller = ModuleLayer.defineModulesWithOneLoader(modules, List.of(ModuleLayer.boot()), null);
        return controller.enableNativeAccess(controller.layer().findModule("empty").orElseThrow());
    }

    /** The names of the members of a class that reflection can be made to reach. */
    static List<String> openMembers(Class<?> type) {
        List<String> open = new ArrayList<>();
        for (Member[] members : new Member[][] {type.getDeclaredFields(), type.getDeclaredMethods(), type.getDeclaredConstructors()}) {
            for (Member member : members) if (((AccessibleObject) member).trySetAccessible()) open.add(member.getName());
        }
        return open;
    }

    /** Whether a segment of a buffer stays inside it, while another thread moves the position. */
    static boolean raceBuffer() throws InterruptedException {
        ByteBuffer buffer = ByteBuffer.allocate(64);
        Thread mover = Thread.ofPlatform().start(() -> {
            while (!Thread.interrupted()) buffer.position(64).position(0);
        });
        boolean inside = true;
        for (int i = 0; i < 30_000; i++) {
            MemorySegment segment = MemorySegment.ofBuffer(buffer);
            inside &= segment.address() + segment.byteSize() == 64;
        }
        mover.interrupt();
        mover.join();
        return inside;
    }

    static volatile Spliterator<MemorySegment> shared;
    static volatile boolean escaped;

    /** Whether the elements of a segment stay inside it, while two threads share its spliterator. */
    static boolean raceSpliterator() throws InterruptedException {
        MemorySegment segment = MemorySegment.ofArray(new long[1]);
        Runnable advance = () -> {
            try {
                shared.tryAdvance(element -> {
                    if (element.address() != 0) escaped = true;
                });
            } catch (NullPointerException raced) {
                Thread.onSpinWait();
            }
        };
        Thread other = Thread.ofPlatform().start(() -> {
            while (!Thread.interrupted()) advance.run();
        });
        for (int i = 0; i < 30_000; i++) {
            shared = segment.spliterator(JAVA_LONG);
            advance.run();
        }
        other.interrupt();
        other.join();
        return !escaped;
    }
}
