import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Shows what the options of its VM have done. */
public class Settings {
    public static class Small {}

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] arguments) throws Exception {
        List<Object> kept = new ArrayList<>();
        try {
            System.out.println(run(arguments[0], kept));
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.out.println("caught " + e.getMessage());
        }
    }

    private static Object run(String job, List<Object> kept) throws Exception {
        switch (job) {
            case "processors":
                return Runtime.getRuntime().availableProcessors();
            case "heap":
                return Runtime.getRuntime().maxMemory() >> 20;
            case "arguments":
                return ManagementFactory.getRuntimeMXBean().getInputArguments();
            case "direct":
                return ByteBuffer.allocateDirect(2 << 20).capacity();
            case "collect":
                WeakReference<Object> weak = new WeakReference<>(new Object());
                System.gc();
                return weak.get() == null;
            case "collectOften":
                for (int i = 0; i < 40; i++) System.gc();
                return "done";
            case "fill":
                while (true) kept.add(new byte[10_000]);
            case "keepClasses", "dropClasses":
                byte[] bytes = Settings.class.getResourceAsStream("Settings$Small.class").readAllBytes();
                for (int i = 0; i < 8000; i++) {
                    Class<?> type = new Loader().define(bytes);
                    if (job.equals("keepClasses")) kept.add(type);
                }
                return "done";
            default:
                Class<?> type = Class.forName(job);
                return type.getClassLoader() + " " + type.getPackage().getName() + " "
                        + (Object.class.getResource("/java/lang/Object.class") != null) + " "
                        + (ClassLoader.getPlatformClassLoader().getResource("note.txt") != null);
        }
    }
}
