import java.util.List;
import java.util.concurrent.CountDownLatch;

/** A thread's life: its states, its failure, its locals, and what outlives main. */
public class Threads {
    static volatile boolean stop;
    static final InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();

    public static void main(String[] args) throws InterruptedException {
        Thread main = Thread.currentThread();
        System.out.println(List.of(main, main.getState(), main.isDaemon(), main.getThreadGroup().getParent().getName()));

        inherited.set("inherited");
        CountDownLatch running = new CountDownLatch(1);
        Thread spinner = new Thread(() -> {
            System.out.println(Thread.currentThread().getName() + " " + inherited.get());
            running.countDown();
            while (!stop) {}
        }, "spinner é");
        System.out.println(spinner.getState() + " " + spinner.isAlive());
        spinner.start();
        running.await();
        // A loop with no call in it must still reach a safepoint.
        System.gc();
        System.out.println(spinner.getState() + " " + spinner.isAlive());
        StackTraceElement[] frames = spinner.getStackTrace();
        System.out.println(frames[frames.length - 1]);
        stop = true;
        spinner.join();
        System.out.println(spinner.getState() + " " + spinner.isAlive() + " " + spinner.getThreadGroup());
        Probe.attempt("second start", spinner::start);

        Thread failing = new Thread(() -> { throw new IllegalStateException("uncaught"); });
        failing.setUncaughtExceptionHandler((thread, thrown) -> {
            System.out.println(thread.isAlive() + " " + Probe.trace(thrown));
            throw new IllegalStateException("from the handler");
        });
        failing.start();
        failing.join();

        int[] squares = new int[200];
        Probe.inParallel(squares.length, id -> squares[id] = id * id);
        System.out.println(java.util.Arrays.stream(squares).sum());

        Probe.start(() -> {
            main.join();
            System.out.println("main is " + main.getState());
        });
    }
}
