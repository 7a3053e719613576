package loops;

import harness.Kernels;

/** Loops that fold their arrays into one number. */
final class Reductions {
    private Reductions() {}

    static long sumInts(int[] values) {
        long sum = 0;
        for (int value : values) {
            sum += value;
        }
        return sum;
    }

    static int dotShorts(short[] a, short[] b) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    static int byteDifferences(byte[] a, byte[] b) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += Math.abs((a[i] & 0xFF) - (b[i] & 0xFF));
        }
        return sum;
    }

    static int hammingDistance(long[] a, long[] b) {
        int distance = 0;
        for (int i = 0; i < a.length; i++) {
            distance += Long.bitCount(a[i] ^ b[i]);
        }
        return distance;
    }

    static int countAbove(int[] values, int limit) {
        int count = 0;
        for (int value : values) {
            if (value > limit) {
                count++;
            }
        }
        return count;
    }

    static long spread(int[] values) {
        int min = values[0];
        int max = values[0];
        for (int i = 1; i < values.length; i++) {
            if (values[i] < min) min = values[i];
            if (values[i] > max) max = values[i];
        }
        return (long) max - min;
    }

    static float peak(float[] signal) {
        float peak = 0;
        for (float sample : signal) {
            peak = Math.max(peak, Math.abs(sample));
        }
        return peak;
    }

    static int hashBytes(byte[] bytes) {
        int hash = 1;
        for (byte b : bytes) {
            hash = 31 * hash + b;
        }
        return hash;
    }

    static double chiSquared(double[] observed, double[] expected) {
        double sum = 0;
        for (int i = 0; i < observed.length; i++) {
            double difference = observed[i] - expected[i];
            sum += difference * difference / expected[i];
        }
        return sum;
    }

    static void addTo(Kernels kernels) {
        kernels.add("sumInts", data -> {
            int[] values = data.ints();
            return calls -> { while (calls-- > 0) data.use(sumInts(values)); };
        });
        kernels.add("dotShorts", data -> {
            short[] a = data.shorts(), b = data.shorts();
            return calls -> { while (calls-- > 0) data.use(dotShorts(a, b)); };
        });
        kernels.add("byteDifferences", data -> {
            byte[] a = data.bytes(), b = data.bytes();
            return calls -> { while (calls-- > 0) data.use(byteDifferences(a, b)); };
        });
        kernels.add("hammingDistance", data -> {
            long[] a = data.longs(), b = data.longs();
            return calls -> { while (calls-- > 0) data.use(hammingDistance(a, b)); };
        });
        kernels.add("countAbove", data -> {
            int[] values = data.intsBelow(1000);
            return calls -> { while (calls-- > 0) data.use(countAbove(values, 600)); };
        });
        kernels.add("spread", data -> {
            int[] values = data.ints();
            return calls -> { while (calls-- > 0) data.use(spread(values)); };
        });
        kernels.add("peak", data -> {
            float[] signal = data.floats();
            return calls -> { while (calls-- > 0) data.use(peak(signal)); };
        });
        kernels.add("hashBytes", data -> {
            byte[] bytes = data.bytes();
            return calls -> { while (calls-- > 0) data.use(hashBytes(bytes)); };
        });
        kernels.add("chiSquared", data -> {
            double[] observed = data.doubles(), expected = data.doubles();
            return calls -> { while (calls-- > 0) data.use(chiSquared(observed, expected)); };
        });
    }
}
