package vectors;

import static support.Elements.*;
import static support.Sweep.*;

/** Loops whose indices are not simply the counter, and whose iterations may depend on each other. */
public class Indices {
    static void offsets() {
        map("byte read ahead", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (a[i + k] + b[i]);
        });
        map("short read ahead", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[i + k] + b[i]);
        });
        map("int read ahead", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i + k] + b[i];
        });
        map("double read ahead", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i + k] + b[i];
        });
        map("byte written ahead", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + k] = (byte) (a[i] + b[i]);
        });
        map("short written ahead", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + k] = (short) (a[i] + b[i]);
        });
        map("int written ahead", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + k] = a[i] + b[i];
        });
        map("double written ahead", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + k] = a[i] + b[i];
        });
        map("carried over 1", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + 1] = c[i] + a[i];
        });
        map("carried over 3", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + 3] = c[i] + a[i];
        });
        map("carried over 8", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + 8] = c[i] + a[i];
        });
        map("carried over 15", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + 15] = c[i] + a[i];
        });
        map("carried over 16", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + 16] = c[i] + a[i];
        });
        map("carried over 17", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + 17] = c[i] + a[i];
        });
        map("carried over 64", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + 64] = c[i] + a[i];
        });
        map("bytes carried over 40", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i + 40] ^= c[i];
        });
        map("stencil", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i - 1] + 2 * a[i] + a[i + 1];
        });
        map("wide stencil", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (a[i - 4] + a[i - 1] + a[i + 4] >> 2);
        });
        map("two stores", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = a[i];
                c[i + k] += b[i];
            }
        });
        map("later store behind", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i + 1] = a[i];
                c[i] = b[i];
            }
        });
        map("later store ahead", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = a[i];
                c[i + 1] = b[i];
            }
        });
        map("load after a store ahead", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i + 2] = a[i];
                c[i] += c[i + 1];
            }
        });
        map("invariant element that is written", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] + a[k + 4];
        });
        map("counted from zero", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = 0; i < hi - lo; i++) c[lo + i] = a[k + i];
        });
        map("two cursors", BYTES, (a, b, c, lo, hi, k) -> {
            int from = lo;
            int to = lo + k;
            while (from < hi) c[to++] = a[from++];
        });
        map("previous element in a local", INTS, (a, b, c, lo, hi, k) -> {
            int previous = 0;
            for (int i = lo; i < hi; i++) {
                int current = a[i];
                c[i] = current - previous;
                previous = current;
            }
        });
        map("through a table", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = b[a[i] & 0xFF];
        });
        map("histogram", BYTES, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[a[i] & 0xFF]++;
        });
        map("wrapped index", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[(i + k) & 127];
        });
    }

    static void bounds() {
        map("inclusive", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i <= hi; i++) c[i] += a[i];
        });
        map("not equal", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i != hi; i++) c[i] += a[i];
        });
        map("at least once", FLOATS, (a, b, c, lo, hi, k) -> {
            int i = lo;
            do {
                c[i] += a[i];
            } while (++i < hi);
        });
        map("whole array", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = 0; i < a.length; i++) c[i] += a[i];
        });
        map("constant count", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = 0; i < 16; i++) c[lo + i] += a[k + i];
        });
        map("counter near the top", INTS, (a, b, c, lo, hi, k) -> {
            int base = Integer.MAX_VALUE - hi;
            for (int i = base + lo; i < Integer.MAX_VALUE; i++) c[i - base] = a[i - base] + i;
        });
        map("counter near the bottom", INTS, (a, b, c, lo, hi, k) -> {
            int base = Integer.MIN_VALUE - lo;
            for (int i = base + hi; i > Integer.MIN_VALUE; i--) c[i - base] = a[i - base] + i;
        });
    }

    static void downwards() {
        map("byte down, read ahead", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = hi - 1; i >= lo; i--) c[i] = (byte) (a[i + k] + b[i]);
        });
        map("long down, read ahead", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = hi - 1; i >= lo; i--) c[i] = a[i + k] + b[i];
        });
        map("short down, written ahead", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = hi - 1; i >= lo; i--) c[i + k] = (short) (a[i] + b[i]);
        });
        map("float down, written ahead", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = hi - 1; i >= lo; i--) c[i + k] = a[i] + b[i];
        });
        map("byte reversed", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[hi + lo - 1 - i];
        });
        map("short reversed", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[hi + lo - 1 - i];
        });
        map("int reversed", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[hi + lo - 1 - i];
        });
        map("double reversed", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[hi + lo - 1 - i];
        });
        map("stored reversed and widened", BYTES, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[hi + lo - 1 - i] = a[i] - b[i];
        });
        map("insertion", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = hi; i > lo; i--) c[i] = c[i - 1];
        });
        map("decrement in the test", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = hi; i-- > lo; ) c[i] += a[i];
        });
        map("knapsack", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = hi - 1; i >= lo; i--) c[i + k] = Math.max(c[i + k], c[i] + 3);
        });
        map("byte reversed in place", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo, j = hi - 1; i < j; i++, j--) {
                byte first = c[i];
                c[i] = c[j];
                c[j] = first;
            }
        });
        map("int reversed in place", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo, j = hi - 1; i < j; i++, j--) {
                int first = c[i];
                c[i] = c[j];
                c[j] = first;
            }
        });
    }

    static void strides() {
        map("byte pairs read", BYTES.times(2), BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (a[2 * i] - a[2 * i + 1]);
        });
        map("short pairs read", SHORTS.times(2), SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[2 * i] - a[2 * i + 1]);
        });
        map("int pairs read", INTS.times(2), INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[2 * i] - a[2 * i + 1];
        });
        map("double pairs read", DOUBLES.times(2), DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[2 * i] - a[2 * i + 1];
        });
        map("byte pairs written", BYTES, BYTES.times(2), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[2 * i] = a[i];
                c[2 * i + 1] = b[i];
            }
        });
        map("short pairs written", SHORTS, SHORTS.times(2), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[2 * i] = a[i];
                c[2 * i + 1] = b[i];
            }
        });
        map("int pairs written", INTS, INTS.times(2), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[2 * i] = a[i];
                c[2 * i + 1] = b[i];
            }
        });
        map("double pairs written", DOUBLES, DOUBLES.times(2), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[2 * i] = a[i];
                c[2 * i + 1] = b[i];
            }
        });
        map("triples read", BYTES.times(3), INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = (a[3 * i] & 0xFF) << 16 | (a[3 * i + 1] & 0xFF) << 8 | a[3 * i + 2] & 0xFF;
            }
        });
        map("triples written", INTS, BYTES.times(3), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[3 * i] = (byte) (a[i] >> 16);
                c[3 * i + 1] = (byte) (a[i] >> 8);
                c[3 * i + 2] = (byte) a[i];
            }
        });
        map("one of four read", FLOATS.times(4), FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[4 * i + 3];
        });
        map("first of three read", SHORTS.times(3), SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[3 * i];
        });
        map("one of four written", BYTES, BYTES.times(4), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[(i << 2) + 3] = a[i];
        });
        map("every other", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i += 2) c[i] = a[i] + a[i + 1];
        });
        map("every third, down", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = hi - 1; i >= lo; i -= 3) c[i] += a[i];
        });
        map("variable stride", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i += (k & 3) + 1) c[i] += a[i];
        });
        map("halved in place", INTS.times(2), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[2 * i];
        });
        map("doubled in place", INTS.times(2), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[2 * i] = a[i];
        });
        map("half the counter", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i >> 1];
        });
        map("complex product", DOUBLES.times(2), (a, b, c, lo, hi, k) -> {
            for (int i = 2 * lo; i < 2 * hi; i += 2) {
                double real = a[i] * b[i] - a[i + 1] * b[i + 1];
                c[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
                c[i] = real;
            }
        });
        fold("sum of every other", SHORTS.times(2), (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += a[2 * i + 1];
            return sum;
        });
    }

    static void unrolled() {
        map("by four", DOUBLES, (a, b, c, lo, hi, k) -> {
            int i = lo;
            for (; i + 3 < hi; i += 4) {
                c[i] += k * a[i];
                c[i + 1] += k * a[i + 1];
                c[i + 2] += k * a[i + 2];
                c[i + 3] += k * a[i + 3];
            }
            for (; i < hi; i++) c[i] += k * a[i];
        });
        map("by two, in the other order", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi - 1; i += 2) {
                c[i + k + 1] = a[i + 1] * 3;
                c[i + k] = a[i] * 3;
            }
        });
        map("by three, past the end", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i += 3) {
                c[i] ^= a[i];
                c[i + 1] ^= a[i + 1];
                c[i + 2] ^= a[i + 2];
            }
        });
        map("with constants that differ", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i += 4) {
                c[i] = (byte) (a[i] + 1);
                c[i + 1] = (byte) (a[i + 1] + 2);
                c[i + 2] = (byte) (a[i + 2] + k);
                c[i + 3] = a[i + 3];
            }
        });
        map("with operators that differ", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i += 2) {
                c[i] = a[i] + b[i];
                c[i + 1] = a[i + 1] - b[i + 1];
            }
        });
        map("with increments between", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; ) {
                c[i] = a[i++] + k;
                c[i] = a[i++] + k;
            }
        });
        fold("into one sum", INTS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i += 4) sum += a[i] + a[i + 1] + a[i + 2] + a[i + 3];
            return sum;
        });
        fold("into four sums", FLOATS, (a, b, lo, hi, k) -> {
            float s0 = 0, s1 = 0, s2 = 0, s3 = 0;
            for (int i = lo; i < hi; i += 4) {
                s0 += a[i] * b[i];
                s1 += a[i + 1] * b[i + 1];
                s2 += a[i + 2] * b[i + 2];
                s3 += a[i + 3] * b[i + 3];
            }
            return bits(s0) + 3 * bits(s1) + 5 * bits(s2) + 7 * bits(s3);
        });
        fold("hash by two", BYTES, (a, b, lo, hi, k) -> {
            int hash = 0;
            for (int i = lo; i < hi; i += 2) hash = 961 * hash + 31 * a[i] + a[i + 1];
            return hash;
        });
    }

    public static void main(String[] args) {
        offsets();
        bounds();
        downwards();
        strides();
        unrolled();
    }
}
