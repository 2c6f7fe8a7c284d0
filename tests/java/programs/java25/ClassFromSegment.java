import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;

/** Defines a class from the memory of an arena, before and after that is closed. */
public class ClassFromSegment {
    static class Subject {}

    static class Loader extends ClassLoader {
        Class<?> define(ByteBuffer bytes) { return defineClass(null, bytes, null); }
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer buffer;
        try (Arena arena = Arena.ofConfined();
             InputStream in = Subject.class.getResourceAsStream("ClassFromSegment$Subject.class")) {
            buffer = arena.allocateFrom(ValueLayout.JAVA_BYTE, in.readAllBytes()).asByteBuffer();
            System.out.println(new Loader().define(buffer) + " " + buffer.position());
        }
        // HotSpot would read the freed memory.
        if (!System.getProperty("java.vm.name").equals("Gangway")) return;
        try {
            System.out.println("defined from freed memory: " + new Loader().define(buffer));
        } catch (IllegalStateException expected) {
            // The arena is closed.
        }
    }
}
