/** A program for the launcher's tests to run. */
public class Launched {
    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "echo" -> System.out.println(System.getProperty("note") + java.util.List.of(arguments));
            case "throw" -> throw new IllegalStateException("oops", new Error("why"));
            case "exit" -> System.exit(42);
            case "assert" -> { assert false : "asserted"; }
            case "linger" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                Thread main = Thread.currentThread();
                new Thread(() -> {
                    try {
                        main.join();
                        System.out.println("user thread");
                        Thread.sleep(Long.parseLong(arguments[1]));
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                }).start();
                Thread daemon = new Thread(() -> { while (true) {} });
                daemon.setDaemon(true);
                daemon.start();
            }
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    public static class Heir extends Launched {
        static { System.out.println("heir"); }
    }

    public static class Failing {
        static int value = 1 / Integer.parseInt("0");

        public static void main(String[] arguments) {}
    }

    public static class Instance {
        public void main(String[] arguments) {}
    }

    public static class Empty {}
}
