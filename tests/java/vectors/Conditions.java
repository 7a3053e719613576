package vectors;

import static support.Elements.*;
import static support.Sweep.*;

/** Loops with branches in the body. An arm that is not taken must neither store nor throw. */
public class Conditions {
    static void choices() {
        map("byte comparisons", BYTES, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = (a[i] < b[i] ? 1 : 0) | (a[i] <= b[i] ? 2 : 0) | (a[i] == b[i] ? 4 : 0)
                        | (a[i] != k ? 8 : 0) | (a[i] >= k ? 16 : 0) | (a[i] > -k ? 32 : 0);
            }
        });
        map("short comparisons", SHORTS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = (a[i] < b[i] ? 1 : 0) | (a[i] <= b[i] ? 2 : 0) | (a[i] == b[i] ? 4 : 0)
                        | (a[i] != k ? 8 : 0) | (a[i] >= k ? 16 : 0) | (a[i] > -k ? 32 : 0);
            }
        });
        map("char comparisons", CHARS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = (a[i] < b[i] ? 1 : 0) | (a[i] <= b[i] ? 2 : 0) | (a[i] == b[i] ? 4 : 0)
                        | (a[i] != k ? 8 : 0) | (a[i] >= k ? 16 : 0) | (a[i] > -k ? 32 : 0);
            }
        });
        map("int comparisons", INTS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = (a[i] < b[i] ? 1 : 0) | (a[i] <= b[i] ? 2 : 0) | (a[i] == b[i] ? 4 : 0)
                        | (a[i] != k ? 8 : 0) | (a[i] >= k ? 16 : 0) | (a[i] > -k ? 32 : 0);
            }
        });
        map("long comparisons", LONGS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = (a[i] < b[i] ? 1 : 0) | (a[i] <= b[i] ? 2 : 0) | (a[i] == b[i] ? 4 : 0)
                        | (a[i] != k ? 8 : 0) | (a[i] >= k ? 16 : 0) | (a[i] > -k ? 32 : 0);
            }
        });
        map("float comparisons", FLOATS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = (a[i] < b[i] ? 1 : 0) | (a[i] <= b[i] ? 2 : 0) | (a[i] == b[i] ? 4 : 0)
                        | (a[i] != k ? 8 : 0) | (a[i] >= k ? 16 : 0) | (a[i] > -k ? 32 : 0);
            }
        });
        map("double comparisons", DOUBLES, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = (a[i] < b[i] ? 1 : 0) | (a[i] <= b[i] ? 2 : 0) | (a[i] == b[i] ? 4 : 0)
                        | (a[i] != k ? 8 : 0) | (a[i] >= k ? 16 : 0) | (a[i] > -k ? 32 : 0);
            }
        });
        map("byte against a constant out of its range", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] < 200 && b[i] != 0x80 + k ? a[i] : b[i];
        });
        map("unsigned byte threshold", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) ((a[i] & 0xFF) > k * 4 ? 255 : 0);
        });
        map("sum of bytes compared", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] + b[i] > 100 ? a[i] : b[i];
        });
        map("unsigned int comparison", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.compareUnsigned(a[i], b[i]) < 0 ? a[i] : k;
        });
        map("unsigned long comparison", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Long.compareUnsigned(a[i], b[i]) >= 0 ? a[i] : k;
        });
        map("upper case", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] >= 'a' && a[i] <= 'z' ? (char) (a[i] - 32) : a[i];
        });
        map("either condition", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] < 0 || b[i] > k ? a[i] : (short) ~b[i];
        });
        map("narrow condition, wide value", BYTES, DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] > b[i] ? c[i] * 2 : -c[i];
        });
        map("wide condition, narrow value", LONGS, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] > b[i] ? c[i] : (byte) k;
        });
        map("is NaN", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Float.isNaN(a[i]) ? 0 : Float.isInfinite(a[i]) ? 1 : a[i];
        });
        map("Double.compare", DOUBLES, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Double.compare(a[i], b[i]);
        });
        map("condition on the counter", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (i & 1) == 0 || i < k ? a[i] : b[i];
        });
        map("invariant condition", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = k > 12 ? a[i] + 1 : b[i] - 1;
        });
        map("chain of conditions", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                int value = a[i];
                if (value < -1000) value = -b[i];
                else if (value < 0) value *= 2;
                else if (value > b[i]) value -= b[i];
                c[i] = value;
            }
        });
        map("switch", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = switch (a[i] & 3) {
                    case 0 -> b[i];
                    case 1, 2 -> -b[i];
                    default -> k;
                };
            }
        });
    }

    static void stores() {
        map("byte stored on a condition", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) c[i] = a[i];
        });
        map("short stored on a condition", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) c[i] = a[i];
        });
        map("char stored on a condition", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) c[i] = a[i];
        });
        map("int stored on a condition", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) c[i] = a[i];
        });
        map("long stored on a condition", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) c[i] = a[i];
        });
        map("float stored on a condition", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) c[i] = a[i];
        });
        map("double stored on a condition", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) if (a[i] > b[i]) c[i] = a[i];
        });
        map("store in both arms", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] > 0) c[i] += b[i];
                else c[i] = k;
            }
        });
        map("store in a nested arm", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a[i] > 0) {
                    if (b[i] > a[i]) c[i] = b[i];
                } else if (b[i] < 0) {
                    c[i] = -c[i];
                }
            }
        });
        map("continue", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if ((a[i] & 1) == 0) continue;
                c[i] ^= b[i];
            }
        });
        map("store, then store again", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = a[i];
                if (c[i] < b[i]) c[i] = b[i] + c[i];
            }
        });
        map("store by a mask of booleans", BOOLEANS, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) if (a[i] && !b[i]) c[i] = k;
        });
        map("store on what was just stored", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) if (c[i - 1] > 0) c[i] = a[i];
        });
        loop("compaction", INTS, INTS, (a, b, c, lo, hi, k) -> {
            int size = 0;
            for (int i = lo; i < hi; i++) {
                if (a[i] > k) c[size++] = a[i];
            }
            return size;
        });
    }

    static void guardedFaults() {
        map("division guarded", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = b[i] != 0 ? a[i] / b[i] : k;
        });
        map("load guarded by the length", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = i + k < b.length && i + k >= 0 ? b[i + k] : a[i];
        });
        map("load guarded by null", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = b == null ? a[i] : a[i] + b[i];
        });
        map("rare load out of bounds", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] == k ? b[i + 150] : 0;
        });
        map("rare store out of bounds", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) if (a[i] == k) c[i + 150] = b[i];
        });
        map("throw after a store", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = b[i];
                if (a[i] == k) throw new IllegalStateException(Integer.toString(i));
            }
        });
        map("throw before a store", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (Double.isNaN(a[i])) throw new ArithmeticException(Integer.toString(i));
                c[i] = a[i] * b[i];
            }
        });
        loop("state in a handler", INTS, INTS, (a, b, c, lo, hi, k) -> {
            int sum = 0;
            int i = lo;
            try {
                for (; i < hi; i++) {
                    sum += a[i];
                    c[i] = a[i] + 1;
                    sum += b[i];
                }
            } catch (RuntimeException e) {
                return (long) sum << 32 | i;
            }
            return sum;
        });
        map("handler in the body", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                try {
                    c[i] = a[i] / b[i];
                } catch (ArithmeticException e) {
                    c[i] = -1;
                }
            }
        });
    }

    public static void main(String[] args) {
        choices();
        stores();
        guardedFaults();
    }
}
