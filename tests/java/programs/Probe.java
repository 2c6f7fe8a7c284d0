import java.util.StringJoiner;

/** What the programs share: ways to print an outcome, and to wait for other threads. */
final class Probe {
    interface Action { void run() throws Throwable; }
    interface Question { Object ask() throws Throwable; }
    interface Task { void run(int id) throws Throwable; }

    private Probe() {}

    /** Prints the answer, or the class of what was thrown. */
    static void show(String label, Question question) {
        Object outcome;
        try {
            outcome = question.ask();
        } catch (Throwable thrown) {
            outcome = "threw " + thrown.getClass().getName();
        }
        System.out.println(label + ": " + outcome);
    }

    static void attempt(String label, Action action) {
        show(label, () -> {
            action.run();
            return "done";
        });
    }

    static Throwable thrownBy(Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            return thrown;
        }
        throw new AssertionError("nothing was thrown");
    }

    /** The whole stack trace, on one line. */
    static String trace(Throwable thrown) {
        StringJoiner frames = new StringJoiner(" < ", thrown.getClass().getName() + " at ", "");
        for (StackTraceElement frame : thrown.getStackTrace()) frames.add(frame.toString());
        return frames.toString();
    }

    static Thread start(Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Throwable thrown) {
                thrown.printStackTrace(System.out);
            }
        });
        thread.start();
        return thread;
    }

    static void inParallel(int count, Task task) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int id = i;
            threads[i] = start(() -> task.run(id));
        }
        for (Thread thread : threads) thread.join();
    }

    static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    /** Returns only if another thread can take the lock. */
    static void requireUnlocked(Object lock) throws InterruptedException {
        start(() -> {
            synchronized (lock) {
                System.out.println("another thread got the lock");
            }
        }).join();
    }
}
