// grants: temp-folder loopback
// stress-interval: 20000
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.CRC32;

/** Each kind of socket, against servers of its own on the loopback address. */
public class Sockets {
    static final InetAddress HERE = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(HERE, 0);

    static ByteBuffer bytes(String text) { return ByteBuffer.wrap(text.getBytes()); }
    static String text(ByteBuffer filled) { return new String(filled.array(), 0, filled.position()); }

    static void showFailure(String label, Probe.Action action) {
        System.out.println(label + ": " + Probe.thrownBy(action));
    }

    static void streams() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 5, HERE); Socket client = new Socket("localhost", server.getLocalPort());
                Socket served = server.accept()) {
            System.out.println(served.getRemoteSocketAddress().equals(client.getLocalSocketAddress()) + " " + served.getInetAddress());
            byte[] large = new byte[6 << 20];
            new Random(1).nextBytes(large);
            Thread writer = Probe.start(() -> {
                client.getOutputStream().write(large);
                client.shutdownOutput();
            });
            CRC32 sum = new CRC32();
            byte[] part = new byte[70000];
            for (int count; (count = served.getInputStream().read(part)) >= 0;) sum.update(part, 0, count);
            writer.join();
            System.out.println(sum.getValue());

            client.setSoTimeout(20);
            showFailure("read", () -> client.getInputStream().read());
            client.setSoTimeout(0);
            client.setOOBInline(true);
            served.sendUrgentData(7);
            System.out.println(client.getInputStream().read() + " " + client.getInputStream().available());
            client.setTcpNoDelay(true);
            client.setKeepAlive(true);
            client.setSoLinger(true, 9);
            client.setSendBufferSize(20000);
            client.setTrafficClass(0x10);
            System.out.println(List.of(client.getTcpNoDelay(), client.getKeepAlive(), client.getSoLinger(), client.getSendBufferSize(),
                    client.getTrafficClass()));
            client.setOption(jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE, 77);
            System.out.println(client.getOption(jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE));
            showFailure("bind", () -> new ServerSocket(server.getLocalPort(), 5, HERE));
            server.setSoTimeout(20);
            showFailure("accept", server::accept);
            served.setSoLinger(true, 0);
            served.close();
            showFailure("reset", () -> client.getInputStream().read());
            showFailure("write", () -> client.getOutputStream().write(1));
        }
        try (Socket unheard = new Socket()) {
            unheard.bind(ANY_PORT);
            showFailure("connect", () -> new Socket(HERE, unheard.getLocalPort()));
            showFailure("timed connect", () -> new Socket().connect(unheard.getLocalSocketAddress(), 5000));
        }
    }

    /** Whether or not the wait has begun by then, it ends with this kind of exception. */
    static void endWait(String label, Class<?> kind, Probe.Action waiting, Closeable closed) throws Exception {
        Thread thread = Probe.start(() -> System.out.println(label + ": " + kind.isInstance(Probe.thrownBy(waiting))));
        Thread.sleep(20);
        if (closed != null) closed.close(); else thread.interrupt();
        thread.join();
    }

    static void endedWaits() throws Exception {
        ServerSocket server = new ServerSocket(0, 5, HERE);
        Socket client = new Socket(HERE, server.getLocalPort());
        SocketChannel channel = SocketChannel.open(server.getLocalSocketAddress());
        try (Socket first = server.accept(); Socket second = server.accept()) {
            endWait("closed read", SocketException.class, () -> client.getInputStream().read(), client);
            endWait("interrupted read", ClosedByInterruptException.class, () -> channel.read(ByteBuffer.allocate(1)), null);
            System.out.println(first.getInputStream().read() + " " + second.getInputStream().read());
        }
        endWait("closed accept", SocketException.class, server::accept, server);
        DatagramSocket datagrams = new DatagramSocket(ANY_PORT);
        endWait("closed receive", SocketException.class, () -> datagrams.receive(new DatagramPacket(new byte[1], 1)), datagrams);
    }

    static void selectors() throws Exception {
        try (Selector selector = Selector.open(); ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT);
                SocketChannel client = SocketChannel.open()) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            System.out.println(server.accept() + " " + selector.selectNow() + " " + selector.select(10));
            selector.wakeup();
            System.out.println(selector.select());
            client.configureBlocking(false);
            client.connect(server.getLocalAddress());
            System.out.println(selector.select(key -> System.out.println(key.isAcceptable())));
            try (SocketChannel served = server.accept()) {
                while (!client.finishConnect()) Thread.yield();
                SelectionKey key = client.register(selector, SelectionKey.OP_READ);
                System.out.println(client.read(ByteBuffer.allocate(1)));
                served.write(new ByteBuffer[] {bytes("gath"), bytes("ered")});
                selector.select();
                ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocate(9)};
                System.out.println(key.isReadable() + " " + client.read(parts) + " " + text(parts[0]) + " " + text(parts[1]));
                while (client.write(ByteBuffer.allocate(1 << 16)) != 0) continue;
            }
        }
    }

    static void datagrams() throws Exception {
        try (DatagramChannel first = DatagramChannel.open().bind(ANY_PORT); DatagramChannel second = DatagramChannel.open().bind(ANY_PORT)) {
            for (String message : List.of("whole", "", "cut short here")) {
                ByteBuffer buffer = ByteBuffer.allocate(9);
                first.send(bytes(message), second.getLocalAddress());
                System.out.println(second.receive(buffer).equals(first.getLocalAddress()) + " " + text(buffer));
            }
            first.connect(second.getLocalAddress());
            second.connect(first.getLocalAddress());
            first.write(new ByteBuffer[] {bytes("one "), bytes("datagram")});
            ByteBuffer[] parts = {ByteBuffer.allocate(5), ByteBuffer.allocate(20)};
            System.out.println(second.read(parts) + " " + text(parts[1]));
            SocketAddress before = second.getLocalAddress();
            second.disconnect();
            System.out.println(before.equals(second.getLocalAddress()) + " " + second.getOption(StandardSocketOptions.IP_MULTICAST_TTL));
            second.configureBlocking(false);
            System.out.println(second.receive(ByteBuffer.allocate(1)));
        }
    }

    static void unixSockets() throws Exception {
        Path folder = Files.createTempDirectory("s");
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("é socket"));
        showFailure("missing", () -> SocketChannel.open(address));
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                SocketChannel client = SocketChannel.open(address); SocketChannel served = server.accept()) {
            client.write(bytes("by path"));
            ByteBuffer buffer = ByteBuffer.allocate(20);
            served.read(buffer);
            System.out.println(List.of(text(buffer), server.getLocalAddress().equals(address), served.getLocalAddress().equals(address),
                    client.getLocalAddress(), served.getRemoteAddress()));
            showFailure("taken", () -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address));
        }
        showFailure("long", () -> SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve("x".repeat(120)))));
        Files.delete(address.getPath());
        Files.delete(folder);
    }

    static void asynchronous() throws Exception {
        AsynchronousChannelGroup group = AsynchronousChannelGroup.withFixedThreadPool(2, Executors.defaultThreadFactory());
        AsynchronousServerSocketChannel server = AsynchronousServerSocketChannel.open(group).bind(ANY_PORT);
        Future<AsynchronousSocketChannel> served = server.accept();
        AsynchronousSocketChannel client = AsynchronousSocketChannel.open(group);
        client.connect(server.getLocalAddress()).get();
        ByteBuffer buffer = ByteBuffer.allocate(20);
        Future<Integer> count = served.get().read(buffer);
        client.write(bytes("later")).get();
        System.out.println(count.get() + " " + text(buffer));
        group.shutdownNow();
        System.out.println(group.awaitTermination(1, TimeUnit.MINUTES));
    }

    static void interfaces() throws Exception {
        NetworkInterface loopback = NetworkInterface.getByInetAddress(HERE);
        System.out.println(List.of(loopback, loopback.isLoopback(), loopback.isUp(), loopback.isPointToPoint(), loopback.getMTU(),
                loopback.equals(NetworkInterface.getByIndex(loopback.getIndex())), Collections.list(NetworkInterface.getNetworkInterfaces()).contains(loopback)));
        loopback.getInterfaceAddresses().stream().map(String::valueOf).sorted().forEach(System.out::println);
        System.out.println(loopback.getHardwareAddress() + " " + NetworkInterface.getByName("absent0") + " " + InetAddress.getByName("localhost"));
    }

    public static void main(String[] args) throws Exception {
        streams();
        endedWaits();
        selectors();
        datagrams();
        unixSockets();
        asynchronous();
        interfaces();
    }
}
