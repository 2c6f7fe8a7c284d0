import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/** Keeps a lent buffer, as it should not. */
public class Borrower {
    static ByteBuffer kept;
    static ByteBuffer slice;
    static IntBuffer ints;

    static int keep(ByteBuffer buffer) {
        kept = buffer;
        slice = buffer.slice(4, 8);
        ints = buffer.asIntBuffer();
        return buffer.get(0);
    }

    static void use(int way) throws Exception {
        switch (way) {
            case 0 -> kept.put(1, (byte) 9);
            case 1 -> slice.getLong(0);
            case 2 -> ints.get(0);
            case 3 -> kept.duplicate().get(new byte[16]);
            case 4 -> ByteBuffer.allocate(64).put(kept.asReadOnlyBuffer());
            case 5 -> kept.mismatch(ByteBuffer.allocate(16));
            case 6 -> StandardCharsets.ISO_8859_1.decode(kept.duplicate());
            case 7 -> MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).get(kept, 0);
            case 8 -> define(kept.duplicate());
            case 9 -> new CRC32().update(kept.duplicate());
            default -> Pipe.open().sink().write(kept.duplicate());
        }
    }

    static void define(ByteBuffer bytes) {
        try {
            new ClassLoader() { { defineClass(null, bytes, null); } };
        } catch (ClassFormatError expected) {
            return;
        }
    }

    static Thread scribble(ByteBuffer buffer) {
        Thread thread = new Thread(() -> {
            byte[] ones = new byte[buffer.capacity()];
            java.util.Arrays.fill(ones, (byte) 1);
            try {
                while (true) buffer.put(0, ones).putLong(8, -1);
            } catch (IllegalStateException revoked) {
                return;
            }
        });
        thread.start();
        return thread;
    }
}
