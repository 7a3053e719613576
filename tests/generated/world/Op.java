package world;

/** Implemented by nodes and by lambdas. */
interface Op {
    int apply(int x);

    default int twice(int x) {
        return again(apply(x));
    }

    private int again(int x) {
        return apply(x);
    }
}
