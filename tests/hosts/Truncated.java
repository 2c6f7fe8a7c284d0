import static java.nio.file.StandardOpenOption.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Touches a mapped file in every way after truncating it. Prints what does not throw InternalError. */
public class Truncated {
    static final int SIZE = 16384;
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    static long sum(Checksum checksum, ByteBuffer bytes) {
        checksum.update(bytes);
        return checksum.getValue();
    }

    static List<Callable<Object>> accesses(MappedByteBuffer map) {
        return List.of(
                () -> map.get(5), () -> map.put(5, (byte) 1), () -> map.getLong(3), () -> map.putDouble(8, 1),
                () -> map.asCharBuffer().get(), () -> map.get(new byte[100]), () -> map.put(new byte[100]),
                () -> map.asIntBuffer().get(new int[100]), () -> map.position(8).compact(), map::load, map::hashCode,
                () -> map.mismatch(ByteBuffer.allocate(100)),
                () -> (int) INTS.getVolatile(map, 0), () -> (int) INTS.getAcquire(map, 0),
                () -> (int) INTS.getAndAdd(map, 0, 1), () -> (int) INTS.getAndSet(map, 0, 1),
                () -> INTS.compareAndSet(map, 0, 0, 1), () -> INTS.weakCompareAndSet(map, 0, 0, 1),
                () -> sum(new CRC32(), map), () -> sum(new CRC32C(), map), () -> sum(new Adler32(), map),
                () -> {
                    Inflater inflater = new Inflater();
                    inflater.setInput(map);
                    return inflater.inflate(new byte[100]);
                },
                () -> {
                    Deflater deflater = new Deflater();
                    deflater.finish();
                    return deflater.deflate(map);
                },
                () -> {
                    new Deflater().setDictionary(map);
                    return null;
                });
    }

    public static void main(String[] arguments) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE)) {
            MappedByteBuffer map = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            file.truncate(0);
            List<Callable<Object>> accesses = accesses(map);
            // Enough rounds for the methods to be translated again, with their calls inlined.
            for (int i = 0; i < 300 * accesses.size(); i++) {
                map.clear();
                try {
                    System.out.println("access " + i % accesses.size() + " gave " + accesses.get(i % accesses.size()).call());
                } catch (InternalError expected) {
                    continue;
                }
            }
            file.write(ByteBuffer.wrap(new byte[] {42}), 5);
            System.out.println("grown again: " + map.get(5));
        }
    }
}
