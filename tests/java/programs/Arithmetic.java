/** Every arithmetic, comparing and converting bytecode, over the values where they go wrong. */
@SuppressWarnings("divzero")
public class Arithmetic {
    static final int[] INTS = {0, 1, -1, 2, 7, -7, 31, 32, 33, 63, 64, 127, 128, 255, -129, 32767, 32768, 65535,
        65536, 16777217, 0x12345678, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final long[] LONGS = {0, 1, -1, 2, 7, -7, 63, 64, 65, 1L << 31, -(1L << 31), 1L << 32, 0xFFFFFFFFL,
        (1L << 53) + 1, (1L << 60) + (1L << 36) + 1, 0x123456789ABCDEFL, Long.MAX_VALUE, Long.MIN_VALUE};
    static final float[] FLOATS = {0f, -0f, 1f, -1f, 0.1f, 0.5f, -2.5f, 3f, 2147483520f, 0x1p31f, -0x1p31f, -3e9f,
        0x1p63f, -1e19f, Float.MIN_VALUE, Float.MAX_VALUE, 1 / 0f, -1 / 0f, Float.NaN};
    static final double[] DOUBLES = {0d, -0d, 1d, -1d, 0.1, 0.5, -2.5, 3d, 2147483647.5, 0x1p31, -2147483648.9,
        -2147483649d, 0x1p63, -0x1p63, -1e19, 1e-46, 1e300, Double.MIN_VALUE, Double.MAX_VALUE, 1 / 0d, -1 / 0d,
        Double.NaN};

    static final StringBuilder line = new StringBuilder();

    static void put(long value) { line.append(' ').append(value); }
    static void put(float value) { line.append(' ').append(Integer.toHexString(Float.floatToIntBits(value))); }
    static void put(double value) { line.append(' ').append(Long.toHexString(Double.doubleToLongBits(value))); }
    static void put(boolean value) { line.append(value ? 'T' : 'F'); }

    static void endLine() {
        System.out.println(line);
        line.setLength(0);
    }

    static void pair(int a, int b) {
        line.append("int");
        put(a); put(b); put(a + b); put(a - b); put(a * b); put(a & b);
        put(a | b); put(a ^ b); put(a << b); put(a >> b); put(a >>> b);
        try { put(a / b); } catch (ArithmeticException e) { line.append(" !"); }
        try { put(a % b); } catch (ArithmeticException e) { line.append(" !"); }
        put(a < b); put(a <= b); put(a > b); put(a >= b); put(a == b); put(a != b);
        put(!(a < b)); put(!(a <= b)); put(!(a > b)); put(!(a >= b));
        endLine();
    }

    static void single(int a) {
        line.append("int");
        put(a); put(-a); put((byte) a); put((char) a); put((short) a);
        put((long) a); put((float) a); put((double) a);
        put(a < 0); put(a <= 0); put(a > 0); put(a >= 0); put(a == 0); put(a != 0);
        put(7 < a); put(7 <= a); put(7 > a); put(7 >= a); put(7 == a); put(7 != a);
        put(a + 1); put(a - 1); put(a * 1); put(a / 1); put(a % 1);
        put(a & 1); put(a | 1); put(a ^ 1); put(1 - a);
        put(a + -1); put(a - -1); put(a * -1); put(a / -1); put(a % -1);
        put(a & -1); put(a | -1); put(a ^ -1); put(-1 - a);
        put(a + 2); put(a - 2); put(a * 2); put(a / 2); put(a % 2);
        put(a & 2); put(a | 2); put(a ^ 2); put(2 - a);
        put(a + 7); put(a - 7); put(a * 7); put(a / 7); put(a % 7);
        put(a & 7); put(a | 7); put(a ^ 7); put(7 - a);
        put(a + -8); put(a - -8); put(a * -8); put(a / -8); put(a % -8);
        put(a & -8); put(a | -8); put(a ^ -8); put(-8 - a);
        put(a + 65536); put(a - 65536); put(a * 65536); put(a / 65536); put(a % 65536);
        put(a & 65536); put(a | 65536); put(a ^ 65536); put(65536 - a);
        put(a + Integer.MIN_VALUE); put(a - Integer.MIN_VALUE); put(a * Integer.MIN_VALUE);
        put(a / Integer.MIN_VALUE); put(a % Integer.MIN_VALUE); put(a & Integer.MIN_VALUE);
        put(a | Integer.MIN_VALUE); put(a ^ Integer.MIN_VALUE); put(Integer.MIN_VALUE - a);
        put(a << 0); put(a >> 0); put(a >>> 0);
        put(a << 5); put(a >> 5); put(a >>> 5);
        put(a << 32); put(a >> 32); put(a >>> 32);
        put(a << 65); put(a >> 65); put(a >>> 65);
        put(a << -1); put(a >> -1); put(a >>> -1);
        try { put(a / 0); } catch (ArithmeticException e) { line.append(" !"); }
        try { put(a % 0); } catch (ArithmeticException e) { line.append(" !"); }
        a += 127; put(a); a -= 128; put(a); a += 32767; put(a); a -= 32768; put(a);
        endLine();
    }

    static void pair(long a, long b) {
        line.append("long");
        put(a); put(b); put(a + b); put(a - b); put(a * b); put(a & b);
        put(a | b); put(a ^ b); put(a << b); put(a >> b); put(a >>> b);
        try { put(a / b); } catch (ArithmeticException e) { line.append(" !"); }
        try { put(a % b); } catch (ArithmeticException e) { line.append(" !"); }
        put(a < b); put(a <= b); put(a > b); put(a >= b); put(a == b); put(a != b);
        put(!(a < b)); put(!(a <= b)); put(!(a > b)); put(!(a >= b));
        endLine();
    }

    static void single(long a) {
        line.append("long");
        put(a); put(-a); put((byte) a); put((char) a); put((short) a);
        put((int) a); put((float) a); put((double) a);
        put(a < 0); put(a <= 0); put(a > 0); put(a >= 0); put(a == 0); put(a != 0);
        put(7 < a); put(7 <= a); put(7 > a); put(7 >= a); put(7 == a); put(7 != a);
        put(a + 1); put(a - 1); put(a * 1); put(a / 1); put(a % 1);
        put(a & 1); put(a | 1); put(a ^ 1); put(1 - a);
        put(a + -1); put(a - -1); put(a * -1); put(a / -1); put(a % -1);
        put(a & -1); put(a | -1); put(a ^ -1); put(-1 - a);
        put(a + 2); put(a - 2); put(a * 2); put(a / 2); put(a % 2);
        put(a & 2); put(a | 2); put(a ^ 2); put(2 - a);
        put(a + 7); put(a - 7); put(a * 7); put(a / 7); put(a % 7);
        put(a & 7); put(a | 7); put(a ^ 7); put(7 - a);
        put(a + -8); put(a - -8); put(a * -8); put(a / -8); put(a % -8);
        put(a & -8); put(a | -8); put(a ^ -8); put(-8 - a);
        put(a + 0x100000000L); put(a - 0x100000000L); put(a * 0x100000000L);
        put(a / 0x100000000L); put(a % 0x100000000L); put(a & 0x100000000L);
        put(a | 0x100000000L); put(a ^ 0x100000000L); put(0x100000000L - a);
        put(a + Long.MIN_VALUE); put(a - Long.MIN_VALUE); put(a * Long.MIN_VALUE);
        put(a / Long.MIN_VALUE); put(a % Long.MIN_VALUE); put(a & Long.MIN_VALUE);
        put(a | Long.MIN_VALUE); put(a ^ Long.MIN_VALUE); put(Long.MIN_VALUE - a);
        put(a << 0); put(a >> 0); put(a >>> 0);
        put(a << 5); put(a >> 5); put(a >>> 5);
        put(a << 32); put(a >> 32); put(a >>> 32);
        put(a << 65); put(a >> 65); put(a >>> 65);
        put(a << -1); put(a >> -1); put(a >>> -1);
        try { put(a / 0); } catch (ArithmeticException e) { line.append(" !"); }
        try { put(a % 0); } catch (ArithmeticException e) { line.append(" !"); }
        a += 127; put(a); a -= 128; put(a); a += 32767; put(a); a -= 32768; put(a);
        endLine();
    }

    static void pair(float a, float b) {
        line.append("float");
        put(a); put(b); put(a + b); put(a - b); put(a * b); put(a / b);
        put(a % b); put(a * b + a);
        put(a < b); put(a <= b); put(a > b); put(a >= b); put(a == b); put(a != b);
        put(!(a < b)); put(!(a <= b)); put(!(a > b)); put(!(a >= b));
        endLine();
    }

    static void single(float a) {
        line.append("float");
        put(a); put(-a); put((byte) a); put((char) a); put((short) a);
        put((int) a); put((long) a); put((double) a);
        put(a < 0); put(a <= 0); put(a > 0); put(a >= 0); put(a == 0); put(a != 0);
        put(7 < a); put(7 <= a); put(7 > a); put(7 >= a); put(7 == a); put(7 != a);
        put(a + 0f); put(a - 0f); put(a * 0f); put(a / 0f); put(a % 0f); put(0f - a);
        put(a + -0f); put(a - -0f); put(a * -0f); put(a / -0f); put(a % -0f); put(-0f - a);
        put(a + 1f); put(a - 1f); put(a * 1f); put(a / 1f); put(a % 1f); put(1f - a);
        put(a + 3f); put(a - 3f); put(a * 3f); put(a / 3f); put(a % 3f); put(3f - a);
        endLine();
    }

    static void pair(double a, double b) {
        line.append("double");
        put(a); put(b); put(a + b); put(a - b); put(a * b); put(a / b);
        put(a % b); put(a * b + a);
        put(a < b); put(a <= b); put(a > b); put(a >= b); put(a == b); put(a != b);
        put(!(a < b)); put(!(a <= b)); put(!(a > b)); put(!(a >= b));
        endLine();
    }

    static void single(double a) {
        line.append("double");
        put(a); put(-a); put((byte) a); put((char) a); put((short) a);
        put((int) a); put((long) a); put((float) a);
        put(a < 0); put(a <= 0); put(a > 0); put(a >= 0); put(a == 0); put(a != 0);
        put(7 < a); put(7 <= a); put(7 > a); put(7 >= a); put(7 == a); put(7 != a);
        put(a + 0d); put(a - 0d); put(a * 0d); put(a / 0d); put(a % 0d); put(0d - a);
        put(a + -0d); put(a - -0d); put(a * -0d); put(a / -0d); put(a % -0d); put(-0d - a);
        put(a + 1d); put(a - 1d); put(a * 1d); put(a / 1d); put(a % 1d); put(1d - a);
        put(a + 3d); put(a - 3d); put(a * 3d); put(a / 3d); put(a % 3d); put(3d - a);
        endLine();
    }

    public static void main(String[] args) {
        for (int a : INTS) {
            single(a);
            for (int b : INTS) pair(a, b);
        }
        for (long a : LONGS) {
            single(a);
            for (long b : LONGS) pair(a, b);
        }
        for (float a : FLOATS) {
            single(a);
            for (float b : FLOATS) pair(a, b);
        }
        for (double a : DOUBLES) {
            single(a);
            for (double b : DOUBLES) pair(a, b);
        }
    }
}
