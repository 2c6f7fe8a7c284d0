import java.util.BitSet;
import java.util.concurrent.Callable;

/** A Bloom filter and a table of primes' powers: shifts, products and remainders of longs. */
class Hashing implements Callable<Long> {
    private static long mix(long x) {
        x = (x ^ x >>> 30) * 0xbf58476d1ce4e5b9L;
        x = (x ^ x >>> 27) * 0x94d049bb133111ebL;
        return Long.rotateLeft(x, 17) ^ x >>> 31;
    }

    private static long power(long base, long exponent, long modulus) {
        long result = 1;
        for (; exponent > 0; exponent >>= 1, base = base * base % modulus) {
            if ((exponent & 1) == 1) result = result * base % modulus;
        }
        return result;
    }

    @Override
    public Long call() {
        BitSet filter = new BitSet();
        long sum = 0;
        for (long key = 0; key < 120_000; key++) {
            boolean seen = true;
            for (int probe = 0; probe < 3; probe++) {
                int bit = (int) Math.floorMod(mix(key * 3 + probe), 1_000_003L);
                seen &= filter.get(bit);
                filter.set(bit);
            }
            sum += (seen ? 1 : 0) + power(key, key + 2, 1_000_000_007);
        }
        return sum + filter.cardinality();
    }
}
