// run: -Xmx64m -Djdk.virtualThreadScheduler.parallelism=3 VirtualMix 1 300
// stress-interval: 20000
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Virtual and platform threads wait in every way, in a seeded order, on shared monitors and locks and at any depth, while
 * another thread interrupts them and takes their stack traces. Each frame checks its values afterwards, and each monitor a count.
 *
 * <p>The arguments are the seed, and the number of steps for each thread.
 */
public class VirtualMix {
    static final class Room {
        final ReentrantLock lock = new ReentrantLock();
        long underMonitor, underLock;
    }

    static final ScopedValue<Random> DICE = ScopedValue.newInstance();
    static final List<Room> ROOMS = List.of(new Room(), new Room(), new Room(), new Room());
    static final LongAdder VISITS = new LongAdder();

    static void pause(Random dice) throws InterruptedException {
        switch (dice.nextInt(4)) {
            case 0 -> Thread.yield();
            case 1 -> LockSupport.parkNanos(dice.nextInt(50_000));
            case 2 -> TimeUnit.MICROSECONDS.sleep(dice.nextInt(50));
            default -> new byte[dice.nextInt(4000)].hashCode();
        }
    }

    /** Loses a count unless the room's monitor and lock each keep other threads out. */
    static void visit(Room room, Random dice) throws InterruptedException {
        synchronized (room) {
            switch (dice.nextInt(8)) {
                case 0 -> room.wait(1);
                case 1 -> room.notifyAll();
                default -> room.notify();
            }
            long before = room.underMonitor;
            synchronized (room) {
                Thread.yield();
            }
            room.underMonitor = before + 1;
        }
        room.lock.lock();
        long before = room.underLock;
        Thread.yield();
        room.underLock = before + 1;
        room.lock.unlock();
        VISITS.increment();
    }

    static void descend(int depth) throws InterruptedException {
        Random dice = DICE.get();
        long bits = dice.nextLong() >> dice.nextInt(64);
        int negative = -depth;
        double real = Double.longBitsToDouble(bits >>> 2);
        float small = depth / 3f;
        long[] copy = {bits};
        Object own = new Object();
        synchronized (own) {
            if (depth > 0) descend(depth - 1);
            else if (dice.nextBoolean()) pause(dice);
            else visit(ROOMS.get(dice.nextInt(ROOMS.size())), dice);
            if (!Thread.holdsLock(own)) throw new AssertionError("a monitor was lost");
        }
        if (copy[0] != bits || negative != -depth || Double.doubleToLongBits(real) != bits >>> 2 || small != depth / 3f) {
            throw new AssertionError("a value has changed");
        }
    }

    public static void main(String[] args) throws Exception {
        Random seeds = new Random(Long.parseLong(args[0]));
        int steps = Integer.parseInt(args[1]);
        LongAdder finished = new LongAdder();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            Random dice = new Random(seeds.nextLong());
            threads.add((i % 8 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> ScopedValue.where(DICE, dice).run(() -> {
                for (int step = 0; step < steps; step++) {
                    try {
                        descend(dice.nextInt(1 << dice.nextInt(7)));
                    } catch (InterruptedException meddled) {
                        Thread.yield();
                    }
                }
                finished.increment();
            })));
        }
        while (threads.stream().anyMatch(Thread::isAlive)) {
            threads.get(seeds.nextInt(threads.size())).interrupt();
            threads.get(seeds.nextInt(threads.size())).getStackTrace();
            Thread.sleep(1);
        }
        if (finished.sum() != threads.size()) throw new AssertionError("a thread has failed");
        if (ROOMS.stream().mapToLong(room -> room.underMonitor).sum() != VISITS.sum()
                || ROOMS.stream().mapToLong(room -> room.underLock).sum() != VISITS.sum()) {
            throw new AssertionError("a count was lost");
        }
        System.out.println(finished + " finished");
    }
}
