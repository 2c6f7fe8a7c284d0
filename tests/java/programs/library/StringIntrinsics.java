// stress-interval: 30000
import static java.nio.charset.StandardCharsets.*;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Strings, builders and their coding, on random text of every width and with bad indices. */
public class StringIntrinsics {
    static final Tally tally = new Tally();
    static final String[] ALPHABETS = {
        "ab", "aAbBiIzZ@[`{ \t", "a\0éÿµßÉ", "ab\u0100\u6161İı", "aé€\ud83d\ude00\uffff",
    };
    static final Locale[] LOCALES = {Locale.ROOT, Locale.GERMAN, new Locale("tr"), null};

    static String text(String alphabet, int length) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            chars[i] = alphabet.charAt(tally.random.nextInt(alphabet.length()));
        }
        return new String(chars);
    }

    static String text(int limit) {
        return text(ALPHABETS[tally.random.nextInt(ALPHABETS.length)], tally.random.nextInt(limit));
    }

    static void search(String a, String b, char c) {
        int i = tally.index(a.length()), j = tally.index(3), k = tally.index(3);
        int point = tally.random.nextInt(8) == 0 ? new int[] {0x1f600, -1}[j & 1] : c;
        tally.add("equals", () -> a.equals(b));
        tally.add("hashCode", () -> a.hashCode() + " " + a.hashCode());
        tally.add("compareTo", () -> a.compareTo(b));
        tally.add("compareToIgnoreCase", () -> a.compareToIgnoreCase(b));
        tally.add("comparator", () -> String.CASE_INSENSITIVE_ORDER.compare(b, a));
        tally.add("equalsIgnoreCase", () -> a.equalsIgnoreCase(b) + " " + a.equalsIgnoreCase(a.toUpperCase()));
        tally.add("charAt", () -> a.charAt(i) + " " + a.codePointAt(i));
        tally.add("regionMatches", () -> a.regionMatches(i, b, j, k));
        tally.add("startsWith", () -> a.startsWith(b) + " " + a.startsWith(b, i) + a.endsWith(b));
        tally.add("indexOf char", () -> a.indexOf(point) + " " + a.indexOf(point, i));
        tally.add("lastIndexOf char", () -> a.lastIndexOf(point) + " " + a.lastIndexOf(point, i));
        tally.add("indexOf", () -> a.indexOf(b) + " " + a.indexOf(b, i));
        tally.add("lastIndexOf", () -> a.lastIndexOf(b) + " " + a.lastIndexOf(b, i));
    }

    static void make(String a, String b, char c) {
        int i = tally.index(a.length()), j = tally.index(a.length()), k = tally.index(3);
        Locale locale = LOCALES[tally.random.nextInt(LOCALES.length)];
        tally.add("substring", () -> a.substring(i, j));
        tally.add("suffix", () -> a.substring(i));
        tally.add("trim", a::trim);
        tally.add("concat", () -> a.concat(b));
        tally.add("replace", () -> a.replace('a', c));
        tally.add("toLowerCase", () -> a.toLowerCase(locale));
        tally.add("toUpperCase", () -> a.toUpperCase(locale));
        tally.add("valueOf", () -> String.valueOf(c));
        tally.add("from chars", () -> new String(a.toCharArray(), i, k));
        tally.add("identity", () -> List.of(a.trim() == a, a.substring(0) == a, a.concat("") == a,
                a.toLowerCase() == a, a.replace(c, 'b') == a, a.substring(a.length()) == ""));
        tally.add("getChars", () -> {
            char[] chars = new char[a.length()];
            a.getChars(i, j, chars, k);
            return chars;
        });
    }

    static void build(StringBuilder builder, StringBuffer buffer, String a, char c) {
        int i = tally.index(a.length()), j = tally.index(builder.length() + 4);
        long number = tally.number();
        tally.add("append", () -> builder.append(a).append(c).append(number).append((int) number).capacity());
        tally.add("append to buffer", () -> buffer.append(a).append(c).append(number).toString());
        tally.add("append range", () -> builder.append(a, i, a.length()).append(a.toCharArray(), i, 1).length());
        tally.add("builder charAt", () -> builder.charAt(j));
        tally.add("builder edit", () -> {
            builder.setCharAt(j, c);
            builder.reverse().append((String) null).setLength(j + 2);
            char[] chars = new char[j + 1];
            builder.getChars(1, j, chars, 1);
            return chars;
        });
        tally.add("builder toString", builder::toString);
    }

    static void code(String a) {
        for (Charset charset : List.of(UTF_8, ISO_8859_1, US_ASCII)) {
            byte[] bytes = a.getBytes(charset);
            tally.add("encode " + charset, Arrays.hashCode(bytes));
            tally.add("strict encoder " + charset, () -> charset.newEncoder().encode(CharBuffer.wrap(a.toCharArray())).hashCode());
            tally.add("encoder " + charset, charset.encode(CharBuffer.wrap(a.toCharArray())).hashCode());
            if (bytes.length > 0 && tally.random.nextBoolean()) {
                bytes[tally.random.nextInt(bytes.length)] = (byte) tally.random.nextInt();
            }
            tally.add("decode " + charset, new String(bytes, charset).hashCode());
            ByteBuffer in = ByteBuffer.wrap(bytes, bytes.length / 4, bytes.length / 2).slice();
            CharBuffer out = CharBuffer.allocate(tally.random.nextInt(9));
            tally.add("tight decoder " + charset, () -> charset.newDecoder().decode(in, out, false) + " " + in + out.flip());
            tally.add("decoder " + charset, charset.decode(ByteBuffer.wrap(bytes)).toString().hashCode());
        }
    }

    /** A builder that has lost its last wide character must give a narrow String, by every route. */
    static void narrowAgain() {
        for (boolean overwrite : new boolean[] {true, false}) {
            StringBuilder builder = new StringBuilder("ab€");
            StringBuffer buffer = new StringBuffer("ab€");
            if (overwrite) {
                builder.setCharAt(2, 'c');
                buffer.setCharAt(2, 'c');
            } else {
                builder.setLength(2);
                buffer.setLength(2);
            }
            tally.add("narrow again", buffer::toString);
            tally.add("narrow again", () -> new String(builder));
            tally.add("narrow again", () -> new StringBuffer().append(builder).toString());
            tally.add("narrow again", () -> builder.append("x".repeat(70_000)).toString());
        }
    }

    /** Texts that take an intrinsic's loop several steps, with what decides the answer near the end. */
    static void longTexts() {
        for (String end : List.of("xyz", "xéz", "x€z")) {
            String body = text("ab", 1000).repeat(140), a = body + end, b = body + end + "!";
            tally.add("long", () -> List.of(a.hashCode(), a.equals(body + end), a.equals(body + "xy!"),
                    a.compareTo(b), b.indexOf('z'), b.indexOf('q'), b.indexOf(end), b.indexOf("zz"),
                    b.lastIndexOf("bbbbbbbbbbbbbbbbbbbb"), b.startsWith(a), b.substring(1).hashCode(),
                    new String(a.toCharArray()).equals(a), a.concat("€").hashCode()));
            code(a);
        }
    }

    /** A builder that threads share may throw or garble, and nothing worse. */
    static void race() throws InterruptedException {
        for (int round = 0; round < 20; round++) {
            StringBuilder shared = new StringBuilder(0);
            Probe.inParallel(2, id -> {
                for (int i = 0; i < 300; i++) {
                    try {
                        shared.append(i).append(id == 0 || i < 150 ? "narrow" : "wide €").toString();
                        if (i % 7 == id) shared.setLength(1);
                        shared.trimToSize();
                    } catch (RuntimeException expected) {
                        shared.setLength(0);
                    }
                }
            });
        }
    }

    public static void main(String[] args) throws InterruptedException {
        StringBuilder builder = null;
        StringBuffer buffer = null;
        for (int trial = 0; trial < 2000; trial++) {
            String a = text(trial % 5 == 0 ? 200 : 12);
            int cut = tally.random.nextInt(a.length() + 1);
            String b = trial % 50 == 0 ? null : trial % 3 == 0 ? a.substring(cut) : text(4);
            char c = (text(3) + "a").charAt(0);
            if (trial % 3 == 0) {
                builder = new StringBuilder(tally.random.nextInt(8));
                buffer = new StringBuffer();
            }
            search(a, b, c);
            make(a, b, c);
            build(builder, buffer, a, c);
            code(a);
        }
        for (int lead = 0xc0; lead < 0x100; lead++) {
            for (int next = 0x70; next <= 0xc0; next += 0x10) {
                byte[] bytes = {-30, -126, -84, (byte) lead, (byte) next, -128, -128};
                for (int size = 4; size <= 7; size++) tally.add("malformed", new String(bytes, 0, size, UTF_8).hashCode());
            }
        }
        narrowAgain();
        longTexts();
        race();
        tally.print();
    }
}
