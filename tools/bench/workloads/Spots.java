import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.*;

/**
 * Single operations that HotSpot's interpreter also leaves to native code or to the kernel, so that a faster
 * interpreter gains little. Prints "name milliseconds checksum" for each. Arguments pick some.
 */
public class Spots {
    static final byte[] TEXT = new byte[1 << 20];

    static long checksum(Checksum sum) {
        for (int i = 0; i < 200; i++) sum.update(TEXT);
        return sum.getValue();
    }

    static long gzip() throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(TEXT);
        }
        return new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes().length;
    }

    static long trigonometry() {
        double sum = 0;
        for (int i = 0; i < 1_000_000; i++) sum += Math.sin(i * 0.01) + Math.cos(i * 0.003);
        return Math.round(sum);
    }

    static long logarithms() {
        double sum = 0;
        for (int i = 1; i < 1_000_000; i++) sum += Math.log(i) + Math.log10(i) + Math.exp(-i * 1e-6) + Math.pow(i, 0.3);
        return Math.round(sum);
    }

    static long remainder() {
        double sum = 0;
        for (int i = 0; i < 2_000_000; i++) sum += i * 1.7 % 3.1;
        return Math.round(sum);
    }

    static long shiftList() {
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < 100_000; i++) list.add(i);
        System.gc();
        for (int i = 0; i < 2000; i++) list.add(0, list.remove(list.size() - 1));
        return list.get(0);
    }

    static long toArray() {
        List<String> list = new ArrayList<>(Collections.nCopies(1000, "word"));
        long total = 0;
        for (int i = 0; i < 20_000; i++) total += list.toArray(new String[0]).length;
        return total;
    }

    static long handOver(BlockingQueue<Integer> queue, int count) throws InterruptedException {
        new Thread(() -> {
            try {
                for (int i = 0; i < count; i++) queue.put(i);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        }).start();
        long total = 0;
        for (int i = 0; i < count; i++) total += queue.take();
        return total;
    }

    static long unbufferedRead() throws IOException {
        long total = 0;
        try (var in = new FileInputStream("/dev/zero")) {
            for (int i = 0; i < 100_000; i++) total += in.read() + 1;
        }
        return total;
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        for (int i = 0; i < TEXT.length; i++) TEXT[i] = (byte) ('a' + random.nextInt(8));
        Map<String, Callable<Long>> spots = new LinkedHashMap<>();
        spots.put("crc32", () -> checksum(new CRC32()));
        spots.put("crc32c", () -> checksum(new CRC32C()));
        spots.put("adler32", () -> checksum(new Adler32()));
        spots.put("gzip", Spots::gzip);
        spots.put("trigonometry", Spots::trigonometry);
        spots.put("logarithms", Spots::logarithms);
        spots.put("remainder", Spots::remainder);
        spots.put("shift_list", Spots::shiftList);
        spots.put("to_array", Spots::toArray);
        spots.put("bounded_queue", () -> handOver(new ArrayBlockingQueue<>(64), 100_000));
        spots.put("rendezvous", () -> handOver(new SynchronousQueue<>(), 20_000));
        spots.put("unbuffered_read", Spots::unbufferedRead);
        for (String name : args.length > 0 ? List.of(args) : spots.keySet()) {
            Rounds.report(name, () -> spots.get(name));
        }
    }
}
