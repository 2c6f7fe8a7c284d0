import static java.lang.reflect.Modifier.PUBLIC;
import static java.lang.reflect.Modifier.STATIC;

/** Subroutines that javac never wrote. */
public class Subroutines {
    public static void mark(int place) { System.out.print(place + " "); }

    static void run(String code) throws Throwable {
        String marked = code.replaceAll("mark (\\d)", "bipush $1, invokestatic Subroutines mark (I)V");
        new MemoryLoader(Subroutines.class.getClassLoader(),
                new Assembler("Old").version(49).method(PUBLIC | STATIC, "run()V", marked)).run("Old");
        System.out.println();
    }

    public static void main(String[] args) throws Throwable {
        run("jsr s, mark 1, jsr s, mark 2, return, s:, astore_1, jsr t, mark 3, ret 1, t:, astore_2, mark 4, ret 1");
        run("jsr s, mark 1, a:, mark 2, return, s:, pop, goto a");
    }
}
