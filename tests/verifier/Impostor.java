import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static java.lang.StackWalker.Option.SHOW_REFLECT_FRAMES;
import static java.lang.reflect.Modifier.PUBLIC;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamConstants;
import java.lang.invoke.MethodHandles;
import java.util.Set;

/**
 * To deserialise, the library of 17 generates privileged code that runs a superclass's constructor by
 * name. A guest must neither give its names another meaning, nor share its privilege.
 */
public class Impostor implements ObjectStreamConstants {
    static void deserialize(String label, ClassLoader loader) throws Exception {
        Class<?> type = loader.loadClass("Leaf");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        try {
            out.writeInt(STREAM_MAGIC << 16 | STREAM_VERSION);
            out.write(new byte[] {TC_OBJECT, TC_CLASSDESC});
            out.writeUTF("Leaf");
            out.writeLong(ObjectStreamClass.lookup(type).getSerialVersionUID());
            out.write(new byte[] {SC_SERIALIZABLE, 0, 0, TC_ENDBLOCKDATA, TC_NULL});
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
                @Override protected Class<?> resolveClass(ObjectStreamClass unused) { return type; }
            }.readObject();
            System.out.println(label + " ok");
        } catch (VerifyError | IllegalAccessError | InvalidClassException refusal) {
            Throwable cause = refusal instanceof InvalidClassException ? refusal.getCause().getCause() : null;
            if (cause != null && !(cause instanceof IllegalAccessError || cause instanceof IllegalAccessException)) throw refusal;
            System.out.println(label + " refused");
        }
    }

    /** Its constructor is called by the generated class, and tries to define a class in its package. */
    public static class Intruder {
        public Intruder() throws IllegalAccessException {
            Class<?> accessor = StackWalker.getInstance(Set.of(RETAIN_CLASS_REFERENCE, SHOW_REFLECT_FRAMES))
                    .walk(frames -> frames.skip(1).findFirst()).get().getDeclaringClass();
            MethodHandles.privateLookupIn(accessor, MethodHandles.lookup()).defineClass(
                    new Assembler("jdk/internal/reflect/Neighbour").extend("jdk/internal/reflect/MagicAccessorImpl").toBytes());
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader library = new MemoryLoader(ClassLoader.getSystemClassLoader(), new Assembler("Root").constructor(PUBLIC),
                new Assembler("Middle").extend("Root").implement("java/io/Serializable").constructor(PUBLIC));
        Assembler leaf = new Assembler("Leaf").extend("Middle");
        deserialize("honest", new MemoryLoader(library, leaf));
        deserialize("impostor", new MemoryLoader(library, leaf, new Assembler("Root").constructor(PUBLIC)));
        deserialize("neighbour", new MemoryLoader(library,
                new Assembler("Leaf").extend("Impostor$Intruder").implement("java/io/Serializable")));
        deserialize("superclass", new MemoryLoader(library, leaf,
                new Assembler("jdk/internal/reflect/SerializationConstructorAccessorImpl").constructor(PUBLIC)));
    }
}
