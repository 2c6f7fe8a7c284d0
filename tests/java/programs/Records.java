// run: Records
// run: -XX:-IndyShortCuts Records
import java.util.List;

/** The toString, hashCode and equals that records get from invokedynamic. */
public class Records {
    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}
    record Pair<A, B>(A first, B second) {}
    record Real(float f, double d) {}
    record Größe(int é) {}
    record Masked(int value) {
        @Override public int value() { return -1; }
    }

    record Noisy(String name) {
        @Override public boolean equals(Object other) { throw new IllegalStateException(); }
        @Override public int hashCode() { System.out.println("hash " + name); return 1; }
        @Override public String toString() { System.out.println("text " + name); return null; }
    }

    sealed interface Tree permits Leaf, Fork {}
    record Leaf(int value) implements Tree {}
    record Fork(Tree left, Tree right) implements Tree {}

    static List<Object> samples() {
        record Local(Object nothing) {}
        return List.of(new Empty(), new All(true, (byte) -1, 'é', (short) -2, 3, -1L << 40, 0.5f, 1e100, "t"),
            new All(false, (byte) 0, '\u20ac', (short) 0, 0, 0, 0, 0, null), new Pair<>(1, new Pair<>("a", null)),
            new Pair<>(1L, null), new Real(Float.NaN, Double.NaN), new Real(0f, 0d), new Real(-0f, 0d),
            new Real(0f, -0d), new Größe(1), new Masked(5), new Local(null), new Fork(new Leaf(1), new Leaf(2)));
    }

    public static void main(String[] args) {
        for (Object one : samples()) {
            StringBuilder equal = new StringBuilder();
            for (Object other : samples()) equal.append(one.equals(other) ? '=' : '.');
            System.out.println(one + " " + one.hashCode() + " " + equal + " " + one.equals(null));
        }
        System.out.println(new Pair<>(new int[0], 1).equals(new Pair<>(new int[0], 1)));
        Pair<Noisy, Integer> noisy = new Pair<>(new Noisy("a"), 2);
        System.out.println(noisy.hashCode());
        System.out.println(noisy);
        Probe.show("same component", () -> noisy.equals(new Pair<>(noisy.first(), 2)));
        Probe.show("other component", () -> noisy.equals(new Pair<>(new Noisy("b"), 2)));
        System.out.println(List.of(All.class.getRecordComponents()) + " " + List.of(Tree.class.getPermittedSubclasses()));
    }
}
