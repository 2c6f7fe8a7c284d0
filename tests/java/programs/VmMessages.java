/** The messages of exceptions that the VM itself throws. */
public class VmMessages {
    static native void missing(int[] argument);

    static void print(Probe.Question question) {
        System.out.println(Probe.thrownBy(question::ask));
    }

    static void copy(Object from, int start, Object to, int at, int count) {
        System.out.println(Probe.thrownBy(() -> System.arraycopy(from, start, to, at, count)));
    }

    public static void main(String[] args) {
        int zero = args.length;
        Object text = "text", own = new VmMessages(), ints = new int[2];
        print(() -> 1 / zero);
        print(() -> 1L % zero);
        print(() -> new int[2][zero - 1]);
        print(() -> ((int[]) ints)[2]);
        print(() -> args[-1]);
        print(() -> ((Object[]) new String[1])[0] = ints);
        print(() -> (Integer) text);
        print(() -> (Runnable) own);
        print(() -> (Probe) own);
        print(() -> (long[]) ints);
        print(() -> ((VmMessages) own).clone());
        print(() -> Class.forName("no.Such"));
        copy(ints, 1, ints, 0, 2);
        copy(ints, 0, ints, -1, 1);
        copy(args, 0, args, 0, -1);
        copy(ints, 0, new long[2], 0, 1);
        copy(text, 0, ints, 0, 1);
        System.out.println(Probe.thrownBy(own::notify));
        System.out.println(Probe.thrownBy(() -> Thread.sleep(-1)));
        System.out.println(Probe.thrownBy(() -> missing(null)));
    }
}
