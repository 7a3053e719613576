package growth;

/** So many threads do little but allocate: the hardest case for the heap's lock and for its pauses. */
public final class SharedTrees {
    public static void main(String[] args) throws InterruptedException {
        SharedWork.time(100_000, number -> new Tree(8, number).totalWeight(), Integer.parseInt(args[0]));
    }
}
