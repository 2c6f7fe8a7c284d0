import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Starts virtual threads, and switches between two in each of the usual ways. A round does that 100,000 times. */
public class Switches {
    private static final int TIMES = 100_000;

    static Object start() throws InterruptedException {
        LongAdder ran = new LongAdder();
        Thread[] batch = new Thread[1000];
        for (int done = 0; done < TIMES; done += batch.length) {
            for (int i = 0; i < batch.length; i++) batch[i] = Thread.startVirtualThread(ran::increment);
            for (Thread thread : batch) thread.join();
        }
        return ran.sum();
    }

    /** Two threads that take turns. */
    abstract static class Pair implements Callable<Object> {
        final Thread[] threads = new Thread[2];
        final int depth;
        volatile int turns;

        Pair(int depth) { this.depth = depth; }

        abstract void takeTurn(int turn) throws InterruptedException;

        void play(int first, int frames) {
            if (frames > 0) {
                play(first, frames - 1);
                return;
            }
            try {
                for (int turn = first; turn < TIMES; turn += 2) takeTurn(turn);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public Object call() throws InterruptedException {
            threads[0] = Thread.ofVirtual().unstarted(() -> play(0, depth));
            threads[1] = Thread.ofVirtual().unstarted(() -> play(1, depth));
            for (Thread thread : threads) thread.start();
            for (Thread thread : threads) thread.join();
            return turns;
        }
    }

    static final class Parking extends Pair {
        Parking(int depth) { super(depth); }

        @Override
        void takeTurn(int turn) {
            while (turns != turn) LockSupport.park();
            turns = turn + 1;
            LockSupport.unpark(threads[(turn + 1) % 2]);
        }
    }

    static final class Waiting extends Pair {
        Waiting() { super(0); }

        @Override
        synchronized void takeTurn(int turn) throws InterruptedException {
            while (turns != turn) wait();
            turns = turn + 1;
            notify();
        }
    }

    public static void main(String[] args) throws Exception {
        Rounds.report("start", () -> Switches::start);
        Rounds.report("park", () -> new Parking(0));
        Rounds.report("park_100_deep", () -> new Parking(100));
        Rounds.report("wait", Waiting::new);
    }
}
