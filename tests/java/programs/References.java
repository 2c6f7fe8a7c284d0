import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Weak, soft, final and phantom references are cleared, and then also enqueued. */
public class References {
    static final long PATIENCE_MILLIS = 60_000;
    static final CountDownLatch finalized = new CountDownLatch(1);
    static volatile Phoenix risen;

    static final class Phoenix {
        final StringBuilder name = new StringBuilder("phoenix");

        @SuppressWarnings("deprecation")
        @Override protected void finalize() {
            risen = this;
            finalized.countDown();
        }
    }

    static final class Tagged extends WeakReference<Object> {
        final String tag;

        Tagged(Object referent, int number, ReferenceQueue<Object> queue) {
            super(referent, queue);
            tag = "tag" + number;
        }
    }

    static void manyWeak() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object[] strong = new Object[1000];
        List<Tagged> references = new ArrayList<>();
        for (int i = 0; i < strong.length; i++) references.add(new Tagged(strong[i] = new int[i], i, queue));
        System.gc();
        for (int i = 0; i < strong.length; i += 2) strong[i] = null;
        System.gc();
        Set<String> tags = new TreeSet<>();
        while (tags.size() < strong.length / 2) tags.add(((Tagged) queue.remove(PATIENCE_MILLIS)).tag);
        int right = 0;
        for (int i = 0; i < strong.length; i++) right += references.get(i).get() == strong[i] ? 1 : 0;
        System.out.println(right + " " + tags.hashCode() + " " + queue.poll());
    }

    static void byHand() {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object referent = new Object();
        Reference<Object> cleared = new WeakReference<>(referent, queue), enqueued = new WeakReference<>(referent, queue);
        Reference<Object> phantom = new PhantomReference<>(referent, queue), soft = new SoftReference<>(referent);
        cleared.clear();
        System.gc();
        System.out.println(Arrays.asList(cleared.get(), queue.poll(), enqueued.enqueue(), enqueued.enqueue(), enqueued.get(),
            queue.poll() == enqueued, phantom.get(), phantom.refersTo(referent), soft.get() == referent));
        Reference.reachabilityFence(referent);
    }

    /** A weak reference goes before the finaliser runs, and a phantom one only after. */
    static void resurrection() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Phoenix[] holder = {new Phoenix()};
        Reference<Object> weak = new WeakReference<>(holder[0]), phantom = new PhantomReference<>(holder[0], queue);
        holder[0] = null;
        System.gc();
        System.out.println(finalized.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS) + " " + weak.get() + " " + risen.name);
        System.gc();
        System.out.println(phantom.refersTo(risen) + " " + queue.poll());
        risen = null;
        while (queue.remove(10) != phantom) System.gc();
        System.out.println("finalised once: " + (risen == null));
    }

    public static void main(String[] args) throws InterruptedException {
        manyWeak();
        byHand();
        resurrection();

        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        Map<Object, String> map = new WeakHashMap<>();
        map.put(References.class, "kept");
        for (int i = 0; i < 100; i++) map.put(new Object(), "dropped");
        Reference<String> interned = new WeakReference<>(("unique " + args.length).intern());
        System.gc();
        System.out.println(cleaned.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS) + " " + interned.get());
        while (map.size() > 1) Thread.sleep(1);
        System.out.println(map);
    }
}
