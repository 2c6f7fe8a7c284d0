// grants: temp-folder file-mapping
import static java.nio.file.StandardOpenOption.*;

import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.*;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;

/** Channels of files and pipes: transfers, mapping, locks, and ending a blocked call. */
public class FileChannels {
    static final byte[] DATA = new Tally().bytes(300_000);

    static void files(Scratch s) throws Exception {
        try (FileChannel a = FileChannel.open(s.path("a"), CREATE, READ, WRITE);
                FileChannel b = FileChannel.open(s.path("b"), CREATE, READ, WRITE)) {
            ByteBuffer small = ByteBuffer.allocate(10), direct = ByteBuffer.allocateDirect(100);
            s.show("gather", () -> a.write(new ByteBuffer[] {ByteBuffer.wrap(DATA), ByteBuffer.allocate(0), direct}));
            s.show("positioned", () -> List.of(a.write(small, 400_000), a.position(), a.size(), a.read(small.clear(), 500_000)));
            s.show("scatter", () -> a.position(3).read(new ByteBuffer[] {small, direct.clear()}) + " " + direct.flip().hashCode());
            s.show("truncate", () -> List.of(a.position(350_000).truncate(250_000).position(), a.read(small.clear())));
            s.show("transferTo", () -> a.transferTo(1, Long.MAX_VALUE, b) + " " + b.position());
            s.show("transferFrom", () -> b.transferFrom(a.position(100), 50, 20_000) + " " + a.position());
            b.force(true);
            s.show("contents", () -> Arrays.hashCode(Files.readAllBytes(s.path("b"))));
            s.show("map", () -> {
                MappedByteBuffer shared = a.map(FileChannel.MapMode.READ_WRITE, 5001, 300_000).load();
                shared.putLong(0, 77);
                shared.force();
                a.map(FileChannel.MapMode.PRIVATE, 5001, 8).putLong(0, 78);
                a.read(small.clear(), 5001);
                return small.getLong(0) + " " + a.size();
            });
            try (FileLock lock = a.lock(0, 10, false); FileChannel again = FileChannel.open(s.path("a"), WRITE)) {
                s.show("overlapping lock", again::tryLock);
                s.show("other lock", () -> again.tryLock(10, 10, false).isValid() && lock.isValid());
            }
            Thread.currentThread().interrupt();
            s.show("interrupted", a::size);
            s.show("afterwards", () -> Thread.interrupted() + " " + a.isOpen());
        }
        try (var channel = AsynchronousFileChannel.open(s.path("b"), READ, WRITE)) {
            s.show("asynchronous", () -> channel.write(ByteBuffer.allocate(5), 1).get() + " " + channel.read(ByteBuffer.allocate(9), 0).get());
        }
    }

    static void pipes(Scratch s) throws Exception {
        Pipe pipe = Pipe.open();
        Thread writer = Probe.start(() -> {
            pipe.sink().write(ByteBuffer.wrap(DATA));
            pipe.sink().close();
        });
        s.show("through a pipe", () -> Arrays.equals(DATA, Channels.newInputStream(pipe.source()).readAllBytes()));
        writer.join();

        Pipe fromFile = Pipe.open();
        try (FileChannel file = FileChannel.open(Files.write(s.path("piped"), DATA))) {
            s.show("file into a pipe", () -> file.transferTo(1, 20_000, fromFile.sink()));
        }

        Pipe broken = Pipe.open();
        broken.source().configureBlocking(false);
        s.show("nothing yet", () -> broken.source().read(ByteBuffer.allocate(1)));
        broken.source().close();
        s.show("closed pipe", () -> broken.sink().write(ByteBuffer.allocate(1)));

        for (boolean interrupt : new boolean[] {true, false}) {
            Pipe idle = Pipe.open();
            Thread reader = Probe.start(() -> s.show("blocked read", () -> {
                try {
                    return idle.source().read(ByteBuffer.allocate(1));
                } catch (ClosedChannelException closed) {
                    return "ended, by interrupt: " + (closed instanceof ClosedByInterruptException);
                }
            }));
            Thread.sleep(30);
            if (interrupt) reader.interrupt(); else idle.source().close();
            reader.join();
        }
    }

    public static void main(String[] args) throws Exception {
        try (Scratch scratch = new Scratch()) {
            files(scratch);
            pipes(scratch);
        }
    }
}
