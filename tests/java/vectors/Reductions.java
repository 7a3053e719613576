package vectors;

import static support.Elements.*;
import static support.Sweep.*;

import java.util.Arrays;
import support.Check;

/** Loops that fold arrays into a number. Integers may be added in any order, and floating point in only one. */
public class Reductions {
    static int total;

    static int count(byte[] values, int from) {
        int count = 0;
        for (int i = from; i < values.length; i++) count += values[i] < 0 ? 1 : 0;
        return count;
    }

    static long sum(byte[] values, int from) {
        long sum = 0;
        for (int i = from; i < values.length; i++) sum += values[i] & 0xFF;
        return sum;
    }

    static long squares(short[] values, int from) {
        long sum = 0;
        for (int i = from; i < values.length; i++) sum += values[i] * values[i];
        return sum;
    }

    static void sums() {
        fold("byte sum", BYTES, (a, b, lo, hi, k) -> {
            int sum = k;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("short sum", SHORTS, (a, b, lo, hi, k) -> {
            int sum = k;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("char sum", CHARS, (a, b, lo, hi, k) -> {
            int sum = k;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("int sum", INTS, (a, b, lo, hi, k) -> {
            int sum = k;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("byte sum in a long", BYTES, (a, b, lo, hi, k) -> {
            long sum = k;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("char sum in a long", CHARS, (a, b, lo, hi, k) -> {
            long sum = k;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("int sum in a long", INTS, (a, b, lo, hi, k) -> {
            long sum = k;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("long sum in a long", LONGS, (a, b, lo, hi, k) -> {
            long sum = k;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("byte dot product", BYTES, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i] * b[i];
            return sum;
        });
        fold("short dot product", SHORTS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i] * b[i];
            return sum;
        });
        fold("char dot product", CHARS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i] * b[i];
            return sum;
        });
        fold("int dot product", INTS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i] * b[i];
            return sum;
        });
        fold("long dot product", LONGS, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i] * b[i];
            return sum;
        });
        fold("unsigned byte sum", BYTES, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i] & 0xFF;
            return sum;
        });
        fold("unsigned by signed bytes", BYTES, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += (a[i] & 0xFF) * b[i];
            return sum;
        });
        fold("short products in a long", SHORTS, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i] * b[i];
            return sum;
        });
        fold("wide products", INTS, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i++) sum += (long) a[i] * b[i];
            return sum;
        });
        fold("unsigned distances", BYTES, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += Math.abs((a[i] & 0xFF) - (b[i] & 0xFF));
            return sum;
        });
        fold("signed distances", BYTES, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += Math.abs(a[i] - b[i]);
            return sum;
        });
        fold("sum in a byte", BYTES, (a, b, lo, hi, k) -> {
            byte sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("sum in a char", INTS, (a, b, lo, hi, k) -> {
            char sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("subtracted", INTS, (a, b, lo, hi, k) -> {
            int sum = k;
            for (int i = lo; i < hi; i++) sum -= a[i];
            return sum;
        });
        fold("subtracted from", INTS, (a, b, lo, hi, k) -> {
            int sum = k;
            for (int i = lo; i < hi; i++) sum = a[i] - sum;
            return sum;
        });
        fold("in two terms", INTS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum = a[i] + sum - b[i] + i;
            return sum;
        });
        fold("bit counts", LONGS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += Long.bitCount(a[i] & b[i]);
            return sum;
        });
        fold("truncated terms", FLOATS, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i++) sum += (long) a[i];
            return sum;
        });
        fold("int that passes through float", FLOATS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i];
            return sum;
        });
        fold("sum modulo", INTS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum = (sum + (a[i] & 0xFFFF)) % 65521;
            return sum;
        });
        fold("conditional sum", INTS, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) sum += a[i];
            return sum;
        });
        fold("added or subtracted", SHORTS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) {
                if (a[i] > 0) sum += b[i];
                else sum -= b[i];
            }
            return sum;
        });
        fold("sum that is reset", INTS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum = a[i] == k ? 0 : sum + b[i];
            return sum;
        });
        fold("sum in a field", INTS, (a, b, lo, hi, k) -> {
            total = 0;
            for (int i = lo; i < hi; i++) total += a[i];
            return total;
        });
        map("sum in an element", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[k + 4] += a[i];
        });
        map("running sums", INTS, (a, b, c, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) {
                sum += a[i];
                c[i] = sum;
            }
        });
    }

    static void otherOperators() {
        fold("int product", INTS, (a, b, lo, hi, k) -> {
            int product = 1;
            for (int i = lo; i < hi; i++) product *= a[i] | 1;
            return product;
        });
        fold("long product", LONGS, (a, b, lo, hi, k) -> {
            long product = 1;
            for (int i = lo; i < hi; i++) product *= a[i] | 1;
            return product;
        });
        fold("xor of bytes", BYTES, (a, b, lo, hi, k) -> {
            int parity = k;
            for (int i = lo; i < hi; i++) parity ^= a[i];
            return parity;
        });
        fold("xor of longs", LONGS, (a, b, lo, hi, k) -> {
            long parity = k;
            for (int i = lo; i < hi; i++) parity ^= a[i];
            return parity;
        });
        fold("or", INTS, (a, b, lo, hi, k) -> {
            int any = 0;
            for (int i = lo; i < hi; i++) any |= a[i] ^ b[i];
            return any;
        });
        fold("and", SHORTS, (a, b, lo, hi, k) -> {
            int all = -1;
            for (int i = lo; i < hi; i++) all &= ~(a[i] ^ b[i]);
            return all;
        });
        fold("any", INTS, (a, b, lo, hi, k) -> {
            boolean any = false;
            for (int i = lo; i < hi; i++) any |= a[i] == k;
            return any ? 1 : 0;
        });
        fold("xor, then add", INTS, (a, b, lo, hi, k) -> {
            int mixed = 0;
            for (int i = lo; i < hi; i++) mixed = (mixed ^ a[i]) + b[i];
            return mixed;
        });
        fold("bits gathered", BOOLEANS, (a, b, lo, hi, k) -> {
            long mask = 0;
            for (int i = lo; i < hi; i++) if (a[i]) mask ^= 1L << i;
            return mask;
        });
    }

    static void counts() {
        fold("byte count", BYTES, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) count++;
            return count;
        });
        fold("short count", SHORTS, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) count++;
            return count;
        });
        fold("char count", CHARS, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) count++;
            return count;
        });
        fold("int count", INTS, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) count++;
            return count;
        });
        fold("long count", LONGS, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) count++;
            return count;
        });
        fold("float count", FLOATS, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) count++;
            return count;
        });
        fold("double count", DOUBLES, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) count++;
            return count;
        });
        fold("count in a long", BYTES, (a, b, lo, hi, k) -> {
            long count = 0;
            for (int i = lo; i < hi; i++) count += a[i] == k ? 1 : 0;
            return count;
        });
        fold("count of booleans", BOOLEANS, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a[i]) count++;
            return count;
        });
        fold("count of sign changes", FLOATS, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a[i] < 0 != a[i - 1] < 0) count++;
            return count;
        });
    }

    static void extremes() {
        fold("byte max", BYTES, (a, b, lo, hi, k) -> {
            int max = -k;
            for (int i = lo; i < hi; i++) max = Math.max(max, a[i]);
            return max;
        });
        fold("short max", SHORTS, (a, b, lo, hi, k) -> {
            int max = -k;
            for (int i = lo; i < hi; i++) max = Math.max(max, a[i]);
            return max;
        });
        fold("char max", CHARS, (a, b, lo, hi, k) -> {
            int max = -k;
            for (int i = lo; i < hi; i++) max = Math.max(max, a[i]);
            return max;
        });
        fold("int max", INTS, (a, b, lo, hi, k) -> {
            int max = -k;
            for (int i = lo; i < hi; i++) max = Math.max(max, a[i]);
            return max;
        });
        fold("long max", LONGS, (a, b, lo, hi, k) -> {
            long max = -k;
            for (int i = lo; i < hi; i++) max = Math.max(max, a[i]);
            return max;
        });
        fold("float max", FLOATS, (a, b, lo, hi, k) -> {
            float max = -k;
            for (int i = lo; i < hi; i++) max = Math.max(max, a[i]);
            return bits(max);
        });
        fold("double max", DOUBLES, (a, b, lo, hi, k) -> {
            double max = -k;
            for (int i = lo; i < hi; i++) max = Math.max(max, a[i]);
            return bits(max);
        });
        fold("byte min by a condition", BYTES, (a, b, lo, hi, k) -> {
            byte min = a[lo];
            for (int i = lo; i < hi; i++) if (a[i] < min) min = a[i];
            return min;
        });
        fold("short min by a condition", SHORTS, (a, b, lo, hi, k) -> {
            short min = a[lo];
            for (int i = lo; i < hi; i++) if (a[i] < min) min = a[i];
            return min;
        });
        fold("char min by a condition", CHARS, (a, b, lo, hi, k) -> {
            char min = a[lo];
            for (int i = lo; i < hi; i++) if (a[i] < min) min = a[i];
            return min;
        });
        fold("int min by a condition", INTS, (a, b, lo, hi, k) -> {
            int min = a[lo];
            for (int i = lo; i < hi; i++) if (a[i] < min) min = a[i];
            return min;
        });
        fold("long min by a condition", LONGS, (a, b, lo, hi, k) -> {
            long min = a[lo];
            for (int i = lo; i < hi; i++) if (a[i] < min) min = a[i];
            return min;
        });
        fold("float min by a condition", FLOATS, (a, b, lo, hi, k) -> {
            float min = a[lo];
            for (int i = lo; i < hi; i++) if (a[i] < min) min = a[i];
            return bits(min);
        });
        fold("double min by a condition", DOUBLES, (a, b, lo, hi, k) -> {
            double min = a[lo];
            for (int i = lo; i < hi; i++) if (a[i] < min) min = a[i];
            return bits(min);
        });
        fold("float min", FLOATS, (a, b, lo, hi, k) -> {
            float min = 0;
            for (int i = lo; i < hi; i++) min = Math.min(a[i], min);
            return bits(min);
        });
        fold("double max by a loose condition", DOUBLES, (a, b, lo, hi, k) -> {
            double max = -0.0;
            for (int i = lo; i < hi; i++) max = max >= a[i] ? max : a[i];
            return bits(max);
        });
        fold("peak", DOUBLES, (a, b, lo, hi, k) -> {
            double peak = 0;
            for (int i = lo; i < hi; i++) peak = Math.max(peak, Math.abs(a[i]));
            return bits(peak);
        });
        fold("conditional max", INTS, (a, b, lo, hi, k) -> {
            int max = Integer.MIN_VALUE;
            for (int i = lo; i < hi; i++) if (b[i] > 0 && a[i] > max) max = a[i];
            return max;
        });
        fold("first place of the max", BYTES, (a, b, lo, hi, k) -> {
            int best = lo;
            for (int i = lo; i < hi; i++) if (a[i] > a[best]) best = i;
            return best;
        });
        fold("last match", INTS, (a, b, lo, hi, k) -> {
            int last = -1;
            for (int i = lo; i < hi; i++) if (a[i] == k) last = i;
            return last;
        });
        fold("min and its last place", FLOATS, (a, b, lo, hi, k) -> {
            float min = Float.POSITIVE_INFINITY;
            int place = -1;
            for (int i = lo; i < hi; i++) {
                if (a[i] <= min) {
                    min = a[i];
                    place = i;
                }
            }
            return bits(min) + place;
        });
        fold("several at once", SHORTS, (a, b, lo, hi, k) -> {
            int min = Integer.MAX_VALUE;
            int max = Integer.MIN_VALUE;
            long squares = 0;
            for (int i = lo; i < hi; i++) {
                min = Math.min(min, a[i]);
                max = Math.max(max, a[i]);
                squares += a[i] * a[i];
            }
            return squares * 31 + min * 65_537L + max;
        });
    }

    static void hashes() {
        fold("byte hash", BYTES, (a, b, lo, hi, k) -> {
            int hash = k;
            for (int i = lo; i < hi; i++) hash = 31 * hash + a[i];
            return hash;
        });
        fold("short hash", SHORTS, (a, b, lo, hi, k) -> {
            int hash = k;
            for (int i = lo; i < hi; i++) hash = 31 * hash + a[i];
            return hash;
        });
        fold("char hash", CHARS, (a, b, lo, hi, k) -> {
            int hash = k;
            for (int i = lo; i < hi; i++) hash = 31 * hash + a[i];
            return hash;
        });
        fold("int hash", INTS, (a, b, lo, hi, k) -> {
            int hash = k;
            for (int i = lo; i < hi; i++) hash = 31 * hash + a[i];
            return hash;
        });
        fold("long hash", LONGS, (a, b, lo, hi, k) -> {
            long hash = 1;
            for (int i = lo; i < hi; i++) hash = hash * 0x100000001B3L + a[i];
            return hash;
        });
        fold("long hash of bytes", BYTES, (a, b, lo, hi, k) -> {
            long hash = 5381;
            for (int i = lo; i < hi; i++) hash = (hash << 5) + hash + (a[i] & 0xFF);
            return hash;
        });
        fold("hash by an invariant", INTS, (a, b, lo, hi, k) -> {
            int hash = 1;
            for (int i = lo; i < hi; i++) hash = hash * k + a[i];
            return hash;
        });
        fold("hash by shifts", BYTES, (a, b, lo, hi, k) -> {
            int hash = 0;
            for (int i = lo; i < hi; i++) hash = a[i] + (hash << 6) + (hash << 16) - hash;
            return hash;
        });
        fold("hash that adds first", INTS, (a, b, lo, hi, k) -> {
            int hash = 0;
            for (int i = lo; i < hi; i++) hash = (hash + a[i]) * -7;
            return hash;
        });
        fold("hash of two terms", SHORTS, (a, b, lo, hi, k) -> {
            int hash = 17;
            for (int i = lo; i < hi; i++) hash = 37 * (37 * hash + a[i]) + b[i];
            return hash;
        });
        fold("conditional hash", BYTES, (a, b, lo, hi, k) -> {
            int hash = 0;
            for (int i = lo; i < hi; i++) if (a[i] > 0) hash = 31 * hash + a[i];
            return hash;
        });
        fold("FNV, which is no polynomial", BYTES, (a, b, lo, hi, k) -> {
            int hash = 0x811C9DC5;
            for (int i = lo; i < hi; i++) hash = (hash ^ a[i]) * 0x01000193;
            return hash;
        });
        fold("hash downwards", CHARS, (a, b, lo, hi, k) -> {
            int hash = 0;
            for (int i = hi - 1; i >= lo; i--) hash = 31 * hash + a[i];
            return hash;
        });
        fold("sum of sums", BYTES, (a, b, lo, hi, k) -> {
            int low = 1;
            int high = 0;
            for (int i = lo; i < hi; i++) {
                low += a[i] & 0xFF;
                high += low;
            }
            return (long) high << 32 | low;
        });
    }

    static void ordered() {
        fold("float sum", FLOATS, (a, b, lo, hi, k) -> {
            float sum = -0f;
            for (int i = lo; i < hi; i++) sum += a[i];
            return bits(sum);
        });
        fold("float dot product", FLOATS, (a, b, lo, hi, k) -> {
            float sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i] * b[i];
            return bits(sum);
        });
        fold("float conditional sum", FLOATS, (a, b, lo, hi, k) -> {
            float sum = -0f;
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) sum += a[i];
            return bits(sum);
        });
        fold("float two terms", FLOATS, (a, b, lo, hi, k) -> {
            float sum = 0;
            for (int i = lo; i < hi; i++) sum = sum + a[i] - b[i];
            return bits(sum);
        });
        fold("float product", FLOATS, (a, b, lo, hi, k) -> {
            float product = 1;
            for (int i = lo; i < hi; i++) product *= 1 + a[i] / 1e8f;
            return bits(product);
        });
        fold("double sum", DOUBLES, (a, b, lo, hi, k) -> {
            double sum = -0f;
            for (int i = lo; i < hi; i++) sum += a[i];
            return bits(sum);
        });
        fold("double dot product", DOUBLES, (a, b, lo, hi, k) -> {
            double sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i] * b[i];
            return bits(sum);
        });
        fold("double conditional sum", DOUBLES, (a, b, lo, hi, k) -> {
            double sum = -0f;
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) sum += a[i];
            return bits(sum);
        });
        fold("double two terms", DOUBLES, (a, b, lo, hi, k) -> {
            double sum = 0;
            for (int i = lo; i < hi; i++) sum = sum + a[i] - b[i];
            return bits(sum);
        });
        fold("double product", DOUBLES, (a, b, lo, hi, k) -> {
            double product = 1;
            for (int i = lo; i < hi; i++) product *= 1 + a[i] / 1e8f;
            return bits(product);
        });
        fold("floats in a double", FLOATS, (a, b, lo, hi, k) -> {
            double sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i] * b[i];
            return bits(sum);
        });
        fold("ints in a float", INTS, (a, b, lo, hi, k) -> {
            float sum = 0;
            for (int i = lo; i < hi; i++) sum += a[i];
            return bits(sum);
        });
        fold("roots", DOUBLES, (a, b, lo, hi, k) -> {
            double sum = 0;
            for (int i = lo; i < hi; i++) sum += Math.sqrt(Math.abs(a[i])) / (i + 1);
            return bits(sum);
        });
        fold("Horner", DOUBLES, (a, b, lo, hi, k) -> {
            double sum = 0;
            for (int i = lo; i < hi; i++) sum = sum * 0.9 + a[i];
            return bits(sum);
        });
        fold("sum downwards", FLOATS, (a, b, lo, hi, k) -> {
            float sum = 0;
            for (int i = hi - 1; i >= lo; i--) sum += a[i] * b[i];
            return bits(sum);
        });
    }

    static void longRuns() {
        byte[] bytes = new byte[150_000];
        short[] shorts = new short[bytes.length];
        Arrays.fill(bytes, (byte) -1);
        Arrays.fill(shorts, Short.MIN_VALUE);
        Check.range("count that overflows a narrow lane", 4, n -> count(bytes, n));
        Check.range("sum that overflows a narrow lane", 4, n -> sum(bytes, n));
        Check.range("pairs of products that overflow an int", 4, n -> squares(shorts, n));
    }

    public static void main(String[] args) {
        sums();
        otherOperators();
        counts();
        extremes();
        hashes();
        ordered();
        longRuns();
    }
}
