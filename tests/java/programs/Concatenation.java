// run: Concatenation
// run: -XX:-IndyShortCuts Concatenation

/** String concatenation of every type, in both of String's codings, and string constants. */
public class Concatenation {
    static void print(String text) {
        System.out.println(text + " " + text.length() + " " + text.hashCode() + " " + text.equals(new String(text.toCharArray())));
    }

    static Object saying(String text) {
        return new Object() {
            @Override public String toString() {
                System.gc();
                return text;
            }
        };
    }

    public static void main(String[] args) {
        for (int i : new int[] {0, -1, 9, 10, 233, 256, 99_999, Integer.MAX_VALUE, Integer.MIN_VALUE})
            print(i + "|" + (byte) i + (short) i + (i > 0) + (i * 4294967297L) + (char) (i & 0x7FF | 0x40));
        for (long l : new long[] {Long.MIN_VALUE, Long.MAX_VALUE, -1_000_000_000_000L}) print("" + l);
        for (double d : new double[] {0, -0d, 0.1, 1e7, 1e-4, 1e300, Double.MIN_VALUE, Double.NaN, -1 / 0d})
            print(d + "/" + (float) d);
        String[] texts = {null, "", "ascii", "café", "€", "\uD83D\uDE00", "\uD83D"};
        for (String a : texts) {
            for (String b : texts) print(a + b);
            print("é" + a + 1);
            print("€" + a + args.length);
            print("\u0001" + a + "\u0002\u0000");
        }
        Object nothing = null;
        print(saying("one") + "," + saying(null) + "," + nothing + "," + saying("€") + Integer.valueOf(5));
        String grown = "";
        for (char c = 250; c < 260; c++) grown += c;
        print(grown);

        String empty = texts[1], ascii = texts[2];
        System.out.println((ascii + empty == ascii) + " " + ((ascii + empty).intern() == "ascii"));
        System.out.println(("as" + "cii" == ascii) + " " + ("true" == String.valueOf(true)));
        String fresh = ascii + 12345;
        System.out.println((fresh.intern() == fresh) + " " + (fresh == "ascii12345"));
    }
}
