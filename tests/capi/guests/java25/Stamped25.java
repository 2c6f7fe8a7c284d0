import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads and arenas, for templates. */
public class Stamped25 {
    static int count;

    /** They sleep inside a monitor, which takes each of the scheduler's kinds of thread. */
    static int runVirtualThreads(int number) throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < number; i++) {
            threads.add(Thread.startVirtualThread(() -> {
                synchronized (Stamped25.class) {
                    LockSupport.parkNanos(100_000);
                    count++;
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        return count;
    }

    static void leaveOneParked() { Thread.ofVirtual().name("dozer").start(() -> { while (true) LockSupport.park(); }); }

    static Arena arena;
    static MemorySegment segment;

    static void allocate() {
        arena = Arena.ofShared();
        segment = arena.allocate(1000, 256);
    }

    static long swap(long value) {
        long before = segment.get(ValueLayout.JAVA_LONG.withByteAlignment(256), 256);
        segment.set(ValueLayout.JAVA_LONG, 256, value);
        return before;
    }

    static void close() { arena.close(); }
}
