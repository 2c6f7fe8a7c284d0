/** The guest of the tasks in embed.c. */
public final class Waiter {
    private Waiter() {}

    private static native int next();

    /** Waits for the host n times, and returns the sum of its answers. */
    public static int sum(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += next();
        return sum;
    }
}
