import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.DataOutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes class files that javac would not. Code is a list of these, separated by commas:
 *
 * <pre>
 * iload 1, goto end, end:      instructions and labels
 * getfield Owner name I        a member; an owner that starts with + is an interface
 * frame I Owner @label - N     a stack map frame: locals, then the stack; T is top, U is
 *                              uninitializedThis, N is null and @label an object from a new
 * catch from to handler Type   a handler; the type may be "any"
 * limits 2 4                   max_stack and max_locals
 * bytes 202 0                  raw code
 * map 0 1 255                  a raw StackMapTable
 * lines 3                      a LineNumberTable with that many entries
 * </pre>
 */
final class Assembler {
    private static final List<String> OPCODES = List.of("""
        nop aconst_null iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 lconst_0
        lconst_1 fconst_0 fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc_w ldc2_w iload
        lload fload dload aload iload_0 iload_1 iload_2 iload_3 lload_0 lload_1 lload_2 lload_3
        fload_0 fload_1 fload_2 fload_3 dload_0 dload_1 dload_2 dload_3 aload_0 aload_1 aload_2
        aload_3 iaload laload faload daload aaload baload caload saload istore lstore fstore
        dstore astore istore_0 istore_1 istore_2 istore_3 lstore_0 lstore_1 lstore_2 lstore_3
        fstore_0 fstore_1 fstore_2 fstore_3 dstore_0 dstore_1 dstore_2 dstore_3 astore_0 astore_1
        astore_2 astore_3 iastore lastore fastore dastore aastore bastore castore sastore pop pop2
        dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap iadd ladd fadd dadd isub lsub fsub dsub imul
        lmul fmul dmul idiv ldiv fdiv ddiv irem lrem frem drem ineg lneg fneg dneg ishl lshl ishr
        lshr iushr lushr iand land ior lor ixor lxor iinc i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i
        d2l d2f i2b i2c i2s lcmp fcmpl fcmpg dcmpl dcmpg ifeq ifne iflt ifge ifgt ifle if_icmpeq
        if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple if_acmpeq if_acmpne goto jsr ret
        tableswitch lookupswitch ireturn lreturn freturn dreturn areturn return getstatic
        putstatic getfield putfield invokevirtual invokespecial invokestatic invokeinterface
        invokedynamic new newarray anewarray arraylength athrow checkcast instanceof monitorenter
        monitorexit wide multianewarray ifnull ifnonnull goto_w jsr_w
        """.split("\\s+"));

    private static final class Bytes extends ByteArrayOutputStream {
        int entries;

        Bytes u1(int value) {
            write(value);
            return this;
        }

        Bytes u2(int value) { return u1(value >> 8).u1(value); }
        Bytes u4(int value) { return u2(value >> 16).u2(value); }

        Bytes add(Bytes other) {
            write(other.buf, 0, other.count);
            return this;
        }

        Bytes table(Bytes other) { return u2(other.entries).add(other); }

        Bytes next() {
            entries++;
            return this;
        }
    }

    final String name;
    private final Bytes pool = new Bytes().next();
    private final Map<String, Integer> constants = new HashMap<>();
    private final Bytes interfaces = new Bytes();
    private final Bytes fields = new Bytes();
    private final Bytes methods = new Bytes();
    private final Bytes attributes = new Bytes();
    private String superName = "java/lang/Object";
    private int access = Modifier.PUBLIC;
    private int version = 61;

    Assembler(String name) { this.name = name; }

    Assembler version(int major) {
        version = major;
        return this;
    }

    Assembler access(int flags) {
        access = flags;
        return this;
    }

    Assembler extend(String type) {
        superName = type;
        return this;
    }

    Assembler implement(String type) {
        interfaces.next().u2(type(type));
        return this;
    }

    Assembler field(int flags, String field, String descriptor) {
        fields.next().u2(flags).u2(text(field)).u2(text(descriptor)).u2(0);
        return this;
    }

    /** The signature is a name followed by a descriptor. Null stands for no code. */
    Assembler method(int flags, String signature, String code) {
        int split = signature.indexOf('(');
        methods.next().u2(flags).u2(text(signature.substring(0, split)))
                .u2(text(signature.substring(split)));
        Bytes list = new Bytes();
        if (code != null) {
            Map<String, Integer> labels = new HashMap<>();
            assemble(code, labels);
            attribute(list, "Code", assemble(code, labels));
        }
        methods.table(list);
        return this;
    }

    Assembler constructor(int flags) {
        return method(flags, "<init>()V",
                "aload_0, invokespecial " + superName + " <init> ()V, return");
    }

    /** NestHost, NestMembers or PermittedSubclasses. */
    Assembler classes(String attribute, String... types) {
        Bytes list = new Bytes();
        for (String type : types) list.next().u2(type(type));
        attribute(attributes, attribute,
                attribute.equals("NestHost") ? list : new Bytes().table(list));
        return this;
    }

    /** An attribute of the class, given byte by byte. */
    Assembler attribute(String attribute, byte[] body) {
        Bytes bytes = new Bytes();
        bytes.writeBytes(body);
        attribute(attributes, attribute, bytes);
        return this;
    }

    /** The index of a constant with these bytes. */
    int constant(int... bytes) {
        Bytes entry = new Bytes();
        for (int value : bytes) entry.u1(value);
        return constant(entry);
    }

    int nameAndType(String member, String descriptor) {
        return constant(new Bytes().u1(12).u2(text(member)).u2(text(descriptor)));
    }

    int member(int tag, String owner, String member, String descriptor) {
        int nameAndType = nameAndType(member, descriptor);
        return constant(new Bytes().u1(tag).u2(type(owner)).u2(nameAndType));
    }

    byte[] toBytes() {
        Bytes rest = new Bytes().u2(access).u2(type(name)).u2(type(superName));
        rest.table(interfaces).table(fields).table(methods).table(attributes);
        return new Bytes().u4(0xCAFEBABE).u4(version).table(pool).add(rest).toByteArray();
    }

    private Bytes assemble(String source, Map<String, Integer> labels) {
        Bytes code = new Bytes();
        Bytes handlers = new Bytes();
        Bytes frames = new Bytes();
        Bytes list = new Bytes();
        int[] limits = {6, 6};
        int lastFrame = -1;
        for (String line : source.split(",")) {
            List<String> words = new ArrayList<>(List.of(line.trim().split(" ")));
            String word = words.remove(0);
            switch (word) {
                case "limits" -> limits = words.stream().mapToInt(Integer::parseInt).toArray();
                case "bytes" -> code.add(raw(words));
                case "map" -> attribute(list, "StackMapTable", raw(words));
                case "lines" -> {
                    Bytes table = new Bytes();
                    while (table.entries < Integer.parseInt(words.get(0))) table.next().u4(1);
                    attribute(list, "LineNumberTable", new Bytes().table(table));
                }
                case "catch" -> {
                    handlers.next();
                    for (int i = 0; i < 3; i++) handlers.u2(place(words.get(i), labels));
                    handlers.u2(words.get(3).equals("any") ? 0 : type(words.get(3)));
                }
                case "frame" -> {
                    if (!words.contains("-")) words.add("-");
                    int split = words.indexOf("-");
                    frames.next().u1(255).u2(code.size() - lastFrame - 1)
                            .table(items(words.subList(0, split), labels))
                            .table(items(words.subList(split + 1, words.size()), labels));
                    lastFrame = code.size();
                }
                default -> {
                    if (word.endsWith(":")) {
                        labels.put(word.substring(0, word.length() - 1), code.size());
                    } else {
                        instruction(code, word, words, labels);
                    }
                }
            }
        }
        if (frames.entries > 0) attribute(list, "StackMapTable", new Bytes().table(frames));
        return new Bytes().u2(limits[0]).u2(limits[1]).u4(code.size()).add(code)
                .table(handlers).table(list);
    }

    private void instruction(Bytes code, String op, List<String> words, Map<String, Integer> labels) {
        int here = code.size();
        if (!OPCODES.contains(op)) throw new IllegalArgumentException(op);
        code.u1(OPCODES.indexOf(op));
        if (op.startsWith("if") || op.equals("goto") || op.equals("jsr")) {
            code.u2(place(words.get(0), labels) - here);
        } else if (words.size() >= 3) {
            int tag = !op.startsWith("invoke") ? 9 : words.get(0).startsWith("+") ? 11 : 10;
            code.u2(member(tag, words.get(0).replace("+", ""), words.get(1), words.get(2)))
                    .add(raw(words.subList(3, words.size())));
        } else if (!words.isEmpty() && !Character.isDigit(words.get(0).charAt(0))) {
            code.u2(type(words.get(0))).add(raw(words.subList(1, words.size())));
        } else {
            code.add(raw(words));
        }
    }

    private static int place(String word, Map<String, Integer> labels) {
        return Character.isDigit(word.charAt(0)) ? Integer.parseInt(word) : labels.getOrDefault(word, 0);
    }

    private static Bytes raw(List<String> numbers) {
        Bytes bytes = new Bytes();
        for (String number : numbers) bytes.u1(Integer.parseInt(number));
        return bytes;
    }

    private Bytes items(List<String> words, Map<String, Integer> labels) {
        Bytes items = new Bytes();
        for (String word : words) {
            items.next();
            if (word.length() == 1 && "TIFDJNU".contains(word)) {
                items.u1("TIFDJNU".indexOf(word));
            } else if (word.startsWith("@")) {
                items.u1(8).u2(place(word.substring(1), labels));
            } else {
                items.u1(7).u2(type(word));
            }
        }
        return items;
    }

    private void attribute(Bytes list, String attribute, Bytes body) {
        list.next().u2(text(attribute)).u4(body.size()).add(body);
    }

    private int type(String type) { return constant(new Bytes().u1(7).u2(text(type))); }

    int text(String text) {
        Bytes entry = new Bytes().u1(1);
        try {
            new DataOutputStream(entry).writeUTF(text);
        } catch (IOException tooLong) {
            throw new UncheckedIOException(tooLong);
        }
        return constant(entry);
    }

    private int constant(Bytes entry) {
        return constants.computeIfAbsent(entry.toString(java.nio.charset.StandardCharsets.ISO_8859_1),
                key -> pool.next().add(entry).entries - 1);
    }
}
