import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Work for the compiler. */
public class Hot {
    static native void observe();

    static int mix(int x) { return x * 31 + (x >>> 3); }

    public static int count(int turns) {
        int sum = 0;
        for (int i = 0; i < turns; i++) sum = mix(sum + i);
        return sum;
    }

    static int observed(boolean now) {
        if (now) observe();
        return 1;
    }

    static int caller(boolean now) { return observed(now) + 1; }

    /** The last of its calls to the host is from machine code. */
    static void callHost() {
        for (int i = 0; i < 20_000; i++) caller(i % 100 == 99);
    }

    static int branch(int depth) { return depth == 0 ? 1 : branch(depth - 1) + branch(depth - 1); }

    /** With a large argument, each runs for years: in counted loops, in calls, and allocating. */
    static int run(int way, int size) {
        int sum = 0;
        int[] values = new int[1000];
        switch (way) {
            case 0 -> {
                for (int i = 0; i < size; i++)
                    for (int j = 0; j < size; j++) sum += values[j & 511] ^ i;
            }
            case 1 -> sum = branch(size > 1000 ? 100 : 12);
            default -> {
                for (long i = 0; i < (long) size * size; i++) sum += (values = new int[4]).length;
            }
        }
        return sum;
    }

    public static class Base { public int value() { return 1; } }

    /** Each copy has some kilobytes of machine code. */
    public static class Plugin {
        public static int work(int turns) {
            List<String> words = new ArrayList<>();
            for (int i = 0; i < turns; i++) {
                words.add(i % 3 == 0 ? "a" + i : Integer.toString(i, 7));
                if (words.size() > 8) words.subList(0, 4).clear();
            }
            return words.size();
        }
    }

    /** Its code assumes that Base.value has no override, until a copy of Derived is loaded beside it. */
    public static class Caller {
        public static int work(int turns) {
            Base base = new Base();
            int sum = 0;
            for (int i = 0; i < turns; i++) sum += base.value();
            return sum;
        }
    }

    public static class Derived extends Base { @Override public int value() { return 2; } }

    static class Copier extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("Hot$")) return super.loadClass(name, resolve);
            try (InputStream in = Hot.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static final List<ClassLoader> KEPT = new ArrayList<>();

    /** Makes that many copies of the classes hot, and invalidates some of each one's code. */
    static int flood(int copies, boolean keeps) throws Exception {
        int sum = 0;
        for (int i = 0; i < copies; i++) {
            ClassLoader loader = new Copier();
            if (keeps) KEPT.add(loader);
            for (String name : List.of("Hot$Plugin", "Hot$Caller")) {
                Method work = Class.forName(name, true, loader).getMethod("work", int.class);
                for (int call = 0; call < 4; call++) sum += (Integer) work.invoke(null, 100);
            }
            Class.forName("Hot$Derived", true, loader);
        }
        return sum;
    }

    static void drop() { KEPT.clear(); }
}
