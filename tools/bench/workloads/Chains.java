import java.util.ArrayList;

/**
 * Pauses: shapes that workers cannot share, or that fit no region. Each round builds a long linked list, indexes it
 * in a huge array that grows by copying, reverses it in place, and reads it through huge temporary buffers.
 * Arguments: thousands of links, rounds.
 */
public class Chains {
    static final class Link {
        final int value;
        Link next;

        Link(int value, Link next) {
            this.value = value;
            this.next = next;
        }
    }

    static Link reverse(Link head) {
        Link reversed = null;
        while (head != null) {
            Link next = head.next;
            head.next = reversed;
            reversed = head;
            head = next;
        }
        return reversed;
    }

    public static void main(String[] args) {
        int links = 1000 * (args.length > 0 ? Integer.parseInt(args[0]) : 4000);
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 6;
        long checksum = 0;
        for (int round = 0; round < rounds; round++) {
            Link head = null;
            ArrayList<Link> index = new ArrayList<>();
            for (int i = 0; i < links; i++) index.add(head = new Link(i ^ round, head));
            head = reverse(head);
            for (Link link = head; link != null; ) {
                long[] buffer = new long[1 << 19];
                int end = 0;
                for (; end < buffer.length && link != null; end += 4, link = link.next) buffer[end] = link.value;
                checksum += buffer[end - 4] + index.get((int) (checksum % links)).value;
            }
        }
        System.out.println("checksum " + checksum);
    }
}
