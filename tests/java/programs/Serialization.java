import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Object streams, and the sun.misc.Unsafe on which other serializers rely. */
public class Serialization {
    static class Plain {
        String made = "by Plain's constructor";
    }

    static class Node extends Plain implements Serializable {
        static final Object TRIGGER = new Object();
        final double weight;
        transient int skipped = 5;
        Node next = this;

        Node(double weight) {
            this.weight = weight;
            made = "by Node's constructor";
        }

        @Override public String toString() { return made + " " + weight + " " + skipped + " " + (next == this); }
    }

    public static class External implements Externalizable {
        String text = "blank";

        @Override public void writeExternal(ObjectOutput out) throws IOException { out.writeUTF("written"); }
        @Override public void readExternal(ObjectInput in) throws IOException { text = in.readUTF(); }
        @Override public String toString() { return text; }
    }

    record Pair(int number, List<String> names) implements Serializable {}

    static byte[] write(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    static Object read(byte[] bytes) throws Exception {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    }

    public static void main(String[] args) throws Exception {
        for (Object object : List.of(new Node(1.5), new External(), new Pair(1, List.of("a")), Thread.State.NEW,
                new TreeMap<>(Map.of(1, new BigDecimal("1.10"))), new ConcurrentHashMap<>(Map.of("day", LocalDate.EPOCH)))) {
            byte[] bytes = write(object);
            System.out.println(read(bytes) + " " + Arrays.hashCode(bytes));
        }
        System.out.println(ObjectStreamClass.lookup(Node.class).getSerialVersionUID());
        String captured = "captured " + args.length;
        System.out.println(((Supplier<?>) read(write((Supplier<String> & Serializable) () -> captured))).get());
        System.out.println(((Throwable) read(write(new IOException("kept")))).getStackTrace()[0]);
        Probe.show("not serializable", () -> write(new Plain()));

        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        for (Class<?> type : List.of(Node.class, Runnable.class, int.class)) {
            Probe.show("allocate " + type, () -> unsafe.getMethod("allocateInstance", Class.class).invoke(instance.get(null), type));
        }
    }
}
