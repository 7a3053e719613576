package growth;

/** Keeps so many megabytes of trees alive, and replaces each tree three times. */
public final class LiveHeap {
    private static final int DEPTH = 10;
    private static final int GENERATIONS = 4;

    public static void main(String[] args) {
        Tree[] trees = new Tree[Integer.parseInt(args[0]) * (1 << 20 >> DEPTH) / Tree.NODE_BYTES];
        Stopwatch stopwatch = new Stopwatch();
        for (int generation = 1; generation <= GENERATIONS; generation++) {
            for (int i = 0; i < trees.length; i++) {
                trees[i] = new Tree(DEPTH, generation);
            }
        }
        long weight = 0;
        for (Tree tree : trees) {
            weight += tree.totalWeight();
        }
        stopwatch.stop(weight, (long) trees.length * Tree.nodes(DEPTH) * GENERATIONS);
    }
}
