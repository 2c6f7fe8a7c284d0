// stress-interval: 30000
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** java.util.Arrays for every element type, at lengths on both sides of a leaf's limit. */
public class ArrayIntrinsics {
    static final Tally tally = new Tally();
    static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, short.class, int.class,
        long.class, float.class, double.class, Object.class};

    static Object value(Class<?> type) {
        long n = tally.number();
        Object[] values = {n < 0, (byte) n, (char) n, (short) n, (int) n, n, n / 3f, n / 3.0, "" + n};
        return values[Arrays.asList(TYPES).indexOf(type)];
    }

    static Object array(Class<?> type, int length) {
        Object array = Array.newInstance(type, length);
        int fresh = Math.min(length, 3001);
        for (int i = 0; i < fresh; i++) Array.set(array, i, value(type));
        for (int i = fresh; i < length; i += fresh) System.arraycopy(array, 0, array, i, Math.min(fresh, length - i));
        return array;
    }

    static Object call(String name, List<Class<?>> types, Object... arguments) throws Throwable {
        try {
            return Arrays.class.getMethod(name, types.toArray(new Class<?>[0])).invoke(null, arguments);
        } catch (InvocationTargetException wrapped) {
            throw wrapped.getCause();
        }
    }

    static void exercise(Class<?> element, int length) {
        Class<?> type = element.arrayType(), index = int.class;
        Object a = array(element, length), b = array(element, length), value = value(element);
        int i = tally.index(length), j = tally.index(length), size = Math.min(j, length + 1);
        System.arraycopy(a, 0, b, 0, Math.max(0, length - tally.random.nextInt(4)));
        List<Class<?>> one = List.of(type);
        tally.add("equals", () -> call("equals", List.of(type, type), a, b));
        tally.add("mismatch", () -> call("mismatch", List.of(type, type), a, b));
        tally.add("mismatch range", () -> call("mismatch", List.of(type, index, index, type, index, index), a, i, j, b, i, length));
        tally.add("copyOf", () -> call("hashCode", one, call("copyOf", List.of(type, index), a, size)));
        tally.add("copyOfRange", () -> call("hashCode", one, call("copyOfRange", List.of(type, index, index), a, Math.max(i, -1), Math.max(size, -1))));
        tally.add("fill range", () -> call("fill", List.of(type, index, index, element), a, i, j, value));
        tally.add("hashCode", () -> call("hashCode", one, a));
        if (element == int.class || element == long.class) {
            tally.add("sort", () -> call("sort", List.of(type, index, index), b, i, j) + " " + call("hashCode", one, b));
        }
        tally.add("fill", () -> call("fill", List.of(type, element), b, value) + " " + call("hashCode", one, b));
        tally.add("null", () -> call("hashCode", one, (Object) null));
        tally.add("null", () -> call("fill", List.of(type, element), null, value));
    }

    public static void main(String[] args) {
        for (Class<?> type : TYPES) {
            for (int trial = 0; trial < 80; trial++) exercise(type, tally.random.nextInt(80));
            for (int trial = 0; trial < 2; trial++) exercise(type, 140_000);
        }
        for (int at = 0; at < 70; at++) {
            byte[] bytes = tally.bytes(64);
            ByteBuffer direct = ByteBuffer.allocateDirect(64).put(bytes).flip();
            if (at < 64) bytes[at]++;
            tally.add("buffers", direct.mismatch(ByteBuffer.wrap(bytes)));
            tally.add("buffers", direct.asLongBuffer().mismatch(ByteBuffer.wrap(bytes).asLongBuffer()));
        }
        Object[] strings = new String[3];
        Probe.attempt("fill with another type", () -> Arrays.fill(strings, 1));
        Probe.show("a copy keeps its type", () -> Arrays.copyOf(strings, 5).getClass());
        tally.print();
    }
}
