// grants: trusted
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import sun.misc.Unsafe;
import sun.reflect.ReflectionFactory;

/** What only the real sun.misc.Unsafe allows: addresses, and the library's own fields and classes. */
@SuppressWarnings({"deprecation", "removal"})
public class UnsafeWithTrust {
    public static void main(String[] args) throws Throwable {
        Unsafe unsafe = UnsafeAccess.find();
        long block = unsafe.allocateMemory(16);
        unsafe.setMemory(block, 16, (byte) 1);
        unsafe.putInt(block + 4, 77);
        block = unsafe.reallocateMemory(block, 100_000);
        System.out.println(unsafe.getInt(block) + " " + unsafe.getInt(null, block + 4) + " " + unsafe.compareAndSwapLong(null, block + 8, 0, 1));

        ByteBuffer buffer = ByteBuffer.allocateDirect(8);
        unsafe.copyMemory(block, unsafe.getLong(buffer, unsafe.objectFieldOffset(Buffer.class.getDeclaredField("address"))), 8);
        System.out.println(buffer.get(4));
        unsafe.freeMemory(block);
        unsafe.freeMemory(0);
        Probe.show("negative size", () -> unsafe.allocateMemory(-1));
        Probe.attempt("clean a slice", () -> unsafe.invokeCleaner(buffer.slice()));
        unsafe.invokeCleaner(buffer);

        System.out.println(((byte[]) unsafe.getObject("text", unsafe.objectFieldOffset(String.class.getDeclaredField("value")))).length);
        System.out.println(((ArrayList<?>) unsafe.allocateInstance(ArrayList.class)).size());
        System.out.println(ReflectionFactory.getReflectionFactory().newConstructorForSerialization(ArrayList.class).getDeclaringClass());
        Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        var lookup = (MethodHandles.Lookup) unsafe.getObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field));
        System.out.println(lookup.findVirtual(String.class, "isLatin1", MethodType.methodType(boolean.class)).invoke("€"));
    }
}
