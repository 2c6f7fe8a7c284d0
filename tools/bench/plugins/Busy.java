import java.io.OutputStream;
import java.util.Random;
import java.util.Vector;
import java.util.concurrent.Callable;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Endless work for a host to stop, or to run in slices. */
public class Busy {
    private static Callable<Object> step;
    private static Object result;
    private static Object[] chain;
    private static int count;

    public static void prepare(String load) throws Exception {
        step = stepOf(load);
        long end = System.nanoTime() + 300_000_000;
        do result = step.call(); while (System.nanoTime() < end);
    }

    public static void run() throws Exception {
        while (true) result = step.call();
    }

    private static Callable<Object> stepOf(String load) {
        return switch (load) {
            case "println" -> () -> {
                System.out.println("line " + count++);
                return null;
            };
            case "logging" -> logging(Logger.getLogger("busy"));
            case "tenant" -> () -> Tenant.handle(Tenant.request(count++));
            case "parallel_stream" -> () -> IntStream.range(0, 1000).parallel().map(n -> n * n).sum();
            case "synchronized_search" -> searching(new Vector<>(IntStream.range(0, 100_000).boxed().toList()));
            case "deflating" -> deflating(new byte[1 << 18]);
            case "large_array" -> () -> new long[50_000_000].length;
            case "system_gc" -> collecting();
            default -> throw new IllegalArgumentException(load);
        };
    }

    private static Callable<Object> logging(Logger logger) {
        return () -> {
            logger.info("entry " + count++);
            return logger;
        };
    }

    private static Callable<Object> searching(Vector<Integer> vector) { return () -> vector.indexOf(-1); }

    private static Callable<Object> deflating(byte[] bytes) {
        Random random = new Random(1);
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) random.nextInt(4);
        return () -> {
            Deflater deflater = new Deflater(Deflater.BEST_COMPRESSION);
            try (OutputStream out = new DeflaterOutputStream(OutputStream.nullOutputStream(), deflater, 1 << 16)) {
                out.write(bytes);
            } finally {
                deflater.end();
            }
            return null;
        };
    }

    private static Callable<Object> collecting() {
        for (int i = 0; i < 5_000_000; i++) chain = new Object[] {chain};
        return () -> {
            System.gc();
            return chain;
        };
    }
}
