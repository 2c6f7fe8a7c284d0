// run: -Djdk.virtualThreadScheduler.parallelism=1 VirtualPipes
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.Arrays;
import java.util.concurrent.FutureTask;

/** Virtual threads that wait for pipes, and would starve each other of their one carrier. */
public class VirtualPipes {
    public static void main(String[] args) throws Exception {
        byte[] data = new Tally().bytes(300_000);
        Pipe pipe = Pipe.open();
        var read = new FutureTask<>(() -> Channels.newInputStream(pipe.source()).readAllBytes());
        Thread.startVirtualThread(read);
        Thread.startVirtualThread(new FutureTask<>(() -> {
            try (var sink = pipe.sink()) {
                for (ByteBuffer rest = ByteBuffer.wrap(data); rest.hasRemaining(); ) sink.write(rest);
                return null;
            }
        }));
        System.out.println("through a pipe: " + Arrays.equals(data, read.get()));

        for (boolean interrupt : new boolean[] {true, false}) {
            Pipe idle = Pipe.open();
            Thread reader = Thread.startVirtualThread(() -> System.out.println(Tally.outcomeOf(() -> {
                try {
                    return idle.source().read(ByteBuffer.allocate(1));
                } catch (ClosedChannelException closed) {
                    return "ended, by interrupt: " + (closed instanceof ClosedByInterruptException);
                }
            })));
            Thread.sleep(30);
            if (interrupt) reader.interrupt(); else idle.source().close();
            reader.join();
        }
    }
}
