package vectors;

import static support.Elements.*;
import static support.Sweep.*;

import support.Check;

/** Loops that leave early. Nothing after the exit may be stored, counted or thrown. */
public class Searches {
    static void finding() {
        fold("byte equal", BYTES, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == k) return i;
            }
            return -1;
        });
        fold("short equal", SHORTS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == k) return i;
            }
            return -1;
        });
        fold("char equal", CHARS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == k) return i;
            }
            return -1;
        });
        fold("int equal", INTS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == k) return i;
            }
            return -1;
        });
        fold("long equal", LONGS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == k) return i;
            }
            return -1;
        });
        fold("byte mismatch", BYTES, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] != b[i]) return i;
            }
            return -1;
        });
        fold("short mismatch", SHORTS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] != b[i]) return i;
            }
            return -1;
        });
        fold("char mismatch", CHARS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] != b[i]) return i;
            }
            return -1;
        });
        fold("int mismatch", INTS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] != b[i]) return i;
            }
            return -1;
        });
        fold("long mismatch", LONGS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] != b[i]) return i;
            }
            return -1;
        });
        fold("float mismatch", FLOATS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] != b[i]) return i;
            }
            return -1;
        });
        fold("double mismatch", DOUBLES, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] != b[i]) return i;
            }
            return -1;
        });
        fold("float not below", FLOATS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (!(a[i] < 1e6f)) return i;
            }
            return -1;
        });
        fold("double zero", DOUBLES, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == 0) return i;
            }
            return -1;
        });
        fold("boolean difference", BOOLEANS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] != b[i]) return i;
            }
            return -1;
        });
        fold("key out of the range of bytes", BYTES, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == k * 5) return i;
            }
            return -1;
        });
        fold("unsigned byte", BYTES, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if ((a[i] & 0xFF) == k + 150) return i;
            }
            return -1;
        });
        fold("one of three", CHARS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == ',' || a[i] == '\n' || a[i] == k) return i;
            }
            return -1;
        });
        fold("in a range", INTS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] >= k && a[i] < k + 2) return i;
            }
            return -1;
        });
        fold("pair", BYTES, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] > 100 && a[i + 1] > 100) return i;
            }
            return -1;
        });
        fold("out of order", LONGS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] >> 57 > 60 + (a[i - 1] >> 60)) return i;
            }
            return -1;
        });
        fold("at a distance", SHORTS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == b[i + k]) return i;
            }
            return -1;
        });
        fold("last byte", BYTES, (a, b, lo, hi, k) -> {
            for (int i = hi - 1; i >= lo; i--) {
                if (a[i] == k) return i;
            }
            return -1;
        });
        fold("last int", INTS, (a, b, lo, hi, k) -> {
            for (int i = hi - 1; i >= lo; i--) {
                if (a[i] == k) return i;
            }
            return -1;
        });
        fold("last mismatch", DOUBLES, (a, b, lo, hi, k) -> {
            for (int i = hi - 1; i >= lo; i--) {
                if (a[i] != b[i]) return i;
            }
            return -1;
        });
        fold("every other", INTS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i += 2) {
                if (a[i] == k) return i;
            }
            return -1;
        });
        fold("difference at the mismatch", BYTES, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] != b[i]) return (a[i] & 0xFF) - (b[i] & 0xFF);
            }
            return -1;
        });
        fold("mirrored", SHORTS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == b[hi + lo - 1 - i]) return i;
            }
            return -1;
        });
        fold("while equal", CHARS, (a, b, lo, hi, k) -> {
            int i = lo;
            while (i < hi && a[i] == b[i]) i++;
            return i;
        });
        fold("to a sentinel, with no bound", BYTES, (a, b, lo, hi, k) -> {
            int i = lo;
            while (a[i] != k) i++;
            return i;
        });
        fold("down to a sentinel, with no bound", INTS, (a, b, lo, hi, k) -> {
            int i = hi;
            while (a[i] != k) i--;
            return i;
        });
        fold("flag and break", LONGS, (a, b, lo, hi, k) -> {
            boolean isFound = false;
            for (long value : a) {
                if (value == k) {
                    isFound = true;
                    break;
                }
            }
            return isFound ? 1 : 0;
        });
        fold("two exits", INTS, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == k) return i;
                if (b[i] == k) return -i;
            }
            return 0;
        });
    }

    static void withEffects() {
        fold("sum before the exit", INTS, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i++) {
                sum += b[i];
                if (a[i] == k) break;
            }
            return sum;
        });
        fold("sum after the exit", SHORTS, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) {
                if (a[i] == k) break;
                sum += b[i];
            }
            return sum;
        });
        fold("exit on the sum", BYTES, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) {
                sum += a[i] & 0xFF;
                if (sum > k * 300) return i;
            }
            return sum;
        });
        map("store before the exit", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = a[i];
                if (a[i] == k) break;
            }
        });
        map("store after the exit", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] == k) break;
                c[i] = a[i] + b[i];
            }
        });
        loop("narrow while Latin-1", CHARS, BYTES, (a, b, c, lo, hi, k) -> {
            int i = lo;
            for (; i < hi && a[i] >> 8 != k; i++) c[i] = (byte) a[i];
            return i;
        });
        map("exit on what was stored", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i + 1] = a[i];
                if (c[i] == k) break;
            }
        });
    }

    /** The test at the bottom is all that keeps the next index inside the array. */
    static int downInLongSteps(int[] values, int start, int lowest) {
        int i = start;
        do {
            if (values[i] > 1000) return i;
            i -= 128;
        } while (i >= lowest);
        return i;
    }

    static int downInAnySteps(int[] values, int start, int lowest, int step) {
        int i = start;
        do {
            if (values[i] > 1000) return i;
            i -= step;
        } while (i >= lowest);
        return i;
    }

    static void testedAtTheBottom() {
        int[] values = new int[128 * 80];
        Check.range("long steps", Check.ROUNDS, i -> downInLongSteps(values, values.length - 1 - i, 0));
        Check.range("any steps", Check.ROUNDS, i -> downInAnySteps(values, values.length - 1 - i, 0, 100 + i % 7));
    }

    public static void main(String[] args) {
        testedAtTheBottom();
        finding();
        withEffects();
    }
}
