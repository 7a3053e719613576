package harness;

import java.util.Arrays;

/** A piece of work with a known result, and the loop that warms it up and times it. */
public abstract class Benchmark {
    /** A sample spans many iterations, so that it includes its share of collections. */
    private static final long SAMPLE_NANOS = 100_000_000;

    private final String name;
    private final long expected;

    protected Benchmark(String name, long expected) {
        this.name = name;
        this.expected = expected;
    }

    /** Does the work once and returns its checksum. */
    protected abstract long iterate() throws Exception;

    /** Prints each sample and their median. The arguments are the seconds to warm up and to measure. */
    public final void run(String... args) throws Exception {
        double warmUpSeconds = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        double measureSeconds = args.length > 1 ? Double.parseDouble(args[1]) : 1;
        System.out.println(name + " on " + System.getProperty("java.vm.name"));

        System.out.println("warm-up: " + rounded(millisPerIteration((long) (warmUpSeconds * 1e9))) + " ms");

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
