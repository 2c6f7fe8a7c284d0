/** Short-lived garbage: used bytes saw up and down, nothing stays, and pauses are tiny. */
public class Garbage {
    record Point(double x, double y) {
        Point plus(Point other) { return new Point(x + other.x, y + other.y); }
    }

    public static void main(String[] args) {
        int steps = args.length > 0 ? Integer.parseInt(args[0]) : 20_000_000;
        Point position = new Point(0, 0);
        for (int i = 0; i < steps; i++) position = position.plus(new Point(1, i % 3));
        System.out.println("walked to " + position);
    }
}
