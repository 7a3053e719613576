package growth;

/** A node of 32 bytes on tamp and on HotSpot alike. */
final class Tree {
    static final int NODE_BYTES = 32;

    private final Tree left;
    private final Tree right;
    private final long weight;

    Tree(int depth, long weight) {
        this.left = depth > 1 ? new Tree(depth - 1, weight) : null;
        this.right = depth > 1 ? new Tree(depth - 1, weight) : null;
        this.weight = weight;
    }

    static int nodes(int depth) {
        return (1 << depth) - 1;
    }

    long totalWeight() {
        return left == null ? weight : weight + left.totalWeight() + right.totalWeight();
    }
}
