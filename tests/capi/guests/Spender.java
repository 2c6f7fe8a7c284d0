import java.util.concurrent.CompletableFuture;

/** Ways to use processor time, or not to. */
public class Spender {
    static volatile long turns;
    static volatile boolean isOver;
    static Object[] kept = new Object[20_000];

    static native void callHost();

    static int work(int rounds) {
        int x = 1;
        for (int i = 0; i < rounds; i++) x = x * 31 + (x >>> 7) + i;
        return x;
    }

    static int workElsewhere(int rounds) { return CompletableFuture.supplyAsync(() -> work(rounds)).join(); }

    static void litter(int count) {
        for (int i = 0; i < count; i++) kept[i % kept.length] = new int[30];
    }

    static void spin() {
        while (!isOver) turns++;
    }

    static void spinElsewhere() { CompletableFuture.runAsync(Spender::spin).join(); }

    static void startSpinner() { new Thread(Spender::spin).start(); }

    /** The thread starts to spin only when the VM has long had nothing to do. */
    static void startLateSpinner(int milliseconds) {
        new Thread(() -> {
            sleep(milliseconds);
            spin();
        }).start();
    }

    static void sleep(int milliseconds) {
        try {
            Thread.sleep(milliseconds);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void nap(int times) throws InterruptedException {
        for (int i = 0; i < times; i++) Thread.sleep(0, 1);
    }

    static void viaHost() { callHost(); }

    static Object buffer(int bytes) { return kept[0] = java.nio.ByteBuffer.allocateDirect(bytes); }
}
