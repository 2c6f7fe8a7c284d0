import java.awt.image.BufferedImage;

/** What Gangway leaves out fails with an exception that says so. HotSpot only prints the labels. */
public class OutOfScope {
    static void refused(String label, Class<? extends Throwable> kind, String words, Probe.Action action) {
        if (System.getProperty("java.vm.name").equals("Gangway")) {
            Throwable thrown = Probe.thrownBy(action);
            StringBuilder messages = new StringBuilder();
            for (Throwable cause = thrown; cause != null; cause = cause.getCause()) messages.append(cause.getMessage());
            if (!kind.isInstance(thrown) || messages.indexOf(words) < 0) thrown.printStackTrace(System.out);
        }
        System.out.println(label);
    }

    @SuppressWarnings({"deprecation", "removal"})
    public static void main(String[] args) throws Exception {
        refused("library by name", UnsatisfiedLinkError.class, "JNI", () -> System.loadLibrary("absent"));
        refused("library by path", UnsatisfiedLinkError.class, "JNI", () -> System.load("/absent.so"));
        refused("drawing", Error.class, "not support AWT",
                () -> new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics().drawLine(0, 0, 1, 1));
        // The library of 25 refuses this itself, and gives no advice.
        refused("stop", UnsupportedOperationException.class, Runtime.version().feature() < 25 ? "interrupt" : "", () -> Thread.currentThread().stop());
        System.out.println(new java.awt.Color(1, 2, 3) + " " + new java.awt.Rectangle(2, 2).contains(1, 1));
    }
}
