import harness.Benchmark;

/** Allocation and collection: many short-lived trees beside one that stays. */
public final class BinaryTrees extends Benchmark {
    static final class Node {
        final Node left;
        final Node right;

        Node(Node left, Node right) {
            this.left = left;
            this.right = right;
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    private final Node longLived = build(16);

    BinaryTrees() {
        super("BinaryTrees", 650990L);
    }

    private static Node build(int depth) {
        return depth == 0 ? new Node(null, null) : new Node(build(depth - 1), build(depth - 1));
    }

    @Override
    protected long iterate() {
        long nodes = 0;
        for (int depth = 4; depth <= 16; depth += 4) {
            for (int i = 0; i < 1 << (16 - depth); i++) {
                nodes += build(depth).size();
            }
        }
        return nodes + longLived.size();
    }

    public static void main(String[] args) throws Exception {
        new BinaryTrees().run(args);
    }
}
