package loops;

import harness.Kernels;

/** Loops in which each element of the result depends on the same element of the inputs. */
final class Arithmetic {
    private Arithmetic() {}

    static void addInts(int[] a, int[] b, int[] sum) {
        for (int i = 0; i < sum.length; i++) {
            sum[i] = a[i] + b[i];
        }
    }

    static void saxpy(int n, float factor, float[] x, float[] y) {
        for (int i = 0; i < n; i++) {
            y[i] += factor * x[i];
        }
    }

    static void distances(double[] x, double[] y, double[] distance) {
        for (int i = 0; i < x.length; i++) {
            distance[i] = Math.sqrt(x[i] * x[i] + y[i] * y[i]);
        }
    }

    static void cubic(float[] x, float[] y) {
        for (int i = 0; i < x.length; i++) {
            float t = Math.abs(x[i]);
            y[i] = Math.fma(Math.fma(Math.fma(0.25f, t, -0.5f), t, 1.5f), t, 2f);
        }
    }

    static void mixLongs(long[] keys, long[] hashes) {
        for (int i = 0; i < keys.length; i++) {
            long h = Long.rotateLeft(keys[i] * 0x87C37B91114253D5L, 31);
            hashes[i] = h ^ (h >>> 33);
        }
    }

    static void splitSeconds(int[] time, int[] minutes, int[] seconds) {
        for (int i = 0; i < time.length; i++) {
            minutes[i] = time[i] / 60;
            seconds[i] = time[i] % 60;
        }
    }

    static void fadeIn(float[] in, float[] out, float step) {
        for (int i = 0; i < in.length; i++) {
            out[i] = in[i] * (i * step);
        }
    }

    static void addTo(Kernels kernels) {
        kernels.add("addInts", data -> {
            int[] a = data.ints(), b = data.ints(), sum = data.ints();
            return calls -> { while (calls-- > 0) addInts(a, b, sum); };
        });
        kernels.add("saxpy", data -> {
            float[] x = data.floats(), y = data.floats();
            return calls -> { while (calls-- > 0) saxpy(data.length, 0.75f, x, y); };
        });
        kernels.add("distances", data -> {
            double[] x = data.doubles(), y = data.doubles(), distance = data.doubles();
            return calls -> { while (calls-- > 0) distances(x, y, distance); };
        });
        kernels.add("cubic", data -> {
            float[] x = data.floats(), y = data.floats();
            return calls -> { while (calls-- > 0) cubic(x, y); };
        });
        kernels.add("mixLongs", data -> {
            long[] keys = data.longs(), hashes = data.longs();
            return calls -> { while (calls-- > 0) mixLongs(keys, hashes); };
        });
        kernels.add("splitSeconds", data -> {
            int[] time = data.intsBelow(86_400), minutes = data.ints(), seconds = data.ints();
            return calls -> { while (calls-- > 0) splitSeconds(time, minutes, seconds); };
        });
        kernels.add("fadeIn", data -> {
            float[] in = data.floats(), out = data.floats();
            return calls -> { while (calls-- > 0) fadeIn(in, out, 0.001f); };
        });
    }
}
