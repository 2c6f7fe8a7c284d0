// run: Exits return
// run: Exits throw
// run: Exits exit
// run: Exits halt
// run: Exits busy-daemons
// run: Exits exit-from-thread
// run: Exits daemon-exits-first
// run: Exits daemon-exits-late
// run: Exits daemon-races
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** The ways that a program ends: its exit code, and whether its shutdown hook runs, once. */
public class Exits {
    static final CountDownLatch hookStarted = new CountDownLatch(1);
    static volatile Object sink;

    static void daemon(Probe.Action action) throws InterruptedException {
        Probe.start(() -> {
            Thread thread = new Thread(() -> Probe.thrownBy(action));
            thread.setDaemon(true);
            thread.start();
        }).join();
    }

    static void blockInEveryWay() throws InterruptedException {
        daemon(() -> { for (;;) {} });
        daemon(() -> { for (;;) { sink = new int[100]; Thread.yield(); } });
        daemon(() -> { for (;;) LockSupport.park(); });
        daemon(() -> Thread.currentThread().join());
        for (int i = 0; i < 2; i++) daemon(() -> { synchronized (Exits.class) { Thread.sleep(Long.MAX_VALUE); } });
    }

    public static void main(String[] args) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            hookStarted.countDown();
            LockSupport.parkNanos(10_000_000);
            System.out.println("hook");
        }));
        Thread main = Thread.currentThread();
        switch (args[0]) {
            case "return" -> System.out.print("no newline ");
            case "throw" -> {
                Probe.start(() -> { main.join(); System.out.println("outlived main"); });
                System.out.println("[dies on purpose]");
                throw new IllegalStateException();
            }
            case "exit" -> {
                try {
                    System.exit(259);
                } finally {
                    System.out.println("finally must not run");
                }
            }
            case "halt" -> Runtime.getRuntime().halt(4);
            case "busy-daemons" -> blockInEveryWay();
            case "exit-from-thread" -> {
                blockInEveryWay();
                Probe.start(() -> System.exit(5));
                main.join();
            }
            case "daemon-exits-first" -> {
                daemon(() -> System.exit(0));
                hookStarted.await();
            }
            case "daemon-exits-late" -> daemon(() -> { hookStarted.await(); System.exit(0); });
            case "daemon-races" -> daemon(() -> { main.join(); System.exit(0); });
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
