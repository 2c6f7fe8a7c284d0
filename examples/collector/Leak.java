import java.util.HashMap;
import java.util.Map;

/** A leak: one session in ten is never closed, so live bytes climb until the heap runs out. */
public class Leak {
    record Session(int id, byte[] buffer) {}

    static final Map<Integer, Session> OPEN = new HashMap<>();

    static void serve(int id) {
        OPEN.put(id, new Session(id, new byte[1000]));
        boolean failed = id % 10 == 0;
        if (failed) return;
        OPEN.remove(id);
    }

    public static void main(String[] args) {
        try {
            for (int id = 0; ; id++) serve(id);
        } catch (OutOfMemoryError full) {
            int leaked = OPEN.size();
            OPEN.clear();
            System.out.println("out of memory with " + leaked + " sessions open");
        }
    }
}
