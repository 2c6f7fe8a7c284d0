import java.io.IOException;

/** Native methods for a host to bind, and the Java that calls them. */
public class Natives {
    static native int add(int a, int b);
    static native double mix(byte b, long j, char c, float f, boolean z, double d);
    static native String transform(String text);
    static native int descend(int depth);
    static native void act() throws IOException;
    static native void unbound();
    native Object self();

    static int climb(int depth) { return depth == 0 ? 0 : descend(depth - 1) + 1; }

    static String observe() {
        try {
            act();
            return "returned";
        } catch (Throwable thrown) {
            return thrown == MARKED ? "the same exception" : thrown.toString();
        }
    }

    static final RuntimeException MARKED = new RuntimeException();

    static void throwMarked() { throw MARKED; }

    static int addOnThread(int a, int b) throws InterruptedException {
        int[] sum = {0};
        Thread thread = new Thread(() -> sum[0] = add(a, b));
        thread.start();
        thread.join();
        return sum[0];
    }
}
