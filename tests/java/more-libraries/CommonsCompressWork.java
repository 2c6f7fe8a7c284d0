// jars: commons-compress xz
// stress-interval: 20000
import java.io.*;
import java.util.Arrays;
import java.util.Random;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Packs text in four formats, and unpacks it again. */
public class CommonsCompressWork {
    public static void main(String[] args) throws Exception {
        byte[] text = Work.sentence(new Random(1), 30_000).getBytes("UTF-8");
        CompressorStreamFactory factory = new CompressorStreamFactory();
        for (String format : new String[] {"bzip2", "xz", "lzma", "snappy-framed"}) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = factory.createCompressorOutputStream(format, packed)) {
                out.write(text);
            }
            try (InputStream in = factory.createCompressorInputStream(format, new ByteArrayInputStream(packed.toByteArray()))) {
                System.out.println(format + " " + Work.checksum(packed.toByteArray()) + " " + Arrays.equals(text, in.readAllBytes()));
            }
        }
    }
}
