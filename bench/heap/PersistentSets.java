package heap;

import harness.Benchmark;

/** Each insertion copies a path of a search tree, so young nodes point to slightly older ones. */
public final class PersistentSets extends Benchmark {
    private record Node(Node left, int key, Node right) {}

    PersistentSets() {
        super("PersistentSets", 719226L);
    }

    private static Node with(Node node, int key) {
        if (node == null) {
            return new Node(null, key, null);
        }
        if (key == node.key) {
            return node;
        }
        return key < node.key ? new Node(with(node.left, key), node.key, node.right)
                              : new Node(node.left, node.key, with(node.right, key));
    }

    private static long sumOfDepths(Node node, int depth) {
        return node == null ? 0 : depth + sumOfDepths(node.left, depth + 1) + sumOfDepths(node.right, depth + 1);
    }

    @Override
    protected long iterate() {
        long sum = 0;
        int key = 1;
        for (int set = 0; set < 10; set++) {
            Node root = null;
            for (int i = 0; i < 5000; i++) {
                key = key * 1664525 + 1013904223;
                root = with(root, key);
            }
            sum += sumOfDepths(root, 0);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        new PersistentSets().run(args);
    }
}
