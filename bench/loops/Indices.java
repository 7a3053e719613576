package loops;

import harness.Kernels;

/** Loops whose indices are not simply the counter. */
final class Indices {
    private Indices() {}

    static void smooth(float[] in, float[] out) {
        for (int i = 1; i < in.length - 1; i++) {
            out[i] = 0.25f * in[i - 1] + 0.5f * in[i] + 0.25f * in[i + 1];
        }
    }

    static void xorRange(byte[] source, int from, byte[] target, int to, int count) {
        for (int i = 0; i < count; i++) {
            target[to + i] ^= source[from + i];
        }
    }

    static void knapsack(int[] best, int weight, int value) {
        for (int room = best.length - 1; room >= weight; room--) {
            best[room] = Math.max(best[room], best[room - weight] + value);
        }
    }

    static void reverse(int[] values) {
        for (int i = 0, j = values.length - 1; i < j; i++, j--) {
            int first = values[i];
            values[i] = values[j];
            values[j] = first;
        }
    }

    static void stereoToMono(short[] stereo, short[] mono) {
        for (int i = 0; i < mono.length; i++) {
            mono[i] = (short) ((stereo[2 * i] + stereo[2 * i + 1]) / 2);
        }
    }

    static void unrolledDaxpy(int n, double factor, double[] x, double[] y) {
        int rest = n % 4;
        for (int i = 0; i < rest; i++) {
            y[i] += factor * x[i];
        }
        for (int i = rest; i < n; i += 4) {
            y[i] += factor * x[i];
            y[i + 1] += factor * x[i + 1];
            y[i + 2] += factor * x[i + 2];
            y[i + 3] += factor * x[i + 3];
        }
    }

    static void addTo(Kernels kernels) {
        kernels.add("smooth", data -> {
            float[] in = data.floats(), out = data.floats();
            return calls -> { while (calls-- > 0) smooth(in, out); };
        });
        kernels.add("xorRange", data -> {
            byte[] block = data.bytes(2 * data.length + 3);
            int count = data.length;
            return calls -> { while (calls-- > 0) xorRange(block, 1, block, count + 3, count); };
        });
        kernels.add("knapsack", data -> {
            int[] best = data.ints(data.length + 37);
            int weight = best.length - data.length;
            return calls -> { while (calls-- > 0) knapsack(best, weight, 5); };
        });
        kernels.add("reverse", data -> {
            int[] values = data.ints();
            return calls -> { while (calls-- > 0) reverse(values); };
        });
        kernels.add("stereoToMono", data -> {
            short[] stereo = data.shorts(2 * data.length), mono = data.shorts();
            return calls -> { while (calls-- > 0) stereoToMono(stereo, mono); };
        });
        kernels.add("unrolledDaxpy", data -> {
            double[] x = data.doubles(), y = data.doubles();
            return calls -> { while (calls-- > 0) unrolledDaxpy(data.length, 0.75, x, y); };
        });
    }
}
