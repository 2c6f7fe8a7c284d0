import static java.lang.reflect.Modifier.PUBLIC;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamConstants;

/**
 * To deserialise, the library generates code that runs a superclass's constructor by name. A
 * loader that has another class of that name must not get its constructor run instead.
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
        } catch (VerifyError | IllegalAccessError refusal) {
            System.out.println(label + " refused");
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader library = new MemoryLoader(ClassLoader.getSystemClassLoader(), new Assembler("Root").constructor(PUBLIC),
                new Assembler("Middle").extend("Root").implement("java/io/Serializable").constructor(PUBLIC));
        Assembler leaf = new Assembler("Leaf").extend("Middle");
        deserialize("honest", new MemoryLoader(library, leaf));
        deserialize("impostor", new MemoryLoader(library, leaf, new Assembler("Root").constructor(PUBLIC)));
        deserialize("superclass", new MemoryLoader(library, leaf,
                new Assembler("jdk/internal/reflect/SerializationConstructorAccessorImpl").constructor(PUBLIC)));
    }
}
