import java.util.concurrent.locks.LockSupport;

/** A program with virtual threads, for the dumps to look at. */
public class VirtualSubject {
    static final class OnlyInFrames {}

    static volatile boolean isSpinning;

    static void keepAndPark() {
        OnlyInFrames local = new OnlyInFrames();
        synchronized (new Subject.Base()) {
            while (local.hashCode() != 0) LockSupport.park();
        }
    }

    /** Each value of `path` gives another stack. */
    static void wander(int path) {
        if (path == 1) keepAndPark();
        else if (path % 2 == 0) wander(path / 2);
        else wander(path >> 1);
    }

    static void spin() {
        isSpinning = true;
        while (true) {}
    }

    static void startParked(String name, int count, java.util.function.IntConsumer body) {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int number = i;
            threads[i] = Thread.ofVirtual().name(name).start(() -> body.accept(number));
        }
        for (Thread thread : threads) {
            while (thread.getState() != Thread.State.WAITING) Thread.yield();
        }
    }

    public static void main(String[] args) throws Exception {
        Subject.fill(10);
        Thread.startVirtualThread(() -> {}).join();
        Thread.ofVirtual().unstarted(() -> {});
        startParked("crowd", 3000, number -> keepAndPark());
        startParked("loner", Integer.getInteger("loners"), number -> wander(number + 2));
        Thread.startVirtualThread(VirtualSubject::spin);
        while (!isSpinning) Thread.yield();
        System.out.println("ready");
        System.in.read();
    }
}
