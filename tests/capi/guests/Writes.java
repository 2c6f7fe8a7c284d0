import static java.nio.file.StandardOpenOption.*;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Every way to make a file longer. */
public class Writes {
    static void grow(String way, int size) throws IOException {
        Path path = Path.of("grown"), source = Path.of("source");
        Files.deleteIfExists(path);
        if (way.equals("copy")) Files.copy(source, path);
        try (FileChannel channel = FileChannel.open(path, CREATE, READ, WRITE);
             FileChannel from = FileChannel.open(source);
             RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
             FileOutputStream appended = new FileOutputStream(path.toFile(), true)) {
            switch (way) {
                case "array" -> file.write(new byte[size]);
                case "append" -> appended.write(new byte[size]);
                case "length" -> file.setLength(size);
                case "position" -> channel.write(ByteBuffer.allocate(1), size);
                case "gather" -> channel.position(size).write(new ByteBuffer[] {ByteBuffer.allocate(1), ByteBuffer.allocate(1)});
                case "transfer to" -> from.transferTo(0, 1, channel.position(size));
                case "transfer from" -> channel.transferFrom(from, 0, size);
                case "map" -> channel.map(FileChannel.MapMode.READ_WRITE, 0, size);
                default -> throw new AssertionError(way);
            }
        }
    }

    static int firstByte(String path) throws IOException {
        try (FileInputStream in = new FileInputStream(path)) {
            return in.read();
        }
    }
}
