import static java.lang.foreign.ValueLayout.*;
import static java.nio.file.StandardOpenOption.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Uses memory segments, for segments_test.c. */
public class Arenas {
    static final int MIB = 1 << 20;
    static Arena arena;
    static MemorySegment kept;

    static Arena open(String kind) {
        return switch (kind) {
            case "global" -> Arena.global();
            case "auto" -> Arena.ofAuto();
            case "confined" -> Arena.ofConfined();
            default -> Arena.ofShared();
        };
    }

    /** Fills an arena up to the limit, and gives how many mebibytes that took. */
    static int hoard(String kind) {
        arena = open(kind);
        List<MemorySegment> all = new ArrayList<>();
        try {
            while (true) all.add(arena.allocate(MIB).fill((byte) 1));
        } catch (OutOfMemoryError full) {
            return all.size();
        }
    }

    static void close() {
        arena.close();
    }

    static void drop(int count, long bytes) {
        for (int i = 0; i < count; i++) Arena.ofAuto().allocate(bytes).fill((byte) 1);
    }

    static void map(String path, String mode, long bytes) throws Exception {
        arena = Arena.ofShared();
        try (FileChannel file = FileChannel.open(Path.of(path), CREATE, READ, WRITE)) {
            kept = file.map(mode.equals("private") ? FileChannel.MapMode.PRIVATE : FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
        }
    }

    static void allocate(long bytes) {
        arena = Arena.ofShared();
        kept = arena.allocate(bytes, 8);
    }

    static void keep(ByteBuffer buffer) {
        kept = MemorySegment.ofBuffer(buffer);
    }

    /** Uses the kept segment until that fails. */
    static void work(int way) {
        MemorySegment segment = kept;
        long half = segment.byteSize() / 2;
        while (true) {
            switch (way) {
                case 0 -> segment.fill((byte) 1);
                case 1 -> MemorySegment.copy(segment, 0, segment, half, half);
                case 2 -> MemorySegment.mismatch(segment, 0, half, segment, 0, half);
                case 3 -> segment.set(JAVA_LONG, half, 1);
                default -> JAVA_LONG.varHandle().getAndAdd(segment, half, 1L);
            }
        }
    }

    static void churnOnce() {
        try (Arena next = Arena.ofShared()) {
            kept = next.allocate(400_000, 8).fill((byte) 1);
            new java.util.zip.CRC32().update(kept.asSlice(0, 64).asByteBuffer());
            JAVA_LONG.varHandle().getVolatile(kept, 0L);
        }
    }

    static void churn() {
        while (true) churnOnce();
    }

    static volatile boolean sawFreedMemory;

    /** Starts a thread that reads whichever segment is the newest. Freed memory would be zero. */
    static void watch() {
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                try {
                    if ((long) JAVA_LONG.varHandle().getVolatile(kept, 0L) == 0) sawFreedMemory = true;
                } catch (IllegalStateException closed) {
                    Thread.yield();
                }
            }
        });
    }

    static boolean sawFreedMemory() {
        return sawFreedMemory;
    }
}
