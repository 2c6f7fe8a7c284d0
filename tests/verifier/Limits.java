import static java.lang.reflect.Modifier.STATIC;

/** Code built to exhaust a verifier must be refused, and merely large code accepted. */
public class Limits {
    static void attempt(String label, int version, String code) throws ClassNotFoundException {
        try {
            Assembler subject = new Assembler("Subject").version(version).method(STATIC, "f(I)V", code);
            Class.forName("Subject", true, new MemoryLoader(null, subject));
            System.out.println(label + " ok");
        } catch (VerifyError refusal) {
            System.out.println(label + " refused " + refusal.getMessage().lines().findFirst().get());
        }
    }

    public static void main(String[] args) throws Throwable {
        String allLocals = "limits 1 65535, iconst_0, bytes 196 54 255 254, ";
        String jumps = "bytes 167 0 3, ".repeat(20_000);
        attempt("many-blocks", 49, jumps + "return");
        attempt("many-blocks-and-locals", 49, allLocals + jumps + "return");
        attempt("many-frames-and-locals", 61,
                allLocals + jumps + "return, map 78 32 255 0 8 255 255" + " 0".repeat(65_537) + " 2".repeat(19_999));
        attempt("many-handlers", 61, "a:, " + "iconst_0, istore_1, fconst_0, fstore_1, ".repeat(15_000)
                + "return, b:, frame - java/lang/Throwable, athrow" + ", catch a b b any".repeat(30_000));

        StringBuilder nested = new StringBuilder("limits 1 99, jsr s1, return");
        for (int i = 1; i < 60; i++) {
            nested.append(String.format(", s%d:, astore %1$d, jsr s%d, jsr s%2$d, ret %1$d", i, i + 1));
        }
        attempt("nested-subroutines", 49, nested + ", s60:, astore 60, ret 60");

        // Each finally block can throw into the loop around them all.
        StringBuilder looped = new StringBuilder("a:");
        for (int i = 0; i < 200; i++) {
            looped.append(String.format(", jsr s%d, goto n%1$d, s%1$d:, astore_1, ret 1, n%1$d:", i));
        }
        attempt("many-subroutines", 49, looped + ", return, b:, pop, goto a, catch a b b any");

        // p and x are left by a jump. s then shares p's local, and calls x again.
        // HotSpot takes that for recursion; here each ret must go where it was verified to.
        System.out.print("stale-return-address ok ");
        Subroutines.run("iconst_0, istore_0, iload_0, ifne a, iload_0, ifne b, "
                + "jsr p, mark 1, return, a:, jsr x, mark 2, return, b:, iinc 0 1, jsr s, mark 3, return, "
                + "p:, astore_1, iload_0, ifeq a, ret 1, x:, astore_2, iload_0, ifeq b, ret 2, "
                + "s:, astore_1, jsr x, mark 4, ret 1");
    }
}
