/**
 * Copying speed: a ring keeps the newest 200,000 small records alive, thinly spread among garbage,
 * so that with -Xmn128m every young pause finds about the same data to copy.
 */
public class Survivors {
    record Item(int id, int[] values) {}

    static Object garbage;

    public static void main(String[] args) {
        Item[][] ring = new Item[2000][];
        long checksum = 0;
        for (int batch = 0; batch < 100_000; batch++) {
            Item[] items = new Item[100];
            for (int i = 0; i < items.length; i++) items[i] = new Item(batch + i, new int[i % 8]);
            garbage = new byte[30_000];
            Item[] oldest = ring[batch % ring.length];
            if (oldest != null) checksum += oldest[batch % oldest.length].id();
            ring[batch % ring.length] = items;
        }
        System.out.println("checksum " + checksum);
    }
}
