// not-in-a-host: signals belong to the host
// run: Signals chained
// run: Signals restored
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Handles signals that it sends to itself, and ends by one that runs the shutdown hooks. */
public class Signals {
    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"HUP", "WINCH", "IO", "CLD", "SIGINT", "int", ""}) {
            Probe.show(name, () -> new Signal(name).getNumber());
        }
        for (String name : new String[] {"KILL", "QUIT", "SEGV"}) {
            System.out.println(Probe.thrownBy(() -> Signal.handle(new Signal(name), signal -> {})));
        }
        Probe.attempt("unhandled", () -> Signal.raise(new Signal("ALRM")));

        BlockingQueue<String> seen = new LinkedBlockingQueue<>();
        SignalHandler noter = signal -> seen.add(signal + " on " + Thread.currentThread().getName() + " " + Thread.currentThread().isDaemon());
        for (String name : new String[] {"USR1", "ALRM", "WINCH"}) {
            Signal signal = new Signal(name);
            System.out.println(Signal.handle(signal, noter));
            Signal.raise(signal);
            System.out.println(seen.take());
            System.out.println(Signal.handle(signal, SignalHandler.SIG_IGN) == noter);
            new ProcessBuilder("sh", "-c", "kill -" + name + " $PPID").start().waitFor();
            System.out.println(Signal.handle(signal, SignalHandler.SIG_IGN));
        }

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook has run")));
        Signal term = new Signal("TERM");
        SignalHandler exit = Signal.handle(term, noter);
        Signal.raise(term);
        System.out.println(seen.take());
        Signal.handle(term, args[0].equals("restored") ? exit : signal -> {
            System.out.println("on the way out");
            exit.handle(signal);
        });
        Signal.raise(term);
        Thread.sleep(Long.MAX_VALUE);
    }
}
