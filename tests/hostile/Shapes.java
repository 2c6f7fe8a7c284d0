import static java.lang.reflect.Modifier.ABSTRACT;
import static java.lang.reflect.Modifier.FINAL;
import static java.lang.reflect.Modifier.INTERFACE;
import static java.lang.reflect.Modifier.NATIVE;
import static java.lang.reflect.Modifier.PUBLIC;
import static java.lang.reflect.Modifier.STATIC;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes huge and deeply nested classes. "Shapes FOLDER methods-100" calls methods(100), and leaves
 * its classes in FOLDER/methods-100.jar, with a class Main that uses them.
 */
public class Shapes {
    private static final int MEMBERS_PER_METHOD = 5000;
    private static final String LOOKUP = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";

    private final List<Assembler> classes = new ArrayList<>();
    private final Assembler main = add("Main");
    private final StringBuilder steps = new StringBuilder();

    public static void main(String[] args) throws Exception {
        for (String name : List.of(args).subList(1, args.length)) {
            Shapes shapes = new Shapes();
            String[] parts = name.split("-");
            Shapes.class.getDeclaredMethod(parts[0], int.class).invoke(shapes, Integer.parseInt(parts[1]));
            shapes.main.method(PUBLIC | STATIC, "main([Ljava/lang/String;)V", shapes.steps + "return");
            try (var jar = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(args[0] + "/" + name + ".jar")))) {
                jar.setLevel(1);
                for (Assembler type : shapes.classes) {
                    jar.putNextEntry(new ZipEntry(type.name + ".class"));
                    jar.write(type.toBytes());
                }
            }
        }
    }

    private Assembler add(String name) {
        classes.add(new Assembler(name));
        return classes.get(classes.size() - 1);
    }

    private Assembler addInterface(String name) { return add(name).access(PUBLIC | INTERFACE | ABSTRACT); }

    private static String each(int count, IntFunction<String> code) {
        return IntStream.range(0, count).mapToObj(code).collect(Collectors.joining());
    }

    /** Spreads the code over as many classes as it needs, and runs it once. */
    private void runEach(int count, IntFunction<String> code) {
        for (int start = 0; start < count; start += MEMBERS_PER_METHOD) {
            int first = start;
            Assembler user = add("User" + classes.size());
            user.method(STATIC, "run()V", each(Math.min(MEMBERS_PER_METHOD, count - first), i -> code.apply(first + i)) + "return");
            steps.append("invokestatic " + user.name + " run ()V, ");
        }
    }

    /** One method, called often enough to be translated twice. Version 49 needs no stack maps. */
    private Assembler runHot(int version, String code) {
        steps.append("iconst_0, invokestatic Subject run (I)V, ".repeat(450));
        return add("Subject").version(version).method(STATIC, "run(I)V", code);
    }

    private static String index(int constant) { return (constant >> 8) + " " + (constant & 255); }

    // Hierarchies. Loading from the top needs no recursion.

    void superclasses(int count) {
        for (int i = 0; i < count; i++) {
            Assembler type = add("C" + i).field(PUBLIC, "f" + i, "Ljava/lang/Object;").method(PUBLIC | FINAL | NATIVE, "m" + i + "()V", null);
            if (i > 0) type.extend("C" + (i - 1));
        }
        runEach(count, i -> "new C" + i + ", pop, ");
    }

    void superclassesFromBelow(int count) {
        superclasses(count);
        steps.insert(0, "new C" + (count - 1) + ", pop, ");
    }

    void superinterfaces(int count) {
        for (int i = 0; i < count; i++) {
            Assembler type = addInterface("I" + i).method(PUBLIC, "m()V", "return");
            if (i > 0) type.implement("I" + (i - 1));
        }
        runEach(count, i -> "ldc_w I" + i + ", pop, ");
        implement(add("Subject").implement("I" + (count - 1)));
    }

    private void implement(Assembler subject) {
        subject.constructor(PUBLIC);
        steps.append("new Subject, dup, invokespecial Subject <init> ()V, invokevirtual Subject m ()V, ");
    }

    void interfaces(int count) {
        Assembler subject = add("Subject");
        for (int i = 0; i < count; i++) {
            subject.implement(addInterface("I" + i).method(i == 0 ? PUBLIC : PUBLIC | ABSTRACT, "m()V", i == 0 ? "return" : null).name);
        }
        implement(subject);
    }

    /** Two interfaces a layer, each with both of the layer above: 2^layers paths. */
    void lattice(int layers) {
        for (int i = 0; i < 2 * layers; i++) {
            Assembler type = addInterface("I" + i);
            if (i == 0) type.method(PUBLIC, "m()V", "return").field(PUBLIC | STATIC | FINAL, "f", "I");
            if (i > 1) type.implement("I" + (i / 2 * 2 - 2)).implement("I" + (i / 2 * 2 - 1));
        }
        runEach(2 * layers, i -> "ldc_w I" + i + ", pop, ");
        implement(add("Subject").implement("I" + (2 * layers - 1)));
        steps.append("getstatic Subject f I, pop, ");
    }

    void circle(int count) {
        for (int i = 0; i < count; i++) add("C" + i).extend("C" + (i + 1) % count);
        steps.append("new C0, pop, ");
    }

    // Members and constants.

    /** Every pair of a name and a descriptor, which takes few constants. */
    private static String signature(int i) { return "m" + i / 200 + " (" + "[".repeat(i % 200) + "I)V"; }

    void methods(int count) {
        Assembler base = add("Base");
        Assembler subject = add("Subject").extend("Base").constructor(PUBLIC);
        base.constructor(PUBLIC);
        for (int i = 0; i < count; i++) {
            base.method(PUBLIC | FINAL | NATIVE, "f" + signature(i).replace(" ", ""), null);
            subject.method(PUBLIC | STATIC, signature(i).replace(" ", ""), "return");
        }
        runEach(count, i -> (i % 200 == 0 ? "iconst_0" : "aconst_null") + ", invokestatic Subject " + signature(i) + ", ");
    }

    void virtualMethods(int count) {
        Assembler[] halves = {add("Base"), add("Subject").extend("Base")};
        for (int i = 0; i < count; i++) halves[i % 2].method(PUBLIC | NATIVE, signature(i).replace(" ", ""), null);
        steps.append("new Subject, pop, ");
    }

    void fields(int count) {
        Assembler subject = add("Subject");
        for (int i = 0; i < count; i++) subject.field(PUBLIC | STATIC, "f" + i, "I");
        runEach(count, i -> "getstatic Subject f" + i + " I, pop, ");
    }

    /** An instance with that many references, which must survive a collection. */
    void instanceFields(int count) {
        Assembler type = null;
        for (int i = 0; i < count; i++) {
            if (i % 50_000 == 0) type = add("C" + i).extend(type == null ? "java/lang/Object" : type.name).constructor(PUBLIC);
            type.field(PUBLIC, "f" + i % 50_000, "Ljava/lang/Object;");
        }
        String field = type.name + " f" + (count - 1) % 50_000 + " Ljava/lang/Object;, ";
        steps.append("new " + type.name + ", dup, invokespecial " + type.name + " <init> ()V, dup, ldc_w Main, "
                + "invokevirtual java/lang/Class toString ()Ljava/lang/String;, putfield " + field
                + "invokestatic java/lang/System gc ()V, getfield " + field + "checkcast java/lang/String, pop, ");
    }

    void sharedDescriptor(int count) {
        Assembler subject = add("Subject");
        String descriptor = "(L" + "x".repeat(60_000) + ";)V";
        for (int i = 0; i < count; i++) subject.method(STATIC | NATIVE, "m" + i + descriptor, null);
        steps.append("new Subject, pop, ");
    }

    void missingClasses(int count) {
        Assembler subject = add("Subject").version(49);
        for (int start = 0; start < count; start += 1000) {
            int first = start;
            subject.method(STATIC, "m" + start + "()V", each(1000, i -> String.format(
                    "a%d:, ldc_w java/missing/C%d, b%1$d:, pop, catch a%1$d b%1$d b%1$d any, ", i, first + i)) + "return");
            steps.append(("invokestatic Subject m" + start + " ()V, ").repeat(2));
        }
    }

    void dimensions(int count) { steps.append("iconst_1, anewarray " + "[".repeat(count - 1) + "I, pop, "); }

    void nestedAnnotations(int depth) {
        add("Note").access(PUBLIC | INTERFACE | ABSTRACT | 0x2000).implement("java/lang/annotation/Annotation");
        ByteBuffer body = ByteBuffer.allocate(6 + 7 * depth).putShort((short) 1);
        short type = (short) main.text("LNote;");
        for (int i = 0; i < depth; i++) body.putShort(type).putShort((short) 1).putShort(type).put((byte) '@');
        main.attribute("RuntimeVisibleAnnotations", body.putShort(type).array());
        steps.append("ldc_w Main, invokevirtual java/lang/Class getAnnotations ()[Ljava/lang/annotation/Annotation;, pop, ");
    }

    /** Each has the next as its argument, and the last has `last`: none if it is negative. */
    private void dynamicConstants(int count, int last) {
        int method = main.member(10, "Main", "make", LOOKUP + "Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;");
        main.method(STATIC | 0x80, "make" + LOOKUP + "Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;", "aload_1, areturn");
        int handle = main.constant(15, 6, method >> 8, method);
        int type = main.nameAndType("c", "Ljava/lang/Object;");
        int[] constants = IntStream.range(0, count).map(i -> main.constant(17, i >> 8, i, type >> 8, type)).toArray();
        ByteBuffer body = ByteBuffer.allocate(2 + 6 * count).putShort((short) count);
        for (int i = 0; i < count; i++) {
            body.putShort((short) handle).putShort((short) 1).putShort((short) (i + 1 < count ? constants[i + 1] : last < 0 ? handle : constants[last]));
        }
        main.attribute("BootstrapMethods", body.array());
        steps.append("bytes 19 " + index(constants[0]) + ", pop, ");
    }

    void constantChain(int count) { dynamicConstants(count, -1); }

    void constantCircle(int count) { dynamicConstants(count, 0); }

    /** Each has a bootstrap method of its own, and is linked by the library. */
    void callSites(int count) {
        String linker = LOOKUP + "Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;";
        main.method(STATIC, "link" + linker, "new java/lang/invoke/ConstantCallSite, dup, aload_2, "
                + "invokestatic java/lang/invoke/MethodHandles empty (Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/MethodHandle;, "
                + "invokespecial java/lang/invoke/ConstantCallSite <init> (Ljava/lang/invoke/MethodHandle;)V, areturn");
        int method = main.member(10, "Main", "link", linker);
        int handle = main.constant(15, 6, method >> 8, method);
        int type = main.nameAndType("site", "()V");
        ByteBuffer body = ByteBuffer.allocate(2 + 4 * count).putShort((short) count);
        for (int i = 0; i < count; i++) {
            body.putInt(handle << 16);
            steps.append("bytes 186 " + index(main.constant(18, i >> 8, i, type >> 8, type)) + " 0 0, ");
        }
        main.attribute("BootstrapMethods", body.array());
    }

    // Methods.

    void lineNumbers(int count) {
        add("Subject").method(STATIC, "run()V", "invokestatic Subject run ()V, return, lines " + count / 2 + ", lines " + (count + 1) / 2);
        steps.append("invokestatic Subject run ()V, ");
    }

    /** A chain of exceptions, each from deep in a recursion of a method with a long name. */
    void longTraces(int length) {
        String method = "m".repeat(length) + " (ILjava/lang/Throwable;)Ljava/lang/Throwable;";
        add("Subject").version(49).method(STATIC, method.replace(" ", ""), "iload_0, ifeq end, iinc 0 255, iload_0, aload_1, invokestatic Subject "
                + method + ", areturn, end:, new java/lang/Error, dup, aload_1, "
                + "invokespecial java/lang/Error <init> (Ljava/lang/Throwable;)V, areturn");
        main.version(49);
        steps.append("aconst_null, " + ("sipush 4 0, swap, invokestatic Subject " + method + ", ").repeat(20) + "athrow, ");
    }

    void calls(int count) {
        runHot(49, "invokestatic Subject nothing ()V, ".repeat(count) + "return").method(STATIC, "nothing()V", "return");
    }

    void loops(int count) { runHot(49, "iload_0, bytes 154 255 255, ".repeat(count) + "return"); }

    void adjacentLoops(int count) { runHot(49, "bytes 167 0 3, iload_0, bytes 154 255 252, ".repeat(count) + "return"); }

    void branches(int count) { runHot(49, "iload_0, bytes 154 0 3, ".repeat(count) + "return"); }

    void stackMaps(int count) {
        runHot(61, "iload_0, bytes 154 0 3, frame I, ".repeat(count) + "return");
    }

    void deepStack(int count) {
        runHot(49, "limits " + (count + 1) + " 2, " + "iload_0, ".repeat(count) + "istore_1, ".repeat(count) + "return");
    }

    /** A switch whose every case starts with a deep stack. */
    void deepStackAtCases(int count) {
        int length = 13 + 4 * count;
        IntFunction<String> word = value -> " 0 0 " + index(value);
        runHot(49, "limits 2001 1, " + "iconst_0, ".repeat(1999) + "bytes 170" + word.apply(length) + word.apply(0)
                + word.apply(count - 1) + each(count, i -> word.apply(length + i)) + ", " + "nop, ".repeat(count) + "return");
    }

    void wideFrames(int count) {
        runHot(49, "limits 1 30000, " + "iload_0, bytes 188 10, pop, ".repeat(count) + "return");
    }

    void handlers(int count) {
        runHot(49, each(count, i -> String.format(
                "a%d:, iload_0, newarray 10, pop, goto c%1$d, b%1$d:, pop, c%1$d:, catch a%1$d b%1$d b%1$d java/lang/Error, ", i)) + "return");
    }

    /** The code before each handler runs on into it. */
    void openHandlers(int count) {
        runHot(49, each(count, i -> String.format("a%d:, iload_0, newarray 10, b%1$d:, pop, catch a%1$d b%1$d b%1$d any, ", i)) + "return");
    }

    void nestedHandlers(int count) {
        runHot(49, each(count, i -> "a" + i + ":, iload_0, newarray 10, pop, catch a" + i + " end end java/lang/Error, ") + "return, end:, athrow");
    }

    /** A subroutine with a switch of a thousand cases, which is copied for each of its calls. */
    void subroutineCalls(int count) {
        String end = " 0 0 " + index(13 + 4000);
        runHot(49, "goto start, s:, astore_1, nop, nop, iload_0, bytes 170" + end + " 0 0 0 0 0 0 " + index(999) + end.repeat(1000)
                + ", ret 1, start:, " + "jsr s, ".repeat(count) + "return");
    }
}
