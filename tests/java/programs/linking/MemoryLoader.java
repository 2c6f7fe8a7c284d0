import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Defines its own classes before it asks its parent, and remembers what it was asked for. */
final class MemoryLoader extends ClassLoader {
    final List<String> requests = new ArrayList<>();
    private final Map<String, byte[]> files = new HashMap<>();

    MemoryLoader(ClassLoader parent, Assembler... classes) {
        super(parent);
        for (Assembler type : classes) add(type.name.replace('/', '.'), type.toBytes());
    }

    void add(String name, byte[] bytes) { files.put(name, bytes); }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("java.")) requests.add(name);
        byte[] bytes = files.get(name);
        if (bytes == null) return super.loadClass(name, resolve);
        Class<?> known = findLoadedClass(name);
        return known != null ? known : defineClass(name, bytes, 0, bytes.length);
    }

    /** Calls the static method {@code run} of a class. */
    void run(String name) throws Throwable {
        try {
            loadClass(name).getMethod("run").invoke(null);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }
}
