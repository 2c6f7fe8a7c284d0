import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sun.misc.Unsafe;
import sun.reflect.ReflectionFactory;

/** What any guest may do with sun.misc.Unsafe. The launcher runs the real class, and a host the checked one. */
@SuppressWarnings({"deprecation", "removal"})
public class UnsafeAccess {
    static final Unsafe U = find();

    static class Base {
        boolean z;
        byte b;
        short s;
        char c;
        volatile long j;
    }

    static final class Fields extends Base {
        static int shared;
        static CharSequence text;
        int i = 9;
        float f;
        double d;
        final List<String> list = new ArrayList<>();
        Base next;
        Object any;
        String[] names;
    }

    record Point(int x) {}

    static Unsafe find() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException absent) {
            throw new AssertionError(absent);
        }
    }

    static long at(String name) throws NoSuchFieldException {
        return U.objectFieldOffset(("zbscj".contains(name) ? Base.class : Fields.class).getDeclaredField(name));
    }

    public static void main(String[] args) throws Throwable {
        fields();
        arrays();
        contention();
        byte[] bytes = new byte[64];
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum = sum * 31 + mix(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + i % 57, i);
        System.out.println(sum + " " + Arrays.hashCode(bytes));
        Probe.show("getUnsafe", Unsafe::getUnsafe);
        Probe.show("record", () -> U.objectFieldOffset(Point.class.getDeclaredField("x")));
        Probe.show("static as instance", () -> U.objectFieldOffset(Fields.class.getDeclaredField("shared")));
        Probe.show("null field", () -> U.objectFieldOffset(null));
        Probe.attempt("throw", () -> U.throwException(new java.io.IOException()));
        Probe.attempt("clean", () -> U.invokeCleaner(ByteBuffer.allocateDirect(8)));
        Probe.attempt("clean heap", () -> U.invokeCleaner(ByteBuffer.allocate(8)));
        Probe.show("load", () -> U.getLoadAverage(new double[1], 1));
        Probe.show("load past the end", () -> U.getLoadAverage(new double[1], 2));
        U.unpark(Thread.currentThread());
        U.park(false, 0);
        U.fullFence();
        System.out.println(U.addressSize() + " " + Unsafe.ADDRESS_SIZE + " " + U.pageSize());

        ReflectionFactory factory = ReflectionFactory.getReflectionFactory();
        Fields blank = (Fields) factory.newConstructorForSerialization(Fields.class, Object.class.getConstructor()).newInstance();
        System.out.println(blank.i + " " + blank.list + " " + ((Fields) U.allocateInstance(Fields.class)).i + " "
                + ((Fields) factory.newConstructorForSerialization(Fields.class).newInstance()).i);
    }

    static void fields() throws Throwable {
        Fields o = new Fields();
        U.putBoolean(o, at("z"), true);
        U.putByteVolatile(o, at("b"), (byte) -2);
        U.putShort(o, at("s"), (short) -3);
        U.putChar(o, at("c"), '€');
        U.putOrderedLong(o, at("j"), 1L << 40);
        U.putFloat(o, at("f"), 1.5f);
        U.putDoubleVolatile(o, at("d"), -2.5);
        U.putObject(o, at("list"), List.of("final"));
        U.putOrderedObject(o, at("next"), o);
        U.putObjectVolatile(o, at("names"), new String[] {"name"});
        System.out.println(List.of(o.z, o.b, o.s, o.c, o.j, o.f, o.d, o.list, o.next == o, o.names[0]));
        System.out.println(List.of(U.getBooleanVolatile(o, at("z")), U.getByte(o, at("b")), U.getShortVolatile(o, at("s")),
                U.getChar(o, at("c")), U.getLongVolatile(o, at("j")), U.getFloat(o, at("f")), U.getDouble(o, at("d")), U.getObject(o, at("list"))));
        System.out.println(Arrays.asList(U.compareAndSwapInt(o, at("i"), 8, 1), U.compareAndSwapInt(o, at("i"), 9, 1), U.getAndAddInt(o, at("i"), 2),
                U.getAndSetLong(o, at("j"), 5), U.compareAndSwapObject(o, at("any"), null, "a"), U.getAndSetObject(o, at("any"), null), o.i, o.j, o.any));
        System.out.println(Unsafe.class.getMethod("getInt", Object.class, long.class).invoke(U, o, at("i")) + " " + MethodHandles.lookup()
                .findVirtual(Unsafe.class, "getLong", MethodType.methodType(long.class, Object.class, long.class)).invoke(U, o, at("j")));

        Field shared = Fields.class.getDeclaredField("shared"), text = Fields.class.getDeclaredField("text");
        U.putInt(U.staticFieldBase(shared), U.staticFieldOffset(shared), 12);
        U.putObject(U.staticFieldBase(text), U.staticFieldOffset(text), new StringBuilder("static"));
        System.out.println(Fields.shared + " " + Fields.text);
    }

    static void arrays() {
        byte[] bytes = new byte[11];
        long first = U.arrayBaseOffset(byte[].class);
        U.putLong(bytes, first + 3, 0x0807060504030201L);
        U.setMemory(bytes, first, 2, (byte) 9);
        System.out.println(Arrays.toString(bytes) + " " + U.getInt(bytes, first + 1) + " " + (first == Unsafe.ARRAY_BYTE_BASE_OFFSET));
        int[] ints = new int[3];
        U.copyMemory(bytes, first + 3, ints, Unsafe.ARRAY_INT_BASE_OFFSET + Unsafe.ARRAY_INT_INDEX_SCALE, 8);
        U.copyMemory(bytes, first + bytes.length, ints, Unsafe.ARRAY_INT_BASE_OFFSET, 0);
        boolean[] flags = new boolean[2];
        U.putBoolean(flags, Unsafe.ARRAY_BOOLEAN_BASE_OFFSET + 1L, true);
        Number[] numbers = new Number[2];
        long second = U.arrayBaseOffset(Number[].class) + U.arrayIndexScale(Number[].class);
        U.compareAndSwapObject(numbers, second, null, 4);
        System.out.println(Arrays.toString(ints) + Arrays.toString(flags) + Arrays.toString(numbers) + U.getObjectVolatile(numbers, second));
    }

    /** Each kind of access to a byte array, which compiled code makes in line. */
    static long mix(byte[] bytes, long at, int i) {
        U.putDouble(bytes, at, i);
        U.putFloat(bytes, at + 1, i);
        long sum = (long) U.getDouble(bytes, at) + Float.floatToIntBits(U.getFloat(bytes, at + 2));
        U.putLong(bytes, at, sum * i);
        U.putInt(bytes, at + 3, -i);
        U.putShort(bytes, at + 5, (short) i);
        U.putChar(bytes, at + 1, (char) (i * 7));
        bytes[i % 64]++;
        U.putByte(bytes, at, (byte) i);
        return sum + bytes[i % 57] + U.getByte(bytes, at) + U.getChar(bytes, at) + U.getShort(bytes, at) + U.getInt(bytes, at)
                + U.getLong(bytes, at) + (U.getBoolean(bytes, at) ? 1 : 0);
    }

    /** It runs long enough to be compiled, and stores new objects in an old one while the collector works. */
    static void contention() throws Exception {
        Fields o = new Fields();
        long count = at("j"), head = at("next");
        Probe.inParallel(3, id -> {
            for (int i = 0; i < 20_000; i++) {
                U.getAndAddLong(o, count, 1);
                if (i % 8 != 0) continue;
                Fields node = new Fields();
                do node.next = (Base) U.getObjectVolatile(o, head);
                while (!U.compareAndSwapObject(o, head, node.next, node));
            }
        });
        int length = 0;
        for (Fields node = (Fields) o.next; node != null; node = (Fields) node.next) length++;
        System.out.println(o.j + " " + length);
    }
}
