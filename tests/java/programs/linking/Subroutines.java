import static java.lang.reflect.Modifier.PUBLIC;
import static java.lang.reflect.Modifier.STATIC;

/** A ret goes where the verifier proved that it does, also after subroutines were left by jumps. */
public class Subroutines {
    public static void mark(int place) { System.out.print(place + " "); }

    static void run(String code) throws Throwable {
        String marked = code.replaceAll("mark (\\d)", "bipush $1, invokestatic Subroutines mark (I)V");
        new MemoryLoader(Subroutines.class.getClassLoader(),
                new Assembler("Old").version(49).method(PUBLIC | STATIC, "run()V", marked)).run("Old");
        System.out.println();
    }

    public static void main(String[] args) throws Throwable {
        // p and x are left by a jump. s then shares p's local, and calls x again.
        run("iconst_0, istore_0, jsr p, mark 1, return, a:, jsr x, mark 2, return, b:, iinc 0 1, jsr s, mark 3, return, "
                + "p:, astore_1, iload_0, ifeq a, ret 1, x:, astore_2, iload_0, ifeq b, ret 2, "
                + "s:, astore_1, jsr x, mark 4, ret 1");
        run("jsr s, mark 1, jsr s, mark 2, return, s:, astore_1, jsr t, mark 3, ret 1, t:, astore_2, mark 4, ret 1");
        run("jsr s, mark 1, a:, mark 2, return, s:, pop, goto a");
    }
}
