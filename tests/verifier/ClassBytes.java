import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Knows just enough of a class file to change it. */
final class ClassBytes {
    /** The size of a constant after its tag, for each tag. */
    private static final int[] CONSTANT_BYTES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int FIRST_NEW_TAG = 15;

    private record Code(String method, int offset) {}
    record Mutant(byte[] bytes, String method, String change) {}

    private final byte[] bytes;
    private final List<Code> bodies = new ArrayList<>();
    private boolean needsNewVersion;

    ClassBytes(byte[] bytes) {
        this.bytes = bytes;
        ByteBuffer in = ByteBuffer.wrap(bytes).position(8);
        String[] texts = new String[in.getChar()];
        for (int i = 1; i < texts.length; i++) {
            int tag = in.get();
            int size = tag == 1 ? in.getChar() : CONSTANT_BYTES[tag];
            if (tag == 1) texts[i] = new String(bytes, in.position(), size, StandardCharsets.UTF_8);
            if (size == 8 && tag != 1) i++;
            needsNewVersion |= tag >= FIRST_NEW_TAG;
            in.position(in.position() + size);
        }
        needsNewVersion |= java.lang.reflect.Modifier.isInterface(in.getChar(in.position()));
        in.position(in.position() + 8 + 2 * in.getChar(in.position() + 6));
        for (int table = 0; table < 2; table++) {
            for (int members = in.getChar(); members > 0; members--) {
                String name = texts[in.getChar(in.position() + 2)];
                for (int attributes = in.position(in.position() + 6).getChar(); attributes > 0; attributes--) {
                    if (texts[in.getChar()].equals("Code")) bodies.add(new Code(name, in.position() + 4));
                    int size = in.getInt();
                    in.position(in.position() + size);
                }
            }
        }
    }

    /** Changes the class file's version, unless the class plainly needs the one that it has. */
    void relabel(int version) {
        if (!needsNewVersion) bytes[7] = (byte) version;
    }

    /** A copy with one byte of a Code attribute changed; null if there is none. */
    Mutant mutate(Random random) {
        if (bodies.isEmpty()) return null;
        byte[] copy = bytes.clone();
        Code code = bodies.get(random.nextInt(bodies.size()));
        ByteBuffer view = ByteBuffer.wrap(copy);
        // Mostly in the instructions; else anywhere, the limits, handlers and stack map included.
        int at = code.offset + (random.nextInt(4) > 0 ? 8 + random.nextInt(view.getInt(code.offset + 4))
                : random.nextInt(view.getInt(code.offset - 4)));
        copy[at] = (byte) (random.nextBoolean() ? random.nextInt(202) : copy[at] + random.nextInt(7) - 3);
        return new Mutant(copy, code.method, code.method + "@" + (at - code.offset - 8) + "=" + (copy[at] & 255));
    }
}
