// grants: loopback
// stress-interval: 20000
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.*;

/** Virtual threads that wait for sockets, pipes and selectors leave their carriers free. */
public class VirtualSockets {
    static final InetAddress HERE = InetAddress.getLoopbackAddress();

    static void awaitParked(Thread thread) throws InterruptedException {
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
    }

    static Thread startWaiting(String label, Probe.Question question) throws InterruptedException {
        Thread thread = Thread.startVirtualThread(() -> Probe.show(label, question));
        awaitParked(thread);
        return thread;
    }

    public static void main(String[] args) throws Exception {
        int count = 60;
        try (ServerSocket server = new ServerSocket(0, count, HERE); ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> answers = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                answers.add(threads.submit(() -> {
                    try (Socket client = new Socket(HERE, server.getLocalPort())) {
                        return client.getInputStream().read();
                    }
                }));
            }
            // No client gets its answer until all have connected.
            List<Socket> served = new ArrayList<>();
            while (served.size() < count) served.add(threads.submit(server::accept).get());
            for (Socket each : served) {
                each.getOutputStream().write(served.indexOf(each));
                each.close();
            }
            int sum = 0;
            for (Future<Integer> answer : answers) sum += answer.get();
            System.out.println(sum);

            Socket closed = new Socket(HERE, server.getLocalPort());
            Thread reader = startWaiting("closed", () -> closed.getInputStream().read());
            closed.close();
            reader.join();
            Socket interrupted = new Socket(HERE, server.getLocalPort());
            reader = startWaiting("interrupted", () -> interrupted.getInputStream().read());
            reader.interrupt();
            reader.join();
        }

        Pipe pipe = Pipe.open();
        Thread reader = startWaiting("pipe", () -> pipe.source().read(ByteBuffer.allocate(9)));
        pipe.sink().write(ByteBuffer.allocate(3));
        reader.join();
        try (Selector selector = Selector.open()) {
            pipe.source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
            reader = startWaiting("selector", selector::select);
            pipe.sink().close();
            reader.join();
        }
    }
}
