import java.lang.reflect.InaccessibleObjectException;
import java.security.CodeSource;

/** Reports what it finds around it, wherever it was packed. */
public class Main {
    /** Refers to a class that is never packed. */
    static Object optional() {
        return new Absent();
    }

    static String opens() throws NoSuchFieldException {
        try {
            String.class.getDeclaredField("value").setAccessible(true);
            return "open";
        } catch (InaccessibleObjectException e) {
            return "closed";
        }
    }

    public static void main(String[] args) throws Exception {
        CodeSource source = Main.class.getProtectionDomain().getCodeSource();
        System.out.println(source.getLocation() + " " + (source.getCodeSigners() != null) + " " + (Main.class.getSigners() != null));
        System.out.println(lib.Library.edition() + " " + lib.Library.class.getPackage().getImplementationVersion());
        System.out.println(new String(Main.class.getResourceAsStream("/notes/é.txt").readAllBytes(), "UTF-8"));
        System.out.println(opens() + " " + String.join("|", args) + " " + System.getProperty("given"));
        try {
            optional();
        } catch (NoClassDefFoundError e) {
            System.out.println(e.getMessage() + " is missing");
        }
    }
}

class Absent {}
