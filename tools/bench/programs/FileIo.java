import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.concurrent.Callable;

/** Text and binary files, written and read through the usual layers of streams. */
class FileIo implements Callable<Long> {
    @Override
    public Long call() throws IOException {
        Path file = Files.createTempFile("bench", null);
        long sum = 0;
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
            for (int i = 0; i < 25_000; i++) out.println("entry " + i + " of the journal, " + (i % 50 == 0 ? "révisé" : "kept"));
        }
        try (BufferedReader in = Files.newBufferedReader(file)) {
            for (String line; (line = in.readLine()) != null; ) sum += line.length();
        }
        try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            for (int i = 0; i < 25_000; i++) {
                out.writeInt(i);
                out.writeUTF("key");
            }
        }
        try (var in = new DataInputStream(new BufferedInputStream(new FileInputStream(file.toFile())))) {
            for (int i = 0; i < 25_000; i++) sum += in.readInt() + in.readUTF().length();
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.DELETE_ON_CLOSE)) {
            for (ByteBuffer page = ByteBuffer.allocate(512); channel.read(page.clear()) > 0; ) {
                for (page.flip(); page.remaining() >= 4; ) sum += page.getInt();
            }
        }
        return sum;
    }
}
