import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The guest of demo.c: it draws map tiles on several threads, and caches every one. */
public class Atlas {
    private static final int THREADS = 3;
    private static final Map<Integer, int[]> CACHE = new ConcurrentHashMap<>();
    private static final AtomicInteger NEXT_TILE = new AtomicInteger();

    /** Draws that many tiles on each thread, and returns how many are cached. */
    public static int draw(int tiles) throws InterruptedException {
        Thread[] painters = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            painters[i] = new Thread(() -> {
                for (int n = 0; n < tiles; n++) {
                    CACHE.computeIfAbsent(NEXT_TILE.getAndIncrement(), Atlas::paint);
                }
            });
            painters[i].start();
        }
        for (Thread painter : painters) {
            painter.join();
        }
        return CACHE.size();
    }

    /** Returns how many tiles it dropped. */
    public static int dropCache() {
        int dropped = CACHE.size();
        CACHE.clear();
        return dropped;
    }

    private static int[] paint(int tile) {
        int[] pixels = new int[32 * 32];
        for (int layer = 0; layer < 3; layer++) {
            int[] below = pixels;
            pixels = new int[below.length];
            Arrays.setAll(pixels, i -> 31 * below[i] + (tile ^ i));
        }
        return pixels;
    }
}
