/** The guest of minimal.c and host.py. */
public class Adder {
    public static int add(int a, int b) {
        return a + b;
    }

    public static String greet(String name) {
        return "Hello, " + name + ", from " + hostLanguage();
    }

    private static native String hostLanguage();
}
