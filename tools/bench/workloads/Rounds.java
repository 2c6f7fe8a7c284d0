import java.util.concurrent.Callable;

/** Times a piece of work round after round, and prints "name milliseconds checksum" for its best round. */
final class Rounds {
    /** Without -Dwarm=true there are only three rounds, which is enough for a VM that does not compile. */
    private static final boolean WARM = Boolean.getBoolean("warm");
    private static final int LEAST_ROUNDS = WARM ? 30 : 3;
    // A VM is warm once it has gone this long, by both measures, without a gain.
    private static final int STEADY_ROUNDS = 10;
    private static final long STEADY_NANOS = 500_000_000;
    private static final double GAIN = 0.98;

    private Rounds() {}

    /** `prepare` gives the work of each round, and is not timed. */
    static void report(String name, Callable<Callable<?>> prepare) throws Exception {
        long best = Long.MAX_VALUE, timeOfGain = 0;
        int roundOfGain = 0;
        for (int round = 1; ; round++) {
            Callable<?> work = prepare.call();
            long start = System.nanoTime();
            Object checksum = work.call();
            long end = System.nanoTime();
            if (end - start < best * GAIN) {
                roundOfGain = round;
                timeOfGain = end;
            }
            best = Math.min(best, end - start);
            boolean steady = round - roundOfGain >= STEADY_ROUNDS && end - timeOfGain >= STEADY_NANOS;
            if (round >= LEAST_ROUNDS && (steady || !WARM)) {
                System.out.println(name + " " + best / 1000 / 1000.0 + " " + checksum);
                return;
            }
        }
    }
}
