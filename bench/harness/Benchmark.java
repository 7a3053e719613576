package harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A piece of work with a known result, and the loop that warms it up and times it. */
public abstract class Benchmark {
    /** A sample spans many iterations, so that it includes its share of collections. */
    private static final long SAMPLE_NANOS = 100_000_000;
    /** A sample that is below this fraction of the best so far shows that the VM is still warming up. */
    private static final double IMPROVEMENT = 0.98;
    private static final long GROWTH_PAGES = 256;

    private record Durations(double leastWarmUp, double measure, double longestWarmUp) {
        static Durations parse(String... seconds) {
            double leastWarmUp = seconds.length > 0 ? Double.parseDouble(seconds[0]) : 1;
            return new Durations(leastWarmUp, seconds.length > 1 ? Double.parseDouble(seconds[1]) : 1,
                    seconds.length > 2 ? Double.parseDouble(seconds[2]) : leastWarmUp);
        }

        /** However short the measurement, it has time for three samples. */
        long sampleNanos() {
            return Math.min(SAMPLE_NANOS, (long) (measure * 1e9 / 3));
        }
    }

    private final String name;
    private final long expected;

    protected Benchmark(String name, long expected) {
        this.name = name;
        this.expected = expected;
    }

    /** Does the work once and returns its checksum. */
    protected abstract long iterate() throws Exception;

    /** Checks, once the timing is over, whatever is too slow to check in each iteration. */
    protected void verify() throws Exception {}

    final void check(long result) {
        if (result != expected) {
            throw new AssertionError(name + " computed " + result + ", not " + expected);
        }
    }

    /**
     * Prints each sample and their median. The arguments are in seconds: the least warm-up, the time to measure,
     * and the longest warm-up, which by default is the least.
     */
    public final void run(String... args) throws Exception {
        Durations durations = Durations.parse(args);
        System.out.println(name + " on " + System.getProperty("java.vm.name"));
        System.out.println(warmUp(durations));
        double[] samples = measure(durations);
        for (double sample : samples) {
            System.out.println("sample: " + rounded(sample) + " ms");
        }
        System.out.println("result: " + expected);
        Arrays.sort(samples);
        double median = (samples[(samples.length - 1) / 2] + samples[samples.length / 2]) / 2;
        System.out.println("median: " + rounded(median) + " ms per iteration, result verified");
    }

    /** Takes the arguments of {@link #run}, prints nothing, and returns the least sample. */
    final double leastMillis(String... args) throws Exception {
        Durations durations = Durations.parse(args);
        warmUp(durations);
        double[] samples = measure(durations);
        Arrays.sort(samples);
        return samples[0];
    }

    /**
     * The timings have settled when none has improved on the best for half of the least warm-up. A heap that is
     * still growing is steadily slow, since the kernel must find each page, so that counts as improving.
     */
    private String warmUp(Durations durations) throws Exception {
        long start = System.nanoTime();
        double best = Double.POSITIVE_INFINITY;
        double improvedAt = 0;
        double seconds;
        boolean hasSettled;
        do {
            long pages = residentPages();
            double sample = millisPerIteration(durations.sampleNanos());
            seconds = (System.nanoTime() - start) / 1e9;
            if (sample < best * IMPROVEMENT || residentPages() > pages + GROWTH_PAGES) {
                best = Math.min(best, sample);
                improvedAt = seconds;
            }
            hasSettled = seconds - improvedAt >= durations.leastWarmUp() / 2;
        } while (seconds < durations.leastWarmUp() || !hasSettled && seconds < durations.longestWarmUp());
        return "warm-up: " + rounded(seconds) + " s, " + (hasSettled ? "settled" : "still improving");
    }

    private static long residentPages() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
    }

    private double[] measure(Durations durations) throws Exception {
        double[] samples = new double[0];
        long end = System.nanoTime() + (long) (durations.measure() * 1e9);
        do {
            samples = Arrays.copyOf(samples, samples.length + 1);
            samples[samples.length - 1] = millisPerIteration(durations.sampleNanos());
        } while (System.nanoTime() < end);
        verify();
        return samples;
    }

    private double millisPerIteration(long atLeastNanos) throws Exception {
        long start = System.nanoTime();
        long elapsed;
        int iterations = 0;
        do {
            check(iterate());
            iterations++;
            elapsed = System.nanoTime() - start;
        } while (elapsed < atLeastNanos);
        return elapsed / 1e6 / iterations;
    }

    private static double rounded(double millis) {
        return Math.round(millis * 10_000) / 10_000.0;
    }
}
