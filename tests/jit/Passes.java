/** Small methods whose graphs passes_test.py reads. main makes each of them hot. */
public class Passes {
    static final int SCALE = Integer.parseInt("8");

    interface Shape { int area(); }
    record Square(int side) implements Shape { public int area() { return side * side; } }
    record Strip(int length) implements Shape { public int area() { return length; } }

    static class Cell {
        int value;
        volatile int shared;
        Cell next;

        int twice() { return 2 * value; }
    }

    static int folded(int x) { return x * SCALE + (SCALE - 8); }

    static int numbered(int x, int y) { return (x ^ y) + (x ^ y); }

    static int loadedOnce(Cell cell) { return cell.value + cell.value; }

    static int loadedTwice(Cell cell) { return cell.shared + cell.shared; }

    static int aliased(Cell first, Cell second) {
        int before = first.value;
        second.value = 1;
        return before + first.value;
    }

    static int castOnce(Object object) { return object instanceof Cell ? ((Cell) object).value : -1; }

    static int rare(int x) { return x < 0 ? x * x : x; }

    static int oneReceiver(Shape shape) { return shape.area(); }

    static int twoReceivers(Shape shape) { return shape.area(); }

    static int noOverride(Cell cell) { return cell.twice(); }

    static int bits(long x) { return Long.bitCount(x); }

    static int invariant(Cell cell, int turns) {
        int sum = 0;
        for (int i = 0; i < turns; i++) sum += cell.value ^ i;
        return sum;
    }

    static int written(Cell cell, Cell other, int turns) {
        int sum = 0;
        for (int i = 0; i < turns; i++) other.value = sum += cell.value;
        return sum;
    }

    static int window(int[] values, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) sum += values[i];
        return sum;
    }

    static Cell linked(Cell next) {
        Cell cell = new Cell();
        cell.next = next;
        return cell;
    }

    static void relinked(Cell cell, Cell next) { cell.next = next; }

    static int unused(Cell cell, int x) {
        ignore(new Cell(), cell.value * x);
        return x;
    }

    static void ignore(Cell cell, int x) {}

    public static void main(String[] arguments) {
        Cell cell = new Cell(), other = new Cell();
        Shape square = new Square(3), strip = new Strip(4);
        int[] values = new int[20];
        long sum = 0;
        for (int i = 0; i < 400; i++) {
            sum += folded(i) + numbered(i, 3) + loadedOnce(cell) + loadedTwice(cell) + rare(i) + bits(i);
            sum += aliased(cell, other) + castOnce(i % 2 == 0 ? cell : strip) + noOverride(cell);
            sum += oneReceiver(square) + twoReceivers(i % 2 == 0 ? square : strip) + unused(cell, i);
            sum += invariant(cell, 10) + written(cell, other, 10) + window(values, 2, 18);
            relinked(cell, linked(other));
        }
        System.err.println(sum);
    }
}
