import java.util.Random;

/**
 * Fragmentation: old objects die at random, so every old region thins out and none empties. The
 * collector has to move the survivors together.
 */
public class Fragmentation {
    public static void main(String[] args) {
        int replacements = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        byte[][] table = new byte[40_000][];
        Random random = new Random(1);
        long total = 0;
        for (int i = 0; i < replacements; i++) {
            int slot = i < table.length ? i : random.nextInt(table.length);
            table[slot] = new byte[100 + random.nextInt(800)];
            total += table[slot].length;
        }
        System.out.println("passed " + (total >> 20) + " MiB through " + table.length + " slots");
    }
}
