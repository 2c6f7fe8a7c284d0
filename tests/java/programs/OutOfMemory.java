// run: -Xmx16m OutOfMemory
// stress-interval: 100000
import java.lang.ref.SoftReference;

/** A full heap is a catchable error, after which locks are free and the program carries on. */
public class OutOfMemory {
    static final class Link {
        final Link next;
        final long[] payload;

        Link(Link next, int length) {
            this.next = next;
            payload = new long[length];
        }
    }

    static final Object lock = new Object();
    static volatile Object sink;

    static void fill(int length) {
        for (Link chain = null; ; ) chain = new Link(chain, length);
    }

    static synchronized void fillLocked() {
        synchronized (lock) {
            fill(500);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        for (int length : new int[] {16, 2000, 200_000}) Probe.attempt("links of " + length, () -> fill(length));
        System.out.println("soft reference cleared: " + (soft.get() == null));
        System.out.println(Probe.thrownBy(() -> sink = new long[1 << 28]));
        System.out.println(Probe.thrownBy(() -> sink = new byte[Integer.MAX_VALUE]));
        Probe.attempt("grid", () -> sink = new int[4000][4000]);
        Probe.attempt("text", () -> { for (String text = "text"; ; ) text += text; });
        Probe.attempt("clones", () -> {
            long[][] copies = new long[100][];
            copies[0] = new long[100_000];
            for (int i = 1; i < copies.length; i++) copies[i] = copies[0].clone();
        });

        Probe.attempt("under locks", OutOfMemory::fillLocked);
        Probe.requireUnlocked(lock);
        Probe.requireUnlocked(OutOfMemory.class);
        Probe.start(() -> Probe.attempt("in a thread", () -> fill(1000))).join();

        for (int i = 0; i < 50; i++) sink = new byte[2 << 20];
        System.out.println("carried on");
    }
}
