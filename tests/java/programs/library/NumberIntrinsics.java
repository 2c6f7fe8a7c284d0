// stress-interval: 30000
import java.io.*;
import java.util.List;

/** Digits, bits, characters and the exact functions of Math. */
public class NumberIntrinsics {
    static final Tally tally = new Tally();
    static final double[] SPECIAL = {
        0.0, -0.0, 0.5, -0.5, 0.49999999999999994, 0.49999997f, 1, -1, 2.5, 0x1p52 + 1, 0x1p31, -0x1p63,
        Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
    };

    static double real() {
        if (tally.random.nextBoolean()) return SPECIAL[tally.random.nextInt(SPECIAL.length)];
        return Math.scalb((double) tally.number(), -tally.random.nextInt(40));
    }

    static void parse(String text, int radix) {
        tally.add("parseInt", () -> Integer.parseInt(text));
        tally.add("parseLong", () -> Long.parseLong(text));
        tally.add("parseInt radix", () -> Integer.parseInt(text, radix));
        tally.add("parseLong radix", () -> Long.parseLong(text, radix));
        tally.add("parseDouble", () -> Double.parseDouble(text) + " " + Float.parseFloat(text));
    }

    static void integers(long a, long b, int radix) {
        int i = (int) a, j = (int) b;
        tally.add("toString", () -> List.of(Long.toString(a), Integer.toString(i), Long.toString(a, radix),
                Integer.toString(i, radix), Long.toHexString(a), Integer.toOctalString(i),
                Long.toBinaryString(a), new StringBuilder("€").append(a).append(i), "<" + a + i));
        tally.add("bits", () -> List.of(Long.bitCount(a), Integer.bitCount(i), Long.reverseBytes(a),
                Integer.reverseBytes(i), Long.numberOfLeadingZeros(a), Integer.numberOfLeadingZeros(i),
                Long.numberOfTrailingZeros(a), Integer.numberOfTrailingZeros(i), Math.multiplyHigh(a, b)));
        tally.add("division", () -> List.of(Math.floorDiv(a, b), Math.floorMod(a, b),
                Long.divideUnsigned(a, b), Long.remainderUnsigned(a, b), Math.floorDiv(i, j), Math.floorMod(i, j)));
        for (Probe.Question exact : List.<Probe.Question>of(() -> Math.addExact(a, b), () -> Math.addExact(i, j),
                () -> Math.subtractExact(a, b), () -> Math.subtractExact(i, j),
                () -> Math.multiplyExact(a, b), () -> Math.multiplyExact(i, j))) {
            tally.add("exact", exact);
        }
        parse(Long.toString(a), radix);
        parse(Long.toString(a, radix), radix);
    }

    static void reals(double x, double y) {
        float f = (float) x, g = (float) y;
        double[] results = {
            Math.floor(x), Math.ceil(x), Math.rint(x), Math.sqrt(x), Math.abs(x), Math.abs(f), Math.min(x, y),
            Math.max(x, y), Math.min(f, g), Math.max(f, g), Math.copySign(x, y), Math.fma(x, y, -x * y),
            Math.fma(f, g, -f * g), Double.compare(x, y), Float.compare(f, g), Math.round(f),
            x % y, f % g, x * y % y, Math.nextDown(Math.rint(x) * y) % y, x * 0x1p-1060 % (y * 0x1p-1070),
        };
        for (int i = 0; i < results.length; i++) tally.add("real " + i, Double.doubleToLongBits(results[i]));
        tally.add("round", Math.round(x) + Float.floatToIntBits(f));
        parse(Double.toString(x), 10);
    }

    static Object throughDataStreams(long number, double real) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (int i = 0; i < 2; i++) out.writeShort((int) number);
        out.writeChar((int) number);
        out.writeInt((int) number);
        out.writeLong(number);
        out.writeFloat((float) real);
        out.writeDouble(real);
        out.writeUTF("é" + number);
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        return new Object[] {bytes.toByteArray(), in.readShort(), in.readUnsignedShort(), (int) in.readChar(), in.readInt(),
                in.readLong(), in.readFloat(), in.readDouble(), in.readUTF()};
    }

    public static void main(String[] args) {
        for (int trial = 0; trial < 1500; trial++) {
            integers(tally.number(), tally.number(), tally.random.nextInt(39));
            reals(real(), real());
            if (trial % 8 == 0) tally.add("data streams", () -> throughDataStreams(tally.number(), -real()));
        }
        for (String text : new String[] {"", "-", "+", "+1", "-0", " 1", "1 ", "1_0", "٣", "0x10", "0x1p3", "1e",
                "1e400", "1e-400", "4.9e-324", "2.4e-324", ".5", "5.", "1f", "inf", "nan", "NaN", "nan(1", "--1",
                "2147483648", "-2147483649", "9223372036854775808", "FF", "1.00000005960464477539062501", null}) {
            parse(text, 16);
        }
        for (int point = -1; point < 300; point++) {
            int i = point;
            char c = (char) point;
            tally.add("characters", () -> List.of(Character.isDigit(c), Character.isDigit(i), Character.isLetter(c),
                    Character.isLetter(i), Character.isLetterOrDigit(c), Character.isUpperCase(c),
                    Character.isLowerCase(i), Character.isWhitespace(c), Character.isJavaIdentifierStart(c),
                    Character.isJavaIdentifierPart(i), Character.toUpperCase(c), Character.toLowerCase(i),
                    Character.digit(c, 10), Character.digit(i, 36), Character.digit(c, 37)));
        }
        tally.print();
    }
}
