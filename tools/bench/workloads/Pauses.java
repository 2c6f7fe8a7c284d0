import java.util.concurrent.CountDownLatch;

/**
 * Pauses against the size of the live data and the number of threads: two threads replace parts of a
 * large table while the others are parked 20 frames deep.
 * Arguments: MiB of live data, MiB that each of the two allocates, threads in all.
 */
public class Pauses {
    /** With its payload and its slot, about 128 bytes. */
    static final class Item {
        final long[] payload = new long[11];
        Item other;
    }

    static final int ITEMS_PER_MIB = 8192, GARBAGE_BYTES = 1008;
    static final CountDownLatch done = new CountDownLatch(1);

    static int park(int depth, CountDownLatch parked) throws InterruptedException {
        Item held = new Item();
        if (depth > 0) return park(depth - 1, parked) + held.payload.length;
        parked.countDown();
        done.await();
        return 0;
    }

    static long churn(Item[][] table, int id, int mebibytes) {
        long seed = id + 1, checksum = 0;
        for (long step = 0; step < mebibytes * 1024L; step++) {
            checksum += new byte[GARBAGE_BYTES].length;
            if (step % 4 != 0) continue;
            seed = seed * 6364136223846793005L + 1442695040888963407L;
            Item[] row = table[(int) (seed >>> 33) % table.length];
            int column = (int) (seed >>> 20) & (ITEMS_PER_MIB - 2);
            Item item = new Item();
            row[column] = item;
            row[column + 1].other = item;
        }
        return checksum;
    }

    public static void main(String[] args) throws InterruptedException {
        Item[][] table = new Item[Integer.parseInt(args[0])][ITEMS_PER_MIB];
        int mebibytes = Integer.parseInt(args[1]), sleepers = Integer.parseInt(args[2]) - 2;
        for (Item[] row : table)
            for (int i = 0; i < row.length; i++) row[i] = new Item();
        CountDownLatch parked = new CountDownLatch(sleepers);
        for (int i = 0; i < sleepers; i++) {
            new Thread(() -> {
                try {
                    park(20, parked);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }).start();
        }
        parked.await();
        long[] checksums = new long[2];
        Thread second = new Thread(() -> checksums[1] = churn(table, 1, mebibytes));
        second.start();
        checksums[0] = churn(table, 0, mebibytes);
        second.join();
        System.gc();
        done.countDown();
        System.out.println("checksum " + (checksums[0] + checksums[1]) + " rows " + table.length);
    }
}
