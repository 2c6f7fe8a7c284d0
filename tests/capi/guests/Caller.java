import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A guest that uses the network. A method that gives text gives "done", or the exception's message. */
public class Caller {
    interface Action { void run() throws IOException; }

    static final InetAddress HERE = InetAddress.getLoopbackAddress();
    static final List<Object> KEPT = new ArrayList<>();

    static String outcome(Action action) {
        try {
            action.run();
            return "done";
        } catch (IOException failure) {
            return failure.getMessage();
        }
    }

    static String connect(String host, int port) { return outcome(() -> new Socket(host, port).close()); }

    /** The address claims a name that no look-up has given it. */
    static String connectAs(String name, String address, int port) {
        return outcome(() -> new Socket(InetAddress.getByAddress(name, InetAddress.getByName(address).getAddress()), port).close());
    }

    static String connectToMapped(int port) {
        byte[] mapped = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, 127, 0, 0, 1};
        return outcome(() -> new Socket(Inet6Address.getByAddress(null, mapped, 0), port).close());
    }

    static String connectChannel(int port) { return outcome(() -> SocketChannel.open(new InetSocketAddress(HERE, port)).close()); }
    static String lookUp(String name) { return outcome(() -> InetAddress.getByName(name)); }
    static String listen(String address, int port) { return outcome(() -> new ServerSocket(port, 1, InetAddress.getByName(address)).close()); }
    static String connectToPath(String path) { return outcome(() -> SocketChannel.open(UnixDomainSocketAddress.of(path)).close()); }

    static String listenOnPath(String path) {
        return outcome(() -> KEPT.add(ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(path))));
    }

    static DatagramSocket datagrams;

    static int openDatagrams() throws IOException {
        datagrams = new DatagramSocket(0, HERE);
        return datagrams.getLocalPort();
    }

    static String send(int port) { return outcome(() -> datagrams.send(new DatagramPacket(new byte[1], 1, HERE, port))); }

    static int receive() throws IOException {
        DatagramPacket packet = new DatagramPacket(new byte[1], 1);
        datagrams.receive(packet);
        return packet.getData()[0];
    }

    static String interfaces() throws IOException {
        return NetworkInterface.networkInterfaces().allMatch(each -> each.inetAddresses().allMatch(InetAddress::isLoopbackAddress))
                + " " + InetAddress.getLocalHost();
    }

    static long sizeOfCertificates() throws IOException { return Files.size(Path.of(System.getProperty("java.home"), "lib/security/cacerts")); }

    /** Sends a byte, and gives the one that comes back. */
    static int ask(int port, int question) throws IOException {
        try (Socket socket = new Socket(HERE, port)) {
            socket.getOutputStream().write(question);
            return socket.getInputStream().read();
        }
    }

    /** The server at `port` neither reads nor writes. */
    static void waitForEver(String kind, int port) throws IOException {
        try (Socket socket = new Socket(HERE, port); ServerSocket server = new ServerSocket(0, 1, HERE); Selector selector = Selector.open();
                DatagramChannel channel = DatagramChannel.open().bind(new InetSocketAddress(HERE, 0))) {
            socket.setSoLinger(true, 60000);
            switch (kind) {
                case "read" -> socket.getInputStream().read();
                case "write" -> { for (byte[] bytes = new byte[1 << 16];;) socket.getOutputStream().write(bytes); }
                case "accept" -> server.accept();
                case "receive" -> channel.receive(ByteBuffer.allocate(1));
                case "select" -> selector.select();
                case "look-up" -> InetAddress.getByName("silent" + System.nanoTime() + ".example.test");
                default -> throw new AssertionError(kind);
            }
        }
    }

    static void waitInBackground(String kind, int port) { new Thread(() -> outcome(() -> waitForEver(kind, port))).start(); }

    static int hoardSockets() {
        try {
            while (true) KEPT.add(SocketChannel.open());
        } catch (IOException full) {
            return KEPT.size();
        }
    }
}
