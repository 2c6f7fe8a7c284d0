import static java.lang.foreign.ValueLayout.*;
import static java.nio.file.StandardOpenOption.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** As Truncated, for a segment. Prints how many accesses throw InternalError. */
public class TruncatedSegment {
    public static void main(String[] arguments) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("segment"), CREATE, READ, WRITE); Arena arena = Arena.ofShared()) {
            MemorySegment map = file.map(FileChannel.MapMode.READ_WRITE, 0, 16384, arena);
            file.truncate(0);
            List<Runnable> accesses = List.of(
                    () -> map.get(JAVA_INT, 4), () -> map.setAtIndex(JAVA_DOUBLE, 1, 1), () -> map.get(JAVA_BOOLEAN, 0),
                    () -> JAVA_LONG.varHandle().getAndBitwiseOr(map, 0L, 1L), () -> map.fill((byte) 1),
                    () -> map.toArray(JAVA_INT), () -> map.getString(0), map::load,
                    () -> map.mismatch(MemorySegment.ofArray(new byte[100])));
            int faults = 0;
            for (Runnable access : accesses) {
                try {
                    access.run();
                } catch (InternalError expected) {
                    faults++;
                }
            }
            System.out.println(faults + " of " + accesses.size());
        }
    }
}
