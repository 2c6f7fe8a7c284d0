/** Switches, loops, and finally blocks within finally blocks. */
@SuppressWarnings({"finally", "fallthrough"})
public class ControlFlow {
    enum Colour { RED, GREEN, BLUE }

    static final StringBuilder log = new StringBuilder();

    static int dense(int key) {
        int sum = 0;
        switch (key) {
            case -2: sum += 1;
            case -1: sum += 2; break;
            default: sum += 4;
            case 1: sum += 8; break;
            case 2: return -1;
        }
        return sum;
    }

    static int sparse(int key) {
        return 100 + switch (key) {
            case Integer.MIN_VALUE -> 1;
            case -1000 -> 2;
            case 0 -> 3;
            case 1000 -> 4;
            case Integer.MAX_VALUE -> 5;
            default -> 0;
        };
    }

    static int atTheEnds(int key) {
        switch (key) {
            case Integer.MAX_VALUE - 2: return 1;
            case Integer.MAX_VALUE - 1: return 2;
            case Integer.MAX_VALUE: return 3;
        }
        switch (key) {
            case Integer.MIN_VALUE: return 4;
            case Integer.MIN_VALUE + 1: return 5;
            case Integer.MIN_VALUE + 2: return 6;
        }
        switch (key) {
            default: return 0;
        }
    }

    /** Each digit of `ways`, in base 4, picks how one block ends. */
    static int nested(int ways) {
        int value = 0;
        for (int i = 0; i < 2; i++) {
            try {
                try {
                    log.append('a');
                    if (ways % 4 == 1) return value += 1;
                    if (ways % 4 == 2) throw new IllegalStateException();
                    if (ways % 4 == 3) continue;
                } finally {
                    try {
                        log.append('b');
                        value += 10;
                        if (ways / 4 % 4 == 1) return value;
                        if (ways / 4 % 4 == 2) throw new IllegalArgumentException();
                        if (ways / 4 % 4 == 3) break;
                    } finally {
                        log.append('c');
                    }
                }
            } catch (IllegalStateException e) {
                log.append('d');
            } finally {
                log.append('e');
                value += 100;
                if (ways / 16 == 1) return -value;
                if (ways / 16 == 2) throw new UnsupportedOperationException();
                if (ways / 16 == 3) continue;
            }
            log.append('f');
        }
        return value;
    }

    public static void main(String[] args) {
        int max = Integer.MAX_VALUE, min = Integer.MIN_VALUE;
        for (int key : new int[] {min, min + 2, min + 3, -1000, -3, -2, -1, 0, 1, 2, 3, 999, 1000, max - 3, max - 1, max})
            System.out.println(key + " " + dense(key) + " " + sparse(key) + " " + atTheEnds(key));
        for (String key : new String[] {"Aa", "BB", "C#", null})
            Probe.show(key, () -> switch (key) { case "Aa" -> 1; case "BB" -> 2; default -> 3; });
        for (Colour colour : Colour.values())
            System.out.println(switch (colour) { case RED, BLUE -> "edge"; case GREEN -> "middle"; });
        for (int ways = 0; ways < 64; ways++) {
            int chosen = ways;
            Probe.show("finally " + ways, () -> nested(chosen));
            System.out.println(log);
            log.setLength(0);
        }
        int turns = 0;
        for (int i = max - 2; i > 0; i++) turns++;
        for (int i = min + 2; i < 0; i--) turns++;
        outer:
        for (int i = 0; ; i++)
            for (int j = 0; ; j++) {
                if (j > i) continue outer;
                if (i * j == 12) break outer;
                turns += j;
            }
        System.out.println(turns);
    }
}
