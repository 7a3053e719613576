package growth;

/** Times one piece of work from its cold start, and checks its result. */
final class Stopwatch {
    private final long start = System.nanoTime();

    void stop(long result, long expected) {
        long nanos = System.nanoTime() - start;
        if (result != expected) {
            throw new AssertionError("computed " + result + ", not " + expected);
        }
        System.out.println("sample: " + nanos / 1000 / 1000.0 + " ms");
    }
}
