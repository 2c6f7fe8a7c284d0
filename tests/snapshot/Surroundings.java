import java.io.File;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ForkJoinPool;

/** Prints all that the class library could have captured of the process that booted it. */
public class Surroundings {
    static void show(String label, Object value) { System.out.println(label + ": " + value); }

    public static void main(String[] args) throws Exception {
        new TreeMap<>(System.getProperties()).forEach((name, value) -> show((String) name, value));
        show("file", new File("here").getAbsolutePath());
        show("path", Path.of("here").toAbsolutePath());
        if (new File(System.getProperty("java.io.tmpdir")).exists()) {
            Path temporary = Files.createTempFile(null, null);
            show("temporary", temporary.getParent());
            Files.delete(temporary);
        }
        show("code", Surroundings.class.getProtectionDomain().getCodeSource().getLocation());
        show("resource", Object.class.getResource("Object.class").openStream().read());
        show("locales", Locale.getDefault() + " " + Locale.getDefault(Locale.Category.FORMAT) + " "
                + Locale.getDefault(Locale.Category.DISPLAY));
        show("number", String.format("%,.1f", 1234.5));
        show("upper", "i".toUpperCase());
        show("time", Instant.EPOCH.atZone(ZoneId.systemDefault()));
        show("variable", System.getenv("GREETING"));
        show("heap", Runtime.getRuntime().maxMemory());
        try {
            show("direct", ByteBuffer.allocateDirect(40 << 20).capacity());
        } catch (OutOfMemoryError expected) {
            show("direct", "refused");
        }
        show("cached", Integer.valueOf(500) == Integer.valueOf(500));
        Thread main = Thread.currentThread();
        show("thread", main + " " + main.getId() + " " + main.getState() + " " + main.isAlive() + " "
                + main.getContextClassLoader().getName());
        Thread second = new Thread();
        show("second", second.getName() + " " + second.getId());
        show("threads", new TreeSet<>(
                Thread.getAllStackTraces().keySet().stream().map(Thread::getName).toList()));
        show("digits", BigDecimal.TEN.pow(5000).add(BigDecimal.ONE).pow(2).precision());
        show("parallelism", ForkJoinPool.getCommonPoolParallelism());
        show("processors", Runtime.getRuntime().availableProcessors());
        show("charset", Charset.defaultCharset() + " é");
        show("modules", new TreeSet<>(ModuleLayer.boot().modules().stream().map(Module::getName).toList()));
        System.err.println(Math.random() + " " + java.util.concurrent.ThreadLocalRandom.current().nextLong());
    }
}
