import static java.lang.reflect.Modifier.PRIVATE;
import static java.lang.reflect.Modifier.PROTECTED;
import static java.lang.reflect.Modifier.PUBLIC;
import static java.lang.reflect.Modifier.STATIC;

/**
 * Which method a call selects (JVMS 5.4.5), in every chain of four classes over two packages. Separate compilation
 * can give a method less access than the one that it overrides, so the classes are assembled.
 */
// stress-interval: 200000
public class Overriding {
    static final int DEPTH = 4;
    static final int PACKAGE = 0;

    static void chain(String[] names, int[] access) throws Exception {
        Assembler[] classes = new Assembler[DEPTH];
        for (int i = 0; i < DEPTH; i++) {
            classes[i] = new Assembler(names[i]);
            if (i > 0) classes[i].extend(names[i - 1]);
            classes[i].constructor(PUBLIC).method(access[i], "m()I", "iconst_" + i + ", ireturn")
                    .method(PUBLIC | STATIC, "call(L" + names[i] + ";)I", "aload_0, invokevirtual " + names[i] + " m ()I, ireturn");
        }
        ClassLoader loader = new MemoryLoader(null, classes);
        Object last = loader.loadClass(names[DEPTH - 1].replace('/', '.')).getConstructor().newInstance();
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < DEPTH; i++) {
            Class<?> type = loader.loadClass(names[i].replace('/', '.'));
            line.append(names[i]).append(' ').append(access[i]).append(" selects ")
                    .append(type.getDeclaredMethod("call", type).invoke(null, last)).append("; ");
        }
        System.out.println(line);
    }

    static void extend(String[] names, int[] access, int level) throws Exception {
        if (level == DEPTH) {
            chain(names, access);
            return;
        }
        for (String place : level == 0 ? new String[] {"p"} : new String[] {"p", "q"}) {
            for (int flags : new int[] {level % 2 == 0 ? PUBLIC : PROTECTED, PACKAGE, PRIVATE}) {
                names[level] = place + "/C" + level;
                access[level] = flags;
                extend(names, access, level + 1);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        extend(new String[DEPTH], new int[DEPTH], 0);
    }
}
