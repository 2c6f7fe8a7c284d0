import java.util.Random;
import java.util.concurrent.Callable;

/** Three visitors over a syntax tree: one simplifies, one measures and one prints. */
class Visitors implements Callable<Long> {
    interface Visitor<R> {
        R literal(Literal node);
        R variable(Variable node);
        R binary(Binary node);
    }

    interface Node { <R> R accept(Visitor<R> visitor); }

    record Literal(int value) implements Node {
        @Override public <R> R accept(Visitor<R> visitor) { return visitor.literal(this); }
    }

    record Variable(String name) implements Node {
        @Override public <R> R accept(Visitor<R> visitor) { return visitor.variable(this); }
    }

    record Binary(char operator, Node left, Node right) implements Node {
        @Override public <R> R accept(Visitor<R> visitor) { return visitor.binary(this); }
    }

    static final class Simplifier implements Visitor<Node> {
        @Override public Node literal(Literal node) { return node; }
        @Override public Node variable(Variable node) { return node; }

        @Override
        public Node binary(Binary node) {
            Node left = node.left().accept(this), right = node.right().accept(this);
            if (left instanceof Literal a && right instanceof Literal b) {
                return new Literal(node.operator() == '+' ? a.value() + b.value() : a.value() * b.value());
            }
            if (node.operator() == '+' && left.equals(right)) return new Binary('*', new Literal(2), left);
            return new Binary(node.operator(), left, right);
        }
    }

    static final class Depth implements Visitor<Integer> {
        @Override public Integer literal(Literal node) { return 0; }
        @Override public Integer variable(Variable node) { return 0; }
        @Override public Integer binary(Binary node) { return 1 + Math.max(node.left().accept(this), node.right().accept(this)); }
    }

    static final class Printer implements Visitor<String> {
        @Override public String literal(Literal node) { return String.valueOf(node.value()); }
        @Override public String variable(Variable node) { return node.name(); }
        @Override public String binary(Binary node) { return "(" + node.left().accept(this) + node.operator() + node.right().accept(this) + ")"; }
    }

    private final Random random = new Random(13);

    private Node tree(int depth) {
        if (depth > 0) return new Binary(random.nextBoolean() ? '+' : '*', tree(depth - 1), tree(depth - 1));
        return random.nextInt(3) == 0 ? new Variable("v" + random.nextInt(2)) : new Literal(random.nextInt(5));
    }

    @Override
    public Long call() {
        Node tree = tree(10);
        long sum = 0;
        for (int round = 0; round < 150; round++) {
            Node simple = tree.accept(new Simplifier());
            sum += simple.accept(new Depth()) + tree.accept(new Depth()) + simple.accept(new Printer()).length();
        }
        return sum;
    }
}
