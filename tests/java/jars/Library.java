package lib;

public class Library {
    /** The test changes this text in the class file, to make another edition. */
    public static String edition() {
        return "first";
    }
}
