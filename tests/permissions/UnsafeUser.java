import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import sun.misc.Unsafe;
import sun.reflect.ReflectionFactory;

/** Makes the mistakes that the checked Unsafe must catch, for unsafe_test.cc. */
@SuppressWarnings({"deprecation", "removal"})
public class UnsafeUser {
    static final Unsafe U = (Unsafe) valueOf(Unsafe.class, "theUnsafe");
    static final ReflectionFactory FACTORY = ReflectionFactory.getReflectionFactory();
    static final long FIRST = Unsafe.ARRAY_BYTE_BASE_OFFSET;

    static class Own {
        static final int[] CONSTANT = new int[1];
        int number;
        boolean flag;
        Own next;
        Runnable task;
    }

    static class OwnList extends ArrayList<Object> { int extra; }
    static class OwnReference extends WeakReference<Object> { OwnReference() { super(""); } }
    static class OwnLoader extends ClassLoader {}
    abstract static class Abstract {}
    record Pair(int number) {}

    public static String attempt(String action, String name, String other) {
        try {
            return String.valueOf(act(action, name));
        } catch (Throwable thrown) {
            while (thrown instanceof InvocationTargetException) thrown = thrown.getCause();
            return thrown.getClass().getSimpleName() + ": " + thrown.getMessage();
        }
    }

    static Object valueOf(Class<?> type, String name) {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(null);
        } catch (ReflectiveOperationException absent) {
            throw new AssertionError(absent);
        }
    }

    static long at(String name) throws NoSuchFieldException {
        return U.objectFieldOffset(Own.class.getDeclaredField(name));
    }

    /** How many offsets in and around an object allow an access. */
    static int countAllowed(LongConsumer access) {
        int count = 0;
        for (long offset = -16; offset < 300; offset++) {
            try {
                access.accept(offset);
                count++;
            } catch (SecurityException refused) {
                continue;
            }
        }
        return count;
    }

    static void addOne(Object base, long offset) {
        U.putInt(base, offset, U.getInt(base, offset) + 1);
    }

    static int countReadable(Object base) {
        return countAllowed(at -> U.getByte(base, at)) + countAllowed(at -> U.getInt(base, at))
                + countAllowed(at -> U.getLong(base, at)) + countAllowed(at -> U.getObject(base, at));
    }

    static Object act(String action, String name) throws Throwable {
        Own own = new Own();
        byte[] bytes = new byte[16];
        switch (action) {
            case "own field": return U.getAndAddInt(own, at("number"), 2) + own.number;
            case "readable": {
                Supplier<Object> lambda = () -> own;
                List<Integer> counts = new ArrayList<>();
                for (Object base : new Object[] {own, new OwnList(), Own.class, Thread.currentThread(), new Object[2], bytes,
                        "text", new OwnReference(), new OwnLoader(), String.class, int[].class, ByteBuffer.allocateDirect(8), lambda,
                        new boolean[8], U, null}) {
                    counts.add(countReadable(base));
                }
                return counts;
            }
            case "aligned": return countAllowed(at -> U.compareAndSwapLong(bytes, at, 0, 0));
            case "record": return countAllowed(at -> U.putInt(new Pair(1), at, 2));
            case "library field": return U.objectFieldOffset(String.class.getDeclaredField("value"));
            case "library static": return U.staticFieldBase(MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP"));
            case "wrong width": return U.getLong(own, at("number"));
            case "reference as number": return U.getInt(own, at("next"));
            case "number as reference": return U.getObject(own, at("number"));
            case "byte as boolean": U.putByte(own, at("flag"), (byte) 2); return true;
            case "wrong class": U.putObject(own, at("next"), "text"); return true;
            case "wrong interface": return U.compareAndSwapObject(own, at("task"), null, own);
            case "wrong element": return U.getAndSetObject(new String[1], FIRST, own);
            case "constant": {
                Field field = Own.class.getDeclaredField("CONSTANT");
                U.putObject(U.staticFieldBase(field), U.staticFieldOffset(field), new int[0]);
                return true;
            }
            case "far offset": return U.getLong(bytes, Long.MAX_VALUE - 3);
            case "wrapped offset": return U.getInt(own, at("number") + (1L << 32));
            case "fill past the end": U.setMemory(bytes, FIRST + 1, 16, (byte) 0); return true;
            case "fill for ever": U.setMemory(bytes, FIRST, Long.MAX_VALUE, (byte) 0); return true;
            case "fill an object": U.setMemory(own, at("number"), 4, (byte) 0); return true;
            case "copy references": U.copyMemory(new Object[4], FIRST, bytes, FIRST, 4); return true;
            case "copy to booleans": U.copyMemory(bytes, FIRST, new boolean[4], FIRST, 4); return true;
            case "when hot": {
                for (int i = 0; i < 50_000; i++) addOne(i % 2 == 0 ? bytes : own, i % 2 == 0 ? FIRST + i % 13 : at("number"));
                List<Integer> counts = new ArrayList<>();
                for (Object base : new Object[] {bytes, new byte[3], new short[3], new boolean[8], new Object[4], own, "text", null})
                    counts.add(countAllowed(at -> addOne(base, at)));
                return own.number + " " + counts;
            }
            case "allocate": U.freeMemory(U.allocateMemory(8)); return true;
            case "address": return U.getByte(8L);
            case "by reflection": return Unsafe.class.getMethod("getInt", Object.class, long.class).invoke(U, own, 0L);
            case "by handle": return MethodHandles.lookup()
                    .findVirtual(Unsafe.class, "getInt", MethodType.methodType(int.class, Object.class, long.class)).invoke(U, own, 0L);
            case "define beside": {
                String classFile = new String(UnsafeUser.class.getResourceAsStream("sun_misc_Beside.class").readAllBytes(), ISO_8859_1);
                return MethodHandles.privateLookupIn(Class.forName(name), MethodHandles.lookup())
                        .defineClass(classFile.replace("sun_misc_", "sun/misc/").getBytes(ISO_8859_1));
            }
            case "look from inside": return MethodHandles.privateLookupIn(Unsafe.class, MethodHandles.lookup())
                    .findClass("jdk.internal.misc.Unsafe");
            case "internals": return Arrays.asList(valueOf(Unsafe.class, "theInternalUnsafe"), valueOf(ReflectionFactory.class, "delegate"));
            case "buffer address": return Buffer.class.getDeclaredField("address").getType();
            case "use after cleaning": {
                ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20).put(0, (byte) 5);
                U.invokeCleaner(buffer);
                return buffer.get(0);
            }
            case "unpark": U.unpark(own); U.unpark(bytes); U.unpark(null); return true;
            case "blank": return U.allocateInstance(Class.forName(name)) != null;
            case "blank by factory": return FACTORY.newConstructorForSerialization(Class.forName(name), Object.class.getConstructor());
            case "library constructor": return FACTORY.newConstructorForSerialization(OwnList.class, ArrayList.class.getConstructor());
            case "foreign constructor": return FACTORY.newConstructorForSerialization(OwnList.class, Own.class.getDeclaredConstructor());
            case "private method": return FACTORY.readObjectForSerialization(ArrayList.class);
            default: throw new AssertionError(action);
        }
    }
}

/** Its class file is given a name in the package sun.misc. */
class sun_misc_Beside {}
