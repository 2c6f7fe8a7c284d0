import java.util.ArrayList;
import java.util.List;

/** The guest of tenants.c. Each tenant has a VM of its own, and so its own statics. */
public class Tenant {
    private static final List<byte[]> HOARD = new ArrayList<>();
    private static int served;

    /** Runs before the template is made, so that each tenant begins with compiled code. */
    public static void warmUp() {
        for (int i = 0; i < 10_000; i++) {
            handle(0);
        }
        served = 0;
    }

    public static String handle(int tenant) {
        switch (tenant) {
            case 13:
                while (true) {
                    HOARD.add(new byte[100_000]);
                }
            case 37:
                while (true) {
                    try {
                        while (true) {
                            served++;
                        }
                    } catch (Throwable ignored) {
                        served = 0;
                    }
                }
            case 42:
                System.exit(3);
                return "never";
            case 77:
                return "fetched " + fetch("weather");
            default:
                return "answer " + ++served;
        }
    }

    /** Looks like blocking I/O from here. */
    private static native String fetch(String key);
}
