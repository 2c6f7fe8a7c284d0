import java.util.function.Consumer;

/** What a NullPointerException says of each instruction that can meet a null, and of its operand. */
public class NullMessages {
    static NullMessages none;
    static int[][][][][][][] deep = new int[1][1][1][1][1][1][];
    NullMessages next;
    NullMessages self = this;
    long wide;
    int[] indices = {0};

    static <T> T nothing() { return null; }
    static NullMessages absent(String text, StringBuilder builder, Object[][] rest, double number) { return null; }
    void take(long a, Object b, double c) {}

    static void show(Probe.Action action) { System.out.println(Probe.thrownBy(action).getMessage()); }

    void parameter(long first, String second) { second.length(); }

    void reassigned(String text) {
        text = nothing();
        text.length();
    }

    void throughThis() { next.wide = 1; }

    void inLoop(NullMessages node) {
        while (true) node = node.next;
    }

    public static void main(String[] args) {
        NullMessages some = new NullMessages();
        Object[] holes = new Object[300];
        show(() -> { int[] a = null; a[0]++; });
        show(() -> { long[] a = null; a[0] = 1; });
        show(() -> { boolean[] a = null; a[0] = a[1]; });
        show(() -> { char[] a = null; a[0] = 'c'; });
        show(() -> { double[] a = null; a[0] += 1; });
        show(() -> { Object[] a = null; a[0] = a; });
        show(() -> System.out.println(NullMessages.<short[]>nothing().length));
        show(() -> { throw null; });
        show(() -> { synchronized (none) { some.wide++; } });
        show(() -> none.take(1, null, 2));
        show(() -> none.wide++);
        show(() -> absent("", null, null, 0).wide = 2);
        show(() -> NullMessages.<Runnable>nothing().run());
        show(() -> holes[299].toString());
        show(() -> holes[some.indices[0]].hashCode());
        show(() -> holes[args.length + 1].hashCode());
        show(() -> ((String) holes[holes.hashCode() & 0]).trim());
        show(() -> deep[0][0][0][0][0][0][0] = 1);
        show(() -> some.self.self.self.self.self.next.wide++);
        show(() -> new NullMessages().next.wide++);
        show(() -> (args.length == 0 ? none : some).wide++);
        show(() -> { int sum = NullMessages.<Integer>nothing(); });
        show(() -> some.parameter(0, null));
        show(() -> some.reassigned(""));
        show(() -> some.inLoop(some));
        show(some::throughThis);
        show(() -> {
            try {
                throw new IllegalStateException();
            } catch (IllegalStateException caught) {
                caught.getCause().getMessage();
            }
        });
        show(() -> "".concat(null));
        show(() -> { throw new NullPointerException(); });
        show(() -> { throw new NullPointerException("own words"); });
        show(() -> System.arraycopy(null, 0, holes, 0, 1));
        show(() -> {
            Consumer<String> inHiddenFrame = String::trim;
            inHiddenFrame.accept(null);
        });
    }
}
