package vectors;

import harness.Kernels;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** Kernels on float and double lanes. */
final class FloatingPoint {
    private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
    private static final int STEPS = 16;

    private FloatingPoint() {}

    static float dotProduct(float[] a, float[] b) {
        FloatVector sums = FloatVector.zero(FLOATS);
        int i = 0;
        for (; i < FLOATS.loopBound(a.length); i += FLOATS.length()) {
            sums = FloatVector.fromArray(FLOATS, a, i).fma(FloatVector.fromArray(FLOATS, b, i), sums);
        }
        float sum = sums.reduceLanes(VectorOperators.ADD);
        for (; i < a.length; i++) sum += a[i] * b[i];
        return sum;
    }

    static void distances(double[] x, double[] y, double[] distance) {
        int i = 0;
        for (; i < DOUBLES.loopBound(x.length); i += DOUBLES.length()) {
            DoubleVector vx = DoubleVector.fromArray(DOUBLES, x, i);
            DoubleVector vy = DoubleVector.fromArray(DOUBLES, y, i);
            vx.mul(vx).add(vy.mul(vy)).sqrt().intoArray(distance, i);
        }
        for (; i < x.length; i++) distance[i] = Math.sqrt(x[i] * x[i] + y[i] * y[i]);
    }

    static void maskedSaxpy(float factor, float[] x, float[] y) {
        for (int i = 0; i < x.length; i += FLOATS.length()) {
            VectorMask<Float> inRange = FLOATS.indexInRange(i, x.length);
            FloatVector scaled = FloatVector.fromArray(FLOATS, x, i, inRange).mul(factor);
            scaled.add(FloatVector.fromArray(FLOATS, y, i, inRange)).intoArray(y, i, inRange);
        }
    }

    static void leakyRelu(float[] in, float[] out) {
        int i = 0;
        for (; i < FLOATS.loopBound(in.length); i += FLOATS.length()) {
            FloatVector v = FloatVector.fromArray(FLOATS, in, i);
            v.blend(v.mul(0.01f), v.lt(0f)).intoArray(out, i);
        }
        for (; i < in.length; i++) out[i] = in[i] < 0 ? in[i] * 0.01f : in[i];
    }

    static void escapeTimes(double[] real, double[] imaginary, double[] times) {
        for (int i = 0; i < real.length; i += DOUBLES.length()) {
            DoubleVector cx = DoubleVector.fromArray(DOUBLES, real, i);
            DoubleVector cy = DoubleVector.fromArray(DOUBLES, imaginary, i);
            DoubleVector x = cx;
            DoubleVector y = cy;
            DoubleVector time = DoubleVector.zero(DOUBLES);
            for (int step = 0; step < STEPS; step++) {
                DoubleVector xx = x.mul(x);
                DoubleVector yy = y.mul(y);
                VectorMask<Double> isInside = xx.add(yy).lt(4);
                if (!isInside.anyTrue()) break;
                time = time.add(1, isInside);
                y = x.mul(y).mul(2).add(cy);
                x = xx.sub(yy).add(cx);
            }
            time.intoArray(times, i);
        }
    }

    /** The order in which lanes are added is unspecified, so only a sum that is exact can be checked. */
    private static float[] wholeNumbers(float[] values) {
        for (int i = 0; i < values.length; i++) values[i] = (int) (values[i] * 4);
        return values;
    }

    static void addTo(Kernels kernels) {
        kernels.add("dotProduct", data -> {
            float[] a = wholeNumbers(data.floats()), b = wholeNumbers(data.floats());
            return calls -> { while (calls-- > 0) data.use(dotProduct(a, b)); };
        });
        kernels.add("distances", data -> {
            double[] x = data.doubles(), y = data.doubles(), distance = data.doubles();
            return calls -> { while (calls-- > 0) distances(x, y, distance); };
        });
        kernels.add("maskedSaxpy", data -> {
            float[] x = data.floats(), y = data.floats();
            return calls -> { while (calls-- > 0) maskedSaxpy(0.75f, x, y); };
        });
        kernels.add("leakyRelu", data -> {
            float[] in = data.floats(), out = data.floats();
            return calls -> { while (calls-- > 0) leakyRelu(in, out); };
        });
        kernels.add("escapeTimes", data -> {
            int count = (data.length + 7) / 8 * 8; // whole vectors, whichever the species
            double[] real = data.doubles(count), imaginary = data.doubles(count), times = data.doubles(count);
            data.elements *= STEPS;
            return calls -> { while (calls-- > 0) escapeTimes(real, imaginary, times); };
        });
    }
}
