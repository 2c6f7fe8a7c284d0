/** Times a plugin's warm requests under the launcher, where there is no host to do it. */
final class Requests {
    interface Server { String answer(int number) throws Exception; }

    static void time(Server server) throws Exception {
        long best = Long.MAX_VALUE, sum = 0;
        for (int round = 0; round < 20; round++) {
            long start = System.nanoTime();
            for (int n = 0; n < 10_000; n++) sum += server.answer(n).hashCode();
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(sum);
        System.err.println("request " + best / 10_000 / 1000.0 + " us");
    }
}
