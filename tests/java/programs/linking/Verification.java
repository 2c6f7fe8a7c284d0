import static java.lang.reflect.Modifier.PROTECTED;
import static java.lang.reflect.Modifier.PUBLIC;
import static java.lang.reflect.Modifier.STATIC;

/**
 * Each family of the verifier's rules, with code that keeps a rule and code that breaks it. A case
 * runs with stack maps (61), with the fall-back (50) and by inference (49).
 */
// stress-interval: 100000
public class Verification {
    static final String NEW_OBJECT = "new java/lang/Object, dup, invokespecial java/lang/Object <init> ()V";
    static final String SUPER = "invokespecial lib/Base <init> ()V";
    static final byte[] BASE = new Assembler("lib/Base").constructor(PUBLIC)
            .method(PROTECTED, "<init>(I)V", "aload_0, invokespecial java/lang/Object <init> ()V, return")
            .field(PROTECTED, "guarded", "I").field(PUBLIC, "open", "I")
            .method(PROTECTED, "hook()V", "return").toBytes();
    static final byte[] SIBLING = new Assembler("Sibling").extend("lib/Base").toBytes();

    static int[] versions = {61, 50, 49};

    static void check(String signature, String code) {
        StringBuilder line = new StringBuilder(signature).append(' ').append(code).append(" =>");
        int flags = signature.startsWith("(") ? STATIC : 0;
        for (int version : versions) {
            MemoryLoader loader = new MemoryLoader(null, new Assembler("Subject").version(version)
                    .extend("lib/Base").field(0, "own", "I")
                    .method(flags, flags == STATIC ? "test".concat(signature) : signature, code));
            loader.add("lib.Base", BASE);
            loader.add("Sibling", SIBLING);
            try {
                Class.forName("Subject", true, loader);
                line.append(" ok").append(version == 61 ? loader.requests : "");
            } catch (LinkageError | ClassNotFoundException refusal) {
                boolean named = !(refusal instanceof VerifyError) || refusal.getMessage().contains("Subject");
                // HotSpot's two verifiers disagree on which faults are a matter of format.
                boolean refused = refusal instanceof ClassFormatError || refusal instanceof VerifyError;
                line.append(' ').append(refused ? "refused" : refusal.getClass().getSimpleName());
                if (!named) line.append(" without a name");
            }
        }
        System.out.println(line);
    }

    static void each(String signature, String... bodies) {
        for (String body : bodies) check(signature, body);
    }

    static void structure() {
        each("()V", "return", "nop", "bytes 203, return", "bytes 202, return", "return, bytes 17 0",
                "bytes 196 0 0 0, return", "goto 1, return", "goto 9, return",
                "bytes 196 132 0 6 0 1, return", "iconst_1, newarray 3, return",
                "iconst_1, newarray 10, return", "ldc 200, return", "ldc 1, return",
                "ldc_w Subject, return", "ldc2_w Subject, return", "bytes 178 0 1, return",
                "bytes 187 0 1, return", "bytes 184 0 1, return", "new [I, return",
                "iconst_1, iconst_1, multianewarray [[I 2, return",
                "iconst_1, iconst_1, multianewarray [I 2, return", "multianewarray [I 0, return",
                "iconst_1, anewarray " + "[".repeat(254) + "I, return",
                "iconst_1, anewarray " + "[".repeat(255) + "I, return",
                "iconst_0, bytes 170 0 0 0 0 0 19 0 0 0 0 0 0 0 0 0 0 0 19, frame, return",
                "iconst_0, bytes 170 0 0 0 0 0 19 0 0 0 0 0 0 0 0 0 0 0 18, frame, return",
                "iconst_0, bytes 170 0 0 0 0 0 15 0 0 0 1 0 0 0 0, frame, return",
                "iconst_0, bytes 171 0 0 0 0 0 27 0 0 0 2 0 0 0 2 0 0 0 27 0 0 0 1 0 0 0 27, frame, return",
                "return, frame, iload 9, return");
    }

    static void operands() {
        each("()V", "pop, return", "limits 1 0, iconst_0, iconst_0, return", "limits 1 0, lconst_0, return",
                "iconst_0, fconst_0, iadd, return", "lconst_0, iconst_0, lshl, return",
                "lconst_0, lconst_0, lshl, return", "aconst_null, i2l, return",
                "iconst_0, monitorenter, return", "lconst_0, pop, return", "lconst_0, dup, return",
                "lconst_0, dup2, ladd, return", "iconst_0, lconst_0, swap, return",
                "lconst_0, iconst_0, swap, return", "lconst_0, iconst_0, pop2, return",
                "lconst_0, iconst_0, dup_x1, return", "lconst_0, iconst_0, dup_x2, pop, l2i, return",
                "iconst_0, lconst_0, dup_x2, return", "iconst_0, lconst_0, dup2_x1, l2i, iadd, return",
                "lconst_0, lconst_0, dup2_x1, return", "dconst_0, lconst_0, dup2_x2, pop2, d2i, return",
                "lconst_0, iconst_0, lconst_0, dup2_x2, return",
                "iconst_0, lconst_0, iconst_0, dup2_x2, return");
    }

    static void locals() {
        each("(JI)V", "lload_0, iload_2, return", "iload_0, return", "iload_1, return", "iload_3, return",
                "aload_2, return", "iinc 0 1, return", "iinc 2 1, return", "iconst_0, istore 6, return",
                "lconst_0, lstore 5, return", "lconst_0, lstore 4, return", "iconst_0, astore_3, return",
                "iconst_0, istore_1, lload_0, return", "lconst_0, lstore_1, iload_2, return",
                "lconst_0, lstore_1, lload_0, return", "limits 0 2, return");
    }

    static void arrays() {
        each("([I[Z[[I[Ljava/lang/String;Ljava/lang/Object;)V", "aload_0, iconst_0, iaload, return",
                "aload_0, iconst_0, faload, return", "aload_0, iconst_0, aaload, return",
                "aload_0, iconst_0, baload, return", "aload_1, iconst_0, baload, return",
                "aload_2, iconst_0, iaload, return", "aload_2, iconst_0, aaload, iconst_0, iaload, return",
                "aload_3, iconst_0, aaload, arraylength, return", "aload 4, arraylength, return",
                "aconst_null, iconst_0, aaload, arraylength, return", "aload_0, fconst_0, iaload, return",
                "aload_3, iconst_0, aload 4, aastore, return", "aload_3, iconst_0, iconst_0, aastore, return",
                "aload_0, iconst_0, aconst_null, aastore, return", "aload_0, iconst_0, lconst_0, lastore, return");
    }

    static void subtypes() {
        String[] types = {"I", "Ljava/lang/Object;", "Ljava/lang/Runnable;", "Ljava/lang/Cloneable;",
                "Llib/Base;", "LSibling;", "[I", "[B", "[[I", "[Ljava/lang/Object;", "[Ljava/lang/Cloneable;",
                "[Llib/Base;", "[LSibling;"};
        versions = new int[] {61};
        for (String from : types) {
            for (String to : types) check("(" + from + ")" + to, from.equals("I") ? "iload_0, ireturn" : "aload_0, areturn");
        }
        for (String signature : new String[] {"(LMissing;)Ljava/lang/Object;", "(LMissing;)LMissing;",
                "(LMissing;)Ljava/lang/Runnable;", "(LMissing;)Llib/Base;", "(LSibling;)LMissing;"}) {
            check(signature, "aload_0, areturn");
        }
        versions = new int[] {61, 50, 49};
        each("()Z", "iconst_0, ireturn", "return", "fconst_0, freturn", "aconst_null, areturn");
        each("()V", "iconst_0, ireturn", "aconst_null, athrow", NEW_OBJECT + ", athrow");
    }

    static void members() {
        each("test(LSibling;Ljava/lang/Object;)V", "aload_1, getfield lib/Base open I, return",
                "aload_2, getfield lib/Base open I, return", "aload_1, fconst_0, putfield lib/Base open I, return",
                "aload_2, putstatic Subject x Llib/Base;, return", "getstatic Missing x LMissing;, return",
                "aload_0, getfield lib/Base guarded I, return", "aload_1, getfield lib/Base guarded I, return",
                "aload_1, iconst_0, putfield lib/Base guarded I, return",
                "aload_0, invokevirtual lib/Base hook ()V, return", "aload_1, invokevirtual lib/Base hook ()V, return",
                "aload_2, invokevirtual java/lang/Object clone ()Ljava/lang/Object;, return",
                "iconst_0, newarray 10, invokevirtual java/lang/Object clone ()Ljava/lang/Object;, return",
                "new lib/Base, iconst_0, invokespecial lib/Base <init> (I)V, return",
                "aload_0, invokespecial lib/Base hook ()V, return", "aload_1, invokespecial lib/Base hook ()V, return",
                "aload_1, invokespecial Sibling hook ()V, return", "aload_0, invokespecial Sibling hook ()V, return",
                "aload_0, invokespecial +java/lang/Runnable run ()V, return",
                "aload_2, invokeinterface +java/lang/Runnable run ()V 1 0, return",
                "aload_2, invokeinterface +java/lang/Runnable run ()V 2 0, return",
                "aload_2, invokeinterface +java/lang/Runnable run ()V 1 1, return",
                "aload_2, invokeinterface java/lang/Runnable run ()V 1 0, return",
                "iconst_0, invokeinterface +java/lang/Runnable run ()V 1 0, return",
                "aload_2, invokevirtual +java/lang/Runnable run ()V, return",
                "invokestatic +java/util/List of ()Ljava/util/List;, return",
                "iconst_0, invokestatic Missing f (J)V, return", "invokestatic Missing f (I)V, return",
                "aload_0, invokevirtual Subject <init> ()V, return", "iconst_0, checkcast Subject, return",
                "aload_2, checkcast Subject, getfield Subject own I, return");
    }

    static void initialization() {
        each("<init>()V", "aload_0, " + SUPER + ", return", "return", "aconst_null, athrow",
                "aload_0, invokespecial java/lang/Object <init> ()V, return",
                "aload_0, invokespecial Subject <init> ()V, return",
                "aload_0, " + SUPER + ", aload_0, " + SUPER + ", return",
                "aload_0, iconst_0, putfield Subject own I, aload_0, " + SUPER + ", return",
                "aload_0, iconst_0, putfield Subject open I, aload_0, " + SUPER + ", return",
                "aload_0, getfield Subject own I, aload_0, " + SUPER + ", return",
                "aconst_null, astore_0, goto a, a:, frame, return",
                "a:, aload_0, " + SUPER + ", b:, return, c:, frame - java/lang/Throwable, return, catch a b c any");
        each("()V", "new Sibling, invokevirtual Sibling f ()V, return", "new Sibling, checkcast Sibling, return",
                "new Sibling, putstatic Subject x Ljava/lang/Object;, return", "new Sibling, " + SUPER + ", return",
                "aconst_null, " + SUPER + ", return",
                "new lib/Base, dup, astore_0, " + SUPER + ", aload_0, getfield lib/Base open I, return",
                "new lib/Base, new lib/Base, " + SUPER + ", getfield lib/Base open I, return",
                "n:, new lib/Base, goto a, a:, frame - @n, " + SUPER + ", return",
                "n:, new lib/Base, goto a, a:, frame - lib/Base, getfield lib/Base open I, return",
                "n:, new lib/Base, astore_0, a:, aload_0, " + SUPER + ", b:, return, "
                        + "c:, frame @n - java/lang/Throwable, aload_0, " + SUPER + ", return, catch a b c any");
    }

    static void flow() {
        each("(I)V", "goto a, a:, return", "goto a, a:, frame I, return", "goto a, a:, frame F, return",
                "goto a, a:, frame I I, return", "goto a, a:, frame - I, return", "return, return",
                "iconst_0, frame - T, pop, return", "frame T, iload_0, return",
                "a:, frame I, iconst_0, goto a", "iload_0, ifeq a, iconst_0, a:, frame I, return",
                "fconst_0, iload_0, ifeq a, pop, iconst_0, a:, frame I - I, pop, return",
                "iload_0, ifeq a, fconst_0, fstore_0, a:, frame T, return",
                "iload_0, ifeq a, fconst_0, fstore_0, a:, frame I, iload_0, return",
                "nop, return, map 0 1 1", "nop, return, map 0 1 9", "bipush 0, return, map 0 1 1",
                "nop, return, map 0 1 200", "nop, return, map 0 2 1", "nop, return, map 0 1 250 0 1",
                "nop, return, map 0 1 249 0 1", "nop, return, map 0 1 252 0 1 9",
                "nop, return, map 0 1 252 0 1 8 0 0", "nop, return, map 0 1 252 0 1 7 0 1",
                "limits 0 1, nop, frame I T, return");
        each("(ZLSibling;LSubject;)V",
                "aload_1, iload_0, ifeq a, pop, aload_2, a:, frame - lib/Base, getfield lib/Base open I, return",
                "aload_1, iload_0, ifeq a, pop, aload_2, a:, frame - lib/Base, getfield Subject own I, return");
        each("(Z[[I[[J)V",
                "aload_1, iload_0, ifeq a, pop, aload_2, a:, frame - [Ljava/lang/Object;, iconst_0, aaload, return",
                "aload_1, iload_0, ifeq a, pop, aload_2, a:, frame - [Ljava/lang/Object;, iconst_0, aaload, arraylength, return");
        String guarded = "a:, iconst_0, istore_1, fconst_0, fstore_0, bipush 0, b:, return, c:, frame ";
        each("(I)V", guarded + "- java/lang/Throwable, athrow, catch a b c any",
                guarded + "I - java/lang/Throwable, iload_0, return, catch a b c any",
                guarded + "I - java/lang/Throwable, iload_0, return, catch a 4 c any",
                guarded + "- java/lang/Error, athrow, catch a b c java/lang/Error",
                guarded + "- java/lang/Error, athrow, catch a b c java/lang/Exception",
                guarded + "- Sibling, return, catch a b c Sibling", guarded + "- Missing, return, catch a b c Missing",
                guarded + "- java/lang/Throwable, athrow, catch a a c any",
                guarded + "- java/lang/Throwable, athrow, catch a 5 c any",
                guarded + "- java/lang/Throwable, athrow, catch a b 5 any",
                guarded + "- java/lang/Throwable, athrow, catch a 99 c any");
    }

    static void subroutines() {
        each("(I)V", "jsr s, return, s:, astore_1, ret 1", "jsr s, return, s:, astore_1, ret 0",
                "jsr s, return, s:, astore_1, aload_1, return", "jsr s, return, s:, istore_1, return",
                "jsr s, return, s:, putstatic Subject x Ljava/lang/Object;, return",
                "jsr s, return, s:, astore_1, jsr s, ret 1", "jsr s, ret 1, s:, astore_1, ret 1",
                "goto a, s:, astore_1, ret 1, a:, jsr s",
                "jsr s, iload_0, pop, fconst_0, fstore_0, jsr s, fload_0, return, s:, astore_1, ret 1",
                "jsr s, iload_0, return, s:, astore_1, fconst_0, fstore_0, ret 1",
                "lconst_0, lstore_2, jsr s, lload_2, return, s:, astore_3, ret 3",
                "jsr s, return, s:, astore_1, jsr t, ret 1, t:, astore_2, ret 2",
                "jsr s, return, s:, astore_1, jsr t, ret 1, t:, astore_2, ret 1",
                "a:, jsr s, return, s:, astore_1, iload_0, ifeq a, ret 1",
                "a:, jsr s, jsr t, return, s:, astore_1, ret 1, t:, astore_1, ret 1, c:, pop, goto a, catch a c c any");
    }

    public static void main(String[] args) {
        structure();
        operands();
        locals();
        arrays();
        subtypes();
        members();
        initialization();
        flow();
        subroutines();
    }
}
