// grants: temp-folder
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Threads append records to one file, each through a descriptor of its own. No record may be torn. */
// run: -Xmx256m Appends
// stress-interval: 100000
public class Appends {
    static final int WRITERS = 3;

    interface Writer { void append(FileOutputStream out, byte[] record) throws Exception; }

    static void race(Scratch scratch, String label, int recordBytes, int records, Writer writer) throws Exception {
        Path path = Files.createFile(scratch.path(label));
        Probe.inParallel(WRITERS, id -> {
            byte[] record = new byte[recordBytes];
            Arrays.fill(record, (byte) id);
            try (FileOutputStream out = new FileOutputStream(path.toFile(), true)) {
                for (int i = 0; i < records; i++) writer.append(out, record);
            }
        });
        int whole = 0;
        byte[] record = new byte[recordBytes];
        try (var in = new FileInputStream(path.toFile())) {
            while (in.readNBytes(record, 0, recordBytes) == recordBytes) {
                if (Arrays.equals(record, 1, recordBytes, record, 0, recordBytes - 1)) whole++;
            }
        }
        System.out.println(label + ": " + whole + " whole records");
        Files.delete(path);
    }

    public static void main(String[] args) throws Exception {
        try (Scratch scratch = new Scratch()) {
            race(scratch, "gathered", 30, 2000, (out, record) -> out.getChannel().write(new ByteBuffer[] {
                ByteBuffer.wrap(record, 0, 10), ByteBuffer.allocate(0), ByteBuffer.wrap(record, 10, 20)}));
            race(scratch, "large array", 100_000, 300, FileOutputStream::write);
            race(scratch, "huge buffer", 17 << 20, 1, (out, record) -> out.getChannel().write(ByteBuffer.wrap(record)));
        }
    }
}
