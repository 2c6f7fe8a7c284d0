/** A value on the operand stack must not change when the variable that it came from does. */
public class Operands {
    static int counter;
    static long wide;
    int field;
    long wideField;
    Operands next;

    static int bump() { return ++counter; }

    static String mix(int a, long b, float c, double d, Object e, byte f, long g, char h, boolean i, double j) {
        return a + " " + b + " " + c + " " + d + " " + e + " " + f + " " + g + " " + h + " " + i + " " + j;
    }

    static int rotate(int a, int b, int c, int turns) {
        return turns == 0 ? a * 100 + b * 10 + c : rotate(b, c, a, turns - 1);
    }

    static void locals(int i, long l, boolean flag) {
        System.out.println(i + (i = 5) * i);
        System.out.println(i++ + i++ * ++i - i--);
        i = i++;
        i += i += i *= 2;
        System.out.println(i);
        System.out.println(l++ + (l <<= 2) - l);
        System.out.println(i + (flag ? i = 1 : i++) + i);
        System.out.println(l * (i > 0 && (l = 3) > 0 ? l : -l) + l);
        int j = 9;
        i = j + 0 * (j = i);
        System.out.println(i + " " + j);
        int k = j = i = i + 1;
        System.out.println(i + " " + j + " " + k);
        System.out.println(mix(i, l, i++, l--, "e", (byte) i, l, (char) ('a' + (i = 2)), flag, i));
    }

    static void heap() {
        int i = 0;
        int[] a = {10, 20, 30}, b = {1, 2, 3}, first = a;
        a[i] = i = 2;
        a[i--] += a[i--]++;
        a[(a = b)[0]] = a[2];
        System.out.println(first[0] + " " + first[1] + " " + first[2] + " " + b[1] + " " + i);
        long[] longs = {1, 2};
        System.out.println(longs[0]++ + (longs[1] *= 5) + (longs[0] = wide = 7) + wide--);
        System.out.println(counter + bump() * counter + bump());
        Operands o = new Operands(), head = o;
        o.next = o = new Operands();
        System.out.println((head.next == o) + " " + (o.next == null));
        System.out.println(o.field++ + (o.field += 4) + o.wideField-- + (o.wideField = 9) + o.field);
    }

    /** A handler sees the variable as it was before the instruction that threw. */
    static void interrupted(int zero, int[] none, Object text) {
        int x = 1;
        long y = 2;
        Integer boxed = 3;
        try { x = 5; x = x / zero; } catch (ArithmeticException e) { System.out.println(x); }
        try { y = none[x++]; } catch (NullPointerException e) { System.out.println(x + " " + y); }
        try { boxed = (Integer) text; } catch (ClassCastException e) { System.out.println(boxed); }
        try { x = Integer.parseInt("x" + x++); } catch (NumberFormatException e) { System.out.println(x); }
    }

    /** One slot holds a number and then a reference, with collections in between. */
    static void reusedSlots() {
        for (int round = 0; round < 3; round++) {
            { long number = 0x7123456789ABCDEFL + round; System.gc(); System.out.println(number); }
            { Object reference = new StringBuilder("r").append(round); System.gc(); System.out.println(reference); }
            Object onlyInHandler = new StringBuilder("h").append(round);
            try {
                System.out.println(new StringBuilder("pending ").append(collect()).append(1 / (round - 1)));
            } catch (ArithmeticException e) {
                System.out.println(onlyInHandler);
            }
        }
    }

    static String collect() {
        System.gc();
        return "collected ";
    }

    public static void main(String[] args) {
        locals(3, 1L << 40, true);
        locals(-3, -1, false);
        heap();
        interrupted(0, null, "text");
        reusedSlots();
        for (int turns = 0; turns < 4; turns++) System.out.println(rotate(1, 2, 3, turns));
    }
}
