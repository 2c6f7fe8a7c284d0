// grants: subprocesses environment temp-folder
// stress-interval: 20000
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Starts programs, connects their streams, looks at them and ends them. */
public class Subprocesses {
    static ProcessBuilder shell(String script) {
        return new ProcessBuilder("sh", "-c", script);
    }

    static String outcome(Process process) throws Exception {
        process.getOutputStream().close();
        return List.of(new String(process.getInputStream().readAllBytes()).strip(),
                new String(process.getErrorStream().readAllBytes()).strip(), process.waitFor()).toString();
    }

    static void run(String label, ProcessBuilder builder) throws Exception {
        System.out.println(label + ": " + outcome(builder.start()));
    }

    /** Gives a shell that has started, and that goes on when its input is closed. */
    static Process waiting(String before, String after) throws IOException {
        Process process = shell(before + " echo; read line; " + after).start();
        process.getInputStream().read();
        return process;
    }

    public static void main(String[] args) throws Exception {
        basics();
        Path folder = Files.createTempDirectory("sub processes é");
        files(folder);
        for (File file : folder.toFile().listFiles()) file.delete();
        Files.delete(folder);
        handles();
    }

    static void basics() throws Exception {
        run("streams", shell("echo out; echo error >&2; exit 3"));
        run("joined", shell("echo out; echo error >&2").redirectErrorStream(true));
        run("words", new ProcessBuilder("printf", "<%s>", "", "a b", "é€", "$HOME"));
        run("signalled", shell("kill -TERM $$"));
        run("descriptors", shell("for n in 3 4 5 6 7 8 9 11 12; do test -e /proc/$$/fd/$n && echo $n; done; true"));
        run("closed pipe", shell("yes | head -1"));
        run("inherited environment", shell("echo $LC_ALL"));
        ProcessBuilder bare = new ProcessBuilder("env");
        bare.environment().clear();
        run("no environment", bare);
        bare.environment().put("ONLY", "é=1");
        run("own environment", bare);
        shell("echo inherited").inheritIO().start().waitFor();
        shell("echo joined and inherited >&2").redirectOutput(Redirect.INHERIT).redirectErrorStream(true).start().waitFor();

        Process copier = new ProcessBuilder("cat").start();
        Probe.start(() -> {
            try (OutputStream input = copier.getOutputStream()) {
                input.write(new byte[300_000]);
            }
        });
        System.out.println("copied " + copier.getInputStream().readAllBytes().length + " " + copier.waitFor());
        List<Process> line = ProcessBuilder.startPipeline(
                List.of(shell("echo b; echo a"), new ProcessBuilder("sort"), new ProcessBuilder("tr", "a-z\\n", "A-Z ")));
        System.out.println("pipeline: " + outcome(line.get(2)));

        for (ProcessBuilder wrong : List.of(new ProcessBuilder("no such program"), new ProcessBuilder(""), new ProcessBuilder("/dev/null"),
                new ProcessBuilder("true").directory(new File("/no/such/folder")), new ProcessBuilder("true", "x".repeat(200_000)))) {
            // Updates of the library word the rest differently.
            String message = Probe.thrownBy(wrong::start).getCause().getMessage();
            System.out.println(message.replaceAll(".*error[=: ]+(\\d+)\\W+([\\w ]*\\w).*", "$1 $2"));
        }
    }

    static void files(Path folder) throws Exception {
        File log = folder.resolve("log").toFile();
        run("to a file", shell("echo one").redirectOutput(log));
        run("appended", shell("echo two >&2").redirectError(Redirect.appendTo(log)));
        run("from a file", new ProcessBuilder("paste", "-s").redirectInput(log));
        run("folder", new ProcessBuilder("ls").directory(folder.toFile()));
        Files.writeString(folder.resolve("script"), "echo \"$1\"\n").toFile().setExecutable(true);
        run("script without #!", new ProcessBuilder("./script", "a b").directory(folder.toFile()));
    }

    static void handles() throws Exception {
        ProcessHandle self = ProcessHandle.current();
        Process child = waiting("", "exit 7");
        ProcessHandle handle = child.toHandle();
        System.out.println(child.isAlive() + " " + handle.isAlive() + " " + child.waitFor(1, TimeUnit.MILLISECONDS));
        System.out.println(handle.parent().get().equals(self) + " " + self.children().anyMatch(handle::equals) + " "
                + ProcessHandle.allProcesses().anyMatch(self::equals) + " " + ProcessHandle.of(child.pid()).get().equals(handle));
        ProcessHandle.Info info = handle.info();
        System.out.println(info.command().get() + " " + List.of(info.arguments().get()) + " " + info.totalCpuDuration().isPresent()
                + " " + (Duration.between(info.startInstant().get(), Instant.now()).abs().toHours() == 0));
        Probe.show("exit value", child::exitValue);
        Thread.currentThread().interrupt();
        Probe.show("interrupted", child::waitFor);
        child.getOutputStream().close();
        System.out.println(child.onExit().get().exitValue() + " " + handle.isAlive() + " " + handle.destroy() + " " + handle.parent());

        child = waiting("", "");
        child.toHandle().destroy();
        System.out.println("destroyed " + child.waitFor());
        child = waiting("trap '' TERM;", "");
        child.toHandle().destroy();
        child.toHandle().destroyForcibly();
        System.out.println("killed " + child.waitFor());

        child = waiting("sleep 600 &", "wait $!");
        ProcessHandle grandchild = child.descendants().findAny().get();
        child.getOutputStream().close();
        var end = grandchild.onExit();
        System.out.println("grandchild " + grandchild.destroyForcibly() + " " + end.get().isAlive() + " " + child.waitFor());
        System.out.println(ProcessHandle.of(Integer.MAX_VALUE) + " " + ProcessHandle.of(-1));
        Probe.show("self", self::destroy);
    }
}
