// grants: temp-folder
import java.io.*;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.*;

/** Inflater and Deflater between arrays and buffers, and the formats built on them. */
public class Compression {
    static final Tally tally = new Tally();

    static byte[] sample(int length) {
        byte[] words = tally.bytes(500), data = new byte[length];
        for (int at = 0; at < length; at += 20) {
            System.arraycopy(words, tally.random.nextInt(480), data, at, Math.min(20, length - at));
        }
        return data;
    }

    static ByteBuffer buffer(int size) {
        return tally.random.nextBoolean() ? ByteBuffer.allocate(size) : ByteBuffer.allocateDirect(size);
    }

    static void roundTrip(byte[] data, int level, boolean raw, byte[] dictionary) throws DataFormatException {
        Deflater deflater = new Deflater(level, raw);
        if (dictionary != null) deflater.setDictionary(buffer(dictionary.length).put(dictionary).flip());
        deflater.setInput(buffer(data.length).put(data).flip());
        deflater.finish();
        ByteBuffer packed = buffer(data.length + 1000);
        while (!deflater.finished()) {
            deflater.deflate(packed.limit(Math.min(packed.capacity(), packed.position() + 1 + tally.random.nextInt(40_000))));
        }
        tally.add("level " + level, packed.flip().hashCode() + deflater.getAdler() + deflater.getBytesRead());
        deflater.end();

        Inflater inflater = new Inflater(raw);
        if (raw && dictionary != null) inflater.setDictionary(dictionary);
        inflater.setInput(packed);
        ByteBuffer unpacked = buffer(data.length + 1);
        while (!inflater.finished()) {
            inflater.inflate(unpacked);
            if (inflater.needsDictionary()) inflater.setDictionary(dictionary);
        }
        if (!unpacked.flip().equals(ByteBuffer.wrap(data))) throw new AssertionError("garbled");
        inflater.end();
    }

    static void failures(Scratch s) {
        byte[] out = new byte[5000];
        Deflater deflater = new Deflater();
        deflater.setInput(sample(1000));
        int first = deflater.deflate(out, 0, 2000, Deflater.SYNC_FLUSH);
        deflater.setLevel(1);
        deflater.setStrategy(Deflater.HUFFMAN_ONLY);
        deflater.setInput(sample(1000));
        deflater.finish();
        int size = first;
        while (!deflater.finished()) size += deflater.deflate(out, size, out.length - size);
        System.out.println("changed midway: " + first + " " + size + " " + Arrays.hashCode(out));

        Inflater inflater = new Inflater();
        out[size - 1]++;
        inflater.setInput(out, 0, size);
        s.show("bad checksum", () -> inflater.inflate(new byte[3000]));
        s.show("progress", () -> inflater.getBytesRead() + " " + inflater.getBytesWritten());
        inflater.reset();
        inflater.setInput(new byte[] {1, 2, 3});
        s.show("bad header", () -> inflater.inflate(out));
        s.attempt("unwanted dictionary", () -> new Inflater().setDictionary(out));
        s.show("bad level", () -> new Deflater(11) != null);
        inflater.end();
        s.show("ended", inflater::getAdler);
    }

    /** Gives a finished stream more input, both less and more than zlib is given in one step. */
    static void moreInputAfterFinishing(Scratch s) {
        for (int length : new int[] {10, 600_000}) {
            for (int level : new int[] {0, 6, 9}) {
                for (int room : new int[] {3, 5000}) {
                    Deflater deflater = new Deflater(level);
                    deflater.setInput(sample(1000));
                    deflater.finish();
                    deflater.deflate(new byte[room]);
                    deflater.setInput(sample(length));
                    s.show("more input", () -> deflater.deflate(new byte[5000]) + " " + deflater.finished() + " " + deflater.getBytesRead());
                    deflater.setLevel(1);
                    s.show("and a new level", () -> deflater.deflate(new byte[5000]) + " " + deflater.getBytesRead());
                    deflater.end();
                }
            }
        }
    }

    /** A change of level or strategy that meets much input gives the same bytes as on HotSpot. */
    static void changesWithLongInput() {
        byte[] out = new byte[400_000];
        for (int trial = 0; trial < 40; trial++) {
            Deflater deflater = new Deflater(trial % 10);
            int size = 0;
            for (int part = 0; part < 3; part++) {
                deflater.setInput(sample(20_000 + tally.random.nextInt(60_000)));
                if (part == 2) deflater.finish();
                while (part == 2 ? !deflater.finished() : !deflater.needsInput()) size += deflater.deflate(out, size, out.length - size);
                deflater.setLevel(tally.random.nextInt(10));
                if (trial % 3 == 0) deflater.setStrategy(tally.random.nextInt(3));
            }
            tally.add("changes from level " + trial % 10, ByteBuffer.wrap(out, 0, size).hashCode());
            deflater.end();
        }
    }

    static void formats(Scratch s) throws IOException {
        byte[] data = sample(100_000);
        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(gzip)) {
            out.write(data);
        }
        s.show("gzip", () -> Arrays.equals(data, new GZIPInputStream(new ByteArrayInputStream(gzip.toByteArray())).readAllBytes()));
        s.show("cut gzip", () -> new GZIPInputStream(new ByteArrayInputStream(gzip.toByteArray(), 0, 500)).readAllBytes());
        File file = s.path("a.zip").toFile();
        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream(file))) {
            for (String name : List.of("one", "dossier/été")) {
                out.putNextEntry(new ZipEntry(name));
                out.write(data, 0, 5000 * name.length());
            }
        }
        try (ZipFile zip = new ZipFile(file)) {
            for (ZipEntry entry : zip.stream().toList()) {
                s.show(entry.getName(), () -> List.of(entry.getCrc(), entry.getCompressedSize(), Arrays.hashCode(zip.getInputStream(entry).readAllBytes())));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (int trial = 0; trial < 66; trial++) {
            roundTrip(sample(trial % 3 == 0 ? 200_000 : tally.random.nextInt(300)), trial % 11 - 1,
                    tally.random.nextBoolean(), trial % 4 == 0 ? sample(100) : null);
        }
        try (Scratch scratch = new Scratch()) {
            failures(scratch);
            moreInputAfterFinishing(scratch);
            formats(scratch);
        }
        changesWithLongInput();
        tally.print();
    }
}
