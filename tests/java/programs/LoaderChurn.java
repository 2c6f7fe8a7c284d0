// grants: read=/proc/self/status
// run: -Xmx32m LoaderChurn Guest 100000
// run: -Xmx1g LoaderChurn Large 6000
// stress-interval: 1000000
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntSupplier;

/** Loads, runs and drops a class in each of many loaders. Memory must stop growing. */
public class LoaderChurn {
    public static class Guest implements IntSupplier {
        static final String[] NAMES = {"one", "two"};

        @Override public int getAsInt() { return NAMES[1].length(); }
    }

    /** A class that takes much metadata and next to no heap. */
    public static class Large implements IntSupplier {
        static final String A = "0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmn";
        static final String B = A + A + A + A + A + A + A + A + A + A;
        static final String C = B + B + B + B + B + B + B + B + B + B;

        static String unused() { return C + C + C + C + C + C + C + C + C + C; }

        @Override public int getAsInt() { return 1; }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static long residentKib() throws Exception {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith("VmRSS")).findAny().get();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = LoaderChurn.class.getResourceAsStream("LoaderChurn$" + args[0] + ".class").readAllBytes();
        int count = Integer.parseInt(args[1]);
        long[] peaks = new long[2];
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += ((IntSupplier) new Loader().define(bytes).getConstructor().newInstance()).getAsInt();
            if (i % 200 == 0) peaks[2 * i / count] = Math.max(peaks[2 * i / count], residentKib());
        }
        System.err.println("peak KiB in each half: " + peaks[0] + ", " + peaks[1]);
        // HotSpot is only the reference for the sum.
        boolean flat = peaks[1] < peaks[0] + (32 << 10) || !System.getProperty("java.vm.name").equals("Gangway");
        System.out.println(sum + (flat ? " in flat memory" : " in growing memory"));
    }
}
