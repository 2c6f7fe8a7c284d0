import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Switches on patterns, strings, numbers and enums, with record patterns and unnamed variables. */
// run: Switches
// run: -XX:-IndyShortCuts Switches
public class Switches {
    sealed interface Shape permits Circle, Pair, Color {}
    record Circle(double radius) implements Shape {}
    record Pair(Shape first, Object second) implements Shape {}

    enum Color implements Shape {
        RED, GREEN { @Override public String toString() { return "green"; } }, BLUE, ЖЁЛТЫЙ
    }

    enum Other { RED }

    enum Untouched {
        ONLY;
        static { System.out.println("a label initialised its enum"); }
    }

    record Faulty(int value) {
        @Override public int value() { throw new ArithmeticException("in the accessor"); }
    }

    static String byType(Object value) {
        return switch (value) {
            case null -> "null";
            case Integer i when i > 10 -> "large";
            case Integer _, Long _ -> "integral";
            case Number n when n.intValue() == 3 -> "three";
            case String s when s.isEmpty() -> "empty";
            case CharSequence _ -> "text";
            case int[] ints -> "ints " + ints.length;
            case Comparable[] _ -> "comparables";
            case Object[] _ -> "objects";
            case Color.RED -> "red";
            case Other.RED -> "another red";
            case Untouched.ONLY -> "untouched";
            case Color.GREEN, Color.ЖЁЛТЫЙ -> "green or yellow";
            case Serializable _ -> "serializable";
            default -> "other";
        };
    }

    static String byShape(Object shape) {
        return switch ((Shape) shape) {
            case Circle(double radius) when radius == 0 -> "point";
            case Circle _ -> "circle";
            case Pair(Circle(var radius), String name) -> name + radius;
            case Pair(Pair(_, Integer number), _) -> "nested " + number;
            case Pair(Color color, _) when color != Color.RED -> "coloured";
            case Pair _ -> "pair";
            case Color.RED, Color.BLUE -> "red or blue";
            case Color color -> color.toString();
        };
    }

    static String byConstant(Object color) {
        return switch ((Color) color) {
            case null -> "null";
            case BLUE -> "blue";
            case GREEN, ЖЁЛТЫЙ -> "green or yellow";
            default -> "other";
        };
    }

    static String byGuardedConstant(Object color) {
        return switch ((Color) color) {
            case Color c when c.ordinal() == 1 -> "second";
            case RED -> "red";
            case Color c when c.name().length() == 4 -> "short";
            case Color _ -> "rest";
        };
    }

    static String byText(Object text) {
        return switch ((String) text) {
            case "Aa", "ж" -> "listed";
            case String s when s.length() == 2 -> "two";
            case "" -> "empty";
            case null, default -> "rest";
        };
    }

    static String byNumber(Object number) {
        if (number instanceof Character letter) {
            return switch (letter) {
                case 'a', '\uffff' -> "listed";
                case Character _ -> "letter";
            };
        }
        if (number instanceof Byte small) {
            return switch (small) {
                case -1 -> "minus one";
                case Byte _ -> "byte";
            };
        }
        return switch ((Integer) number) {
            case -1, 3 -> "listed";
            case Integer i when i > 10 -> "large";
            case 0 -> "zero";
            case Integer _ -> "rest";
        };
    }

    public static void main(String[] arguments) {
        List<Object> values = Arrays.asList(null, 0, 3, 11, -1, 3L, 3.5, (byte) -1, (byte) 1, 'a', 'b', '\uffff', "", "BB",
                new String("Aa"), new String("ж"), "6\4", new StringBuilder(), new int[2], new String[0], new Object[0],
                new long[0], Color.RED, Color.GREEN, Color.BLUE, Color.ЖЁЛТЫЙ, Other.RED, new Object(), new Circle(0),
                new Circle(1), new Pair(new Circle(2), "r"), new Pair(new Pair(null, 7), null), new Pair(Color.BLUE, 1),
                new Pair(Color.RED, 1), new Pair(null, null));
        List<Function<Object, String>> switches = List.of(Switches::byType, Switches::byShape, Switches::byConstant,
                Switches::byGuardedConstant, Switches::byText, Switches::byNumber);
        // The later rounds run what the first has linked, and what the interpreter has translated again.
        for (int round = 0; round < 40; round++) {
            for (Function<Object, String> each : switches) {
                StringBuilder line = new StringBuilder();
                for (Object value : values) {
                    try {
                        line.append(each.apply(value).replace(Color.ЖЁЛТЫЙ.name(), "yellow")).append(", ");
                    } catch (ClassCastException _) {
                        line.append('-');
                    } catch (NullPointerException _) {
                        line.append("refuses null, ");
                    }
                }
                if (round % 39 == 0) System.out.println(line);
            }
        }
        Throwable thrown = Probe.thrownBy(() -> {
            if ((Object) new Faulty(1) instanceof Faulty(int value)) System.out.println(value);
        });
        System.out.println(thrown + " from " + thrown.getCause());
    }
}
