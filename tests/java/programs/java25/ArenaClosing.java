// grants: temp-folder file-mapping
import static java.lang.foreign.ValueLayout.*;
import static java.nio.file.StandardOpenOption.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;

/**
 * Closes shared arenas while other threads use them. An access that came too late would fault in a mapped file, and
 * would otherwise read zero, or write into the memory of the next arena.
 */
public class ArenaClosing {
    static final int WAYS = 8;
    static final long PATTERN = 0x0101010101010101L;

    static void use(MemorySegment segment, int way, byte[] ones) {
        long at = segment.byteSize() - 8;
        long seen = PATTERN;
        switch (way) {
            case 0 -> seen = segment.get(JAVA_LONG, at);
            case 1 -> seen = (long) JAVA_LONG.varHandle().getAndBitwiseOr(segment, at, 1L);
            case 2 -> seen = segment.asByteBuffer().putLong(0, PATTERN).getLong((int) at);
            case 3 -> segment.fill((byte) 1);
            case 4 -> MemorySegment.copy(ones, 0, segment, JAVA_BYTE, 0, ones.length);
            case 5 -> seen = segment.mismatch(MemorySegment.ofArray(ones)) < 0 ? PATTERN : 0;
            case 6 -> seen = (long) JAVA_LONG.varHandle().getAndSet(segment, at, PATTERN);
            default -> {
                if (segment.isMapped()) segment.load();
                seen = segment.asSlice(at).toArray(JAVA_LONG)[0];
            }
        }
        if (seen != PATTERN) System.out.println("way " + way + " saw " + seen);
    }

    static void race(Random random, FileChannel file) throws Exception {
        byte[] ones = new byte[random.nextBoolean() ? 64 : 600_000];
        java.util.Arrays.fill(ones, (byte) 1);
        Arena arena = Arena.ofShared();
        MemorySegment segment = random.nextBoolean() ? arena.allocate(ones.length, 8)
                : file.map(FileChannel.MapMode.READ_WRITE, 0, ones.length, arena);
        segment.fill((byte) 1);
        CountDownLatch started = new CountDownLatch(3);
        List<Thread> users = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            int way = random.nextInt(WAYS);
            users.add((i == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> {
                try {
                    started.countDown();
                    for (int uses = 1; true; uses++) {
                        use(segment, way, ones);
                        if (uses % 16 == 0) Thread.yield();
                    }
                } catch (IllegalStateException closed) {
                    if (segment.scope().isAlive()) System.out.println("refused too early");
                } catch (Throwable thrown) {
                    System.out.println("way " + way + " threw " + thrown);
                }
            }));
        }
        started.await();
        if (random.nextInt(40) == 0) System.gc();
        arena.close();
        try (Arena next = Arena.ofConfined()) {
            MemorySegment fresh = next.allocate(ones.length, 8);
            for (Thread user : users) user.join();
            if (fresh.mismatch(MemorySegment.ofArray(new byte[ones.length])) >= 0) System.out.println("written after closing");
        }
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 40;
        try (FileChannel file = FileChannel.open(Files.createTempFile("closing", null), READ, WRITE, DELETE_ON_CLOSE)) {
            Probe.inParallel(2, id -> {
                Random random = new Random(id);
                for (int round = 0; round < rounds; round++) race(random, file);
            });
        }
        System.out.println("closed " + 2 * rounds + " arenas");
    }
}
