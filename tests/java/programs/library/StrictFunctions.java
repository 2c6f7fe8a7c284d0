import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** StrictMath bit for bit, and Math within an ulp of it. An argument sets the number of trials. */
public class StrictFunctions {
    static final Tally tally = new Tally();
    static final double LN2 = 0.6931471805599453;
    /** The arguments at which fdlibm changes from one formula to another. */
    static final double[] BORDERS = {
        0, 0x1p-57, 0x1p-54, 0x1p-28, 1 - Math.sqrt(0.5), 0.3, LN2 / 2, Math.sqrt(2) - 1, 0.4375, 0.5,
        0.6744, 0.78125, Math.PI / 4, 0.975, 1, LN2 * 1.5, 1.38, Math.sqrt(2), 1.42, Math.PI / 2, 2,
        Math.PI * 0.75, 22, 56 * LN2, 709.782712893384, 710.4758600739439, 745.1332191019411,
        0x1p19 * Math.PI, 0x1p53, 0x1p66, Double.POSITIVE_INFINITY,
        6381956970095103.0 * 0x1p797, // The double that is nearest to a multiple of pi/2.
    };

    static double argument() {
        var random = tally.random;
        double border = BORDERS[random.nextInt(BORDERS.length)];
        double size = switch (random.nextInt(7)) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> random.nextDouble() * 2;
            case 2 -> random.nextDouble() * (random.nextBoolean() ? 45 : 800);
            case 3 -> Math.scalb(random.nextDouble(), random.nextInt(140) - 70);
            case 4 -> Math.PI / 2 * (random.nextLong() >>> 20 + random.nextInt(44));
            case 5 -> border;
            default -> Double.longBitsToDouble(Double.doubleToLongBits(border) + (random.nextLong() >> 29));
        };
        return random.nextBoolean() ? size : -size;
    }

    static void compare(String name, DoubleBinaryOperator strict, DoubleBinaryOperator loose, int trials) {
        long sum = 0;
        for (int trial = 0; trial < trials; trial++) {
            double x = argument(), y = argument();
            double exact = strict.applyAsDouble(x, y), near = loose.applyAsDouble(x, y);
            sum = sum * 31 + Double.doubleToLongBits(exact);
            // Math and StrictMath may each be an ulp from the true value.
            if (Double.compare(exact, near) != 0 && !(Math.abs(exact - near) <= 2 * Math.ulp(exact))) {
                System.out.println("Math." + name + " is off at " + x + ", " + y);
            }
        }
        System.out.println(name + " " + Long.toHexString(sum));
    }

    public static void main(String[] args) {
        int trials = args.length > 0 ? Integer.parseInt(args[0]) : 20_000;
        Map<String, DoubleUnaryOperator[]> unary = new TreeMap<>();
        unary.put("sin", new DoubleUnaryOperator[] {StrictMath::sin, Math::sin});
        unary.put("cos", new DoubleUnaryOperator[] {StrictMath::cos, Math::cos});
        unary.put("tan", new DoubleUnaryOperator[] {StrictMath::tan, Math::tan});
        unary.put("asin", new DoubleUnaryOperator[] {StrictMath::asin, Math::asin});
        unary.put("acos", new DoubleUnaryOperator[] {StrictMath::acos, Math::acos});
        unary.put("atan", new DoubleUnaryOperator[] {StrictMath::atan, Math::atan});
        unary.put("exp", new DoubleUnaryOperator[] {StrictMath::exp, Math::exp});
        unary.put("expm1", new DoubleUnaryOperator[] {StrictMath::expm1, Math::expm1});
        unary.put("log", new DoubleUnaryOperator[] {StrictMath::log, Math::log});
        unary.put("log10", new DoubleUnaryOperator[] {StrictMath::log10, Math::log10});
        unary.put("log1p", new DoubleUnaryOperator[] {StrictMath::log1p, Math::log1p});
        unary.put("sinh", new DoubleUnaryOperator[] {StrictMath::sinh, Math::sinh});
        unary.put("cosh", new DoubleUnaryOperator[] {StrictMath::cosh, Math::cosh});
        unary.put("tanh", new DoubleUnaryOperator[] {StrictMath::tanh, Math::tanh});
        unary.put("sqrt", new DoubleUnaryOperator[] {StrictMath::sqrt, Math::sqrt});
        unary.forEach((name, pair) -> compare(name, (x, y) -> pair[0].applyAsDouble(x),
                (x, y) -> pair[1].applyAsDouble(x), trials));
        compare("atan2", StrictMath::atan2, Math::atan2, trials);
        compare("remainder", StrictMath::IEEEremainder, Math::IEEEremainder, trials);
        compare("pow", StrictMath::pow, Math::pow, trials);
    }
}
