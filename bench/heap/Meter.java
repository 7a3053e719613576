package heap;

/** Times a stretch of work, and the longest gap between two of its steps. */
final class Meter {
    private final long start;
    private long last;
    private long longestGap;

    /** The line tells bench/run which of the collections in the log belong to the stretch. */
    Meter() {
        System.out.println("measuring");
        start = last = System.nanoTime();
    }

    void step() {
        long now = System.nanoTime();
        longestGap = Math.max(longestGap, now - last);
        last = now;
    }

    void stop() {
        step();
        print("sample", last - start);
        print("stall", longestGap);
    }

    static void print(String label, long nanos) {
        System.out.println(label + ": " + nanos / 1000 / 1000.0 + " ms");
    }

    static void verify(long result, long expected) {
        if (result != expected) {
            throw new AssertionError("computed " + result + ", not " + expected);
        }
    }
}
