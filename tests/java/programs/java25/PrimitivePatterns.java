/** Primitive types in patterns and switches, which are a preview feature. */
// run: --enable-preview PrimitivePatterns
public class PrimitivePatterns {
    record Reading(Object label, double value) {}

    static String narrowest(long value) {
        return switch (value) {
            case 0L -> "zero";
            case byte b -> "byte " + b;
            case char c -> "char " + (int) c;
            case int i when i < 0 -> "negative";
            case float f -> "float " + f;
            case long _ -> "long";
        };
    }

    public static void main(String[] arguments) {
        for (long value : new long[] {0, -5, 40000, -40000, 1L << 40, (1L << 40) + 1}) System.out.println(narrowest(value));
        for (Object label : new Object[] {1, 1L, true, "text", null}) {
            System.out.println(switch (new Reading(label, label == null ? 0.5 : 2)) {
                case Reading(int number, int whole) -> "both " + (number + whole);
                case Reading(boolean flag, _) -> switch (flag) {
                    case true -> "yes";
                    case false -> "no";
                };
                case Reading(_, long whole) -> "whole " + whole;
                case Reading _ -> "fraction";
            });
        }
    }
}
