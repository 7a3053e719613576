package harness;

import java.util.Arrays;

/** A piece of work with a known result, and the loop that warms it up and times it. */
public abstract class Benchmark {
    /** A sample spans many iterations, so that it includes its share of collections. */
    private static final long SAMPLE_NANOS = 100_000_000;
    /** A sample that is below this fraction of the best so far shows that the VM is still warming up. */
    private static final double IMPROVEMENT = 0.98;

    private final String name;
    private final long expected;

    protected Benchmark(String name, long expected) {
        this.name = name;
        this.expected = expected;
    }

    /** Does the work once and returns its checksum. */
    protected abstract long iterate() throws Exception;

    /**
     * Prints each sample and their median. The arguments are in seconds: the least warm-up, the time to measure,
     * and the longest warm-up, which by default is the least.
     */
    public final void run(String... args) throws Exception {
        double warmUpSeconds = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        double measureSeconds = args.length > 1 ? Double.parseDouble(args[1]) : 1;
        double longestWarmUpSeconds = args.length > 2 ? Double.parseDouble(args[2]) : warmUpSeconds;
        System.out.println(name + " on " + System.getProperty("java.vm.name"));

        warmUp(warmUpSeconds, longestWarmUpSeconds);

        double[] samples = new double[0];
        long end = System.nanoTime() + (long) (measureSeconds * 1e9);
        do {
            samples = Arrays.copyOf(samples, samples.length + 1);
            samples[samples.length - 1] = millisPerIteration(SAMPLE_NANOS);
        } while (System.nanoTime() < end);

        for (double sample : samples) {
            System.out.println("sample: " + rounded(sample) + " ms");
        }
        Arrays.sort(samples);
        double median = (samples[(samples.length - 1) / 2] + samples[samples.length / 2]) / 2;
        System.out.println("median: " + rounded(median) + " ms per iteration, result verified");
    }

    /** The timings have settled when none has improved on the best for half of the least warm-up. */
    private void warmUp(double leastSeconds, double mostSeconds) throws Exception {
        long start = System.nanoTime();
        double best = Double.POSITIVE_INFINITY;
        double improvedAt = 0;
        double seconds;
        boolean hasSettled;
        do {
            double sample = millisPerIteration(SAMPLE_NANOS);
            seconds = (System.nanoTime() - start) / 1e9;
            if (sample < best * IMPROVEMENT) {
                best = sample;
                improvedAt = seconds;
            }
            hasSettled = seconds - improvedAt >= leastSeconds / 2;
        } while (seconds < leastSeconds || !hasSettled && seconds < mostSeconds);
        System.out.println("warm-up: " + rounded(seconds) + " s, " + (hasSettled ? "settled" : "still improving"));
    }

    private double millisPerIteration(long atLeastNanos) throws Exception {
        long start = System.nanoTime();
        long elapsed;
        int iterations = 0;
        do {
            long result = iterate();
            if (result != expected) {
                throw new AssertionError(name + " computed " + result + ", not " + expected);
            }
            iterations++;
            elapsed = System.nanoTime() - start;
        } while (elapsed < atLeastNanos);
        return elapsed / 1e6 / iterations;
    }

    private static double rounded(double millis) {
        return Math.round(millis * 1000) / 1000.0;
    }
}
