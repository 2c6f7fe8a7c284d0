import java.util.*;
import java.util.concurrent.Callable;

/** Builds a graph of objects, copies it deeply, and searches it. */
class ObjectGraph implements Callable<Long> {
    static final class Node {
        private final int id;
        private final List<Node> neighbours = new ArrayList<>();

        Node(int id) { this.id = id; }
        int getId() { return id; }
        List<Node> getNeighbours() { return neighbours; }
        @Override public int hashCode() { return Objects.hash(id); }
        @Override public boolean equals(Object other) { return other instanceof Node node && node.id == id; }
    }

    private static Node copy(Node root) {
        Map<Node, Node> copies = new IdentityHashMap<>(Map.of(root, new Node(root.getId())));
        for (Deque<Node> open = new ArrayDeque<>(List.of(root)); !open.isEmpty(); ) {
            Node node = open.pop();
            for (Node next : node.getNeighbours()) {
                if (copies.putIfAbsent(next, new Node(next.getId())) == null) open.push(next);
                copies.get(node).getNeighbours().add(copies.get(next));
            }
        }
        return copies.get(root);
    }

    @Override
    public Long call() {
        Random random = new Random(11);
        Node[] nodes = new Node[25_000];
        Arrays.setAll(nodes, Node::new);
        for (Node node : nodes) {
            for (int i = 0; i < 4; i++) node.getNeighbours().add(nodes[random.nextInt(nodes.length)]);
        }
        Set<Node> seen = new HashSet<>();
        long sum = 0;
        for (Queue<Node> open = new LinkedList<>(List.of(copy(nodes[0]))); !open.isEmpty(); ) {
            for (Node next : open.remove().getNeighbours()) {
                if (seen.add(next)) open.add(next);
                sum = sum * 31 + next.getId();
            }
        }
        return sum;
    }
}
