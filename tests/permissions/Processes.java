import java.io.File;
import java.util.ArrayList;
import java.util.List;
import sun.misc.Signal;

/** Starts and looks for processes, for subprocesses_test.cc. */
public class Processes {
    static final List<Process> kept = new ArrayList<>();

    public static String attempt(String action, String text, String other) {
        try {
            return String.valueOf(act(action, text, other));
        } catch (Exception | OutOfMemoryError thrown) {
            return thrown.getClass().getSimpleName() + ": " + thrown.getMessage();
        }
    }

    static Process keep(ProcessBuilder builder) throws Exception {
        kept.add(builder.start());
        return kept.get(kept.size() - 1);
    }

    static String outcome(ProcessBuilder builder) throws Exception {
        Process process = builder.start();
        return new String(process.getInputStream().readAllBytes()) + process.onExit().get().waitFor();
    }

    static Object act(String action, String text, String other) throws Exception {
        ProcessBuilder shell = new ProcessBuilder("/bin/sh", "-c", text);
        ProcessHandle self = ProcessHandle.current();
        switch (action) {
            case "run": return outcome(shell);
            case "run in": return outcome(shell.directory(new File(other)));
            case "run into": return outcome(shell.redirectOutput(new File(other)));
            case "inherit": return outcome(shell.inheritIO());
            case "long command": return outcome(new ProcessBuilder("true", "x".repeat(7 << 20)));
            case "start": return keep(shell).pid();
            case "wait": return kept.get(0).waitFor();
            case "read": return kept.get(0).getInputStream().read();
            case "await": return ProcessHandle.of(Long.parseLong(text)).get().onExit().get();
            case "destroy": return kept.get(0).destroyForcibly().waitFor();
            case "hoard": while (true) keep(shell);
            case "find": return ProcessHandle.of(Long.parseLong(text)).isPresent();
            case "look": return List.of(self.isAlive(), self.parent(), self.descendants().count(), self.info(),
                    ProcessHandle.allProcesses().toList().equals(List.of(self)));
            case "handle signal": return Signal.handle(new Signal(text), signal -> {});
            case "raise signal": Signal.raise(new Signal(text)); return true;
            default: throw new AssertionError(action);
        }
    }
}
