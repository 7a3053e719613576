package vectors;

import static support.Elements.*;
import static support.Sweep.*;

/** Arithmetic on ints and longs, element by element. */
public class IntegerMaps {
    static void ints() {
        map("int add, subtract", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] + b[i] - k;
        });
        map("int multiply", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] * b[i];
        });
        map("int logic", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] & b[i] ^ ~c[i] | 5;
        });
        map("int shifts by constants", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (a[i] << 3) + (b[i] >> 2) ^ c[i] >>> 5;
        });
        map("int shifts by an invariant", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (a[i] << k) + (b[i] >> k) ^ c[i] >>> k;
        });
        map("int shifts by elements", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (a[i] << b[i]) + (c[i] >> b[i]) ^ a[i] >>> b[i];
        });
        map("int min, max", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.min(a[i], b[i]) - Math.max(a[i], k);
        });
        map("int abs, negate", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.abs(a[i]) ^ -b[i];
        });
        map("int divide by constants", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / 7 + b[i] % 10 + c[i] / -4;
        });
        map("int fill", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = k;
        });
        map("int copy", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("int multiply by constants", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] * 31 + b[i] * -8 + c[i] * 0x9E3779B9;
        });
        map("int divide by large constants", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = a[i] / 1_000_000_007 + b[i] / Integer.MIN_VALUE + c[i] % Integer.MAX_VALUE;
            }
        });
        map("int divide by powers of two", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / 2 + b[i] % 16 + c[i] / 1024;
        });
        map("int divide by units", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / -1 + b[i] % -1 + c[i] / 3;
        });
        map("int divide by an invariant", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / (k - 1);
        });
        map("int divide by elements", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / b[i] + c[i] % b[i];
        });
        map("int floorMod, floorDiv", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.floorMod(a[i], 12) + Math.floorDiv(b[i], 5);
        });
        map("int bit count", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.bitCount(a[i]);
        });
        map("int leading zeros", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.numberOfLeadingZeros(a[i]);
        });
        map("int trailing zeros", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.numberOfTrailingZeros(a[i]);
        });
        map("int reverse bytes", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.reverseBytes(a[i]);
        });
        map("int reverse bits", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.reverse(a[i]);
        });
        map("int signum", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.signum(a[i]) + Integer.compare(b[i], c[i]) * 4;
        });
        map("int rotate by constants", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.rotateLeft(a[i], 13) ^ Integer.rotateRight(b[i], 7);
        });
        map("int rotate by an invariant", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.rotateLeft(a[i], k) ^ (b[i] >>> k | b[i] << -k);
        });
        map("int rotate by elements", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.rotateRight(a[i], b[i]);
        });
        map("int exact add", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.addExact(a[i] >> 1, b[i]);
        });
        map("int more constants than registers", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                int p = a[i] * 3;
                int q = b[i] * 5;
                int r = p ^ q >> 1;
                int s = q + (p >>> 7);
                int t = r * 11 + 0x1234;
                int u = s * 13 - 0x4321;
                int v = (t & 0x0F0F0F0F) + 17;
                int w = (u | 0x00FF00FF) - 19;
                c[i] = (p + 21 ^ q + 23) * (r + 25 ^ s + 27) + (t + 29 ^ u + 33) * (v + 35 ^ w + 37) + k;
            }
        });
        map("int high product", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (int) ((long) a[i] * b[i] >> 32);
        });
    }

    static void longs() {
        map("long add, subtract", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] + b[i] - k;
        });
        map("long multiply", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] * b[i];
        });
        map("long logic", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] & b[i] ^ ~c[i] | 5;
        });
        map("long shifts by constants", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (a[i] << 3) + (b[i] >> 2) ^ c[i] >>> 5;
        });
        map("long shifts by an invariant", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (a[i] << k) + (b[i] >> k) ^ c[i] >>> k;
        });
        map("long shifts by elements", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (a[i] << b[i]) + (c[i] >> b[i]) ^ a[i] >>> b[i];
        });
        map("long min, max", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.min(a[i], b[i]) - Math.max(a[i], k);
        });
        map("long abs, negate", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.abs(a[i]) ^ -b[i];
        });
        map("long divide by constants", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / 7 + b[i] % 10 + c[i] / -4;
        });
        map("long fill", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = k;
        });
        map("long copy", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("long multiply by constants", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] * 31 + b[i] * -8 + c[i] * 0x9E3779B9;
        });
        map("long divide by large constants", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = a[i] / 1_000_000_007 + b[i] / Long.MIN_VALUE + c[i] % Long.MAX_VALUE;
            }
        });
        map("long divide by powers of two", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / 2 + b[i] % 16 + c[i] / 1024;
        });
        map("long divide by units", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / -1 + b[i] % -1 + c[i] / 3;
        });
        map("long divide by an invariant", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / (k - 1);
        });
        map("long divide by elements", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / b[i] + c[i] % b[i];
        });
        map("long floorMod, floorDiv", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.floorMod(a[i], 12) + Math.floorDiv(b[i], 5);
        });
        map("long bit count", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Long.bitCount(a[i]);
        });
        map("long leading zeros", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Long.numberOfLeadingZeros(a[i]);
        });
        map("long trailing zeros", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Long.numberOfTrailingZeros(a[i]);
        });
        map("long reverse bytes", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Long.reverseBytes(a[i]);
        });
        map("long reverse bits", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Long.reverse(a[i]);
        });
        map("long signum", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Long.signum(a[i]) + Long.compare(b[i], c[i]) * 4;
        });
        map("long rotate by constants", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Long.rotateLeft(a[i], 13) ^ Long.rotateRight(b[i], 7);
        });
        map("long rotate by an invariant", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Long.rotateLeft(a[i], k) ^ (b[i] >>> k | b[i] << -k);
        });
        map("long rotate by elements", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Long.rotateRight(a[i], (int) b[i]);
        });
        map("long exact add", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.addExact(a[i] >> 1, b[i]);
        });
        map("long product of halves", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = (a[i] & 0xFFFFFFFFL) * (b[i] >>> 32) + (long) (int) a[i] * (int) b[i];
            }
        });
        map("long high product", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.multiplyHigh(a[i], b[i]);
        });
    }

    static void counters() {
        map("counter", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = i;
        });
        map("counter times element", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] * i + (i & 3) - i * i;
        });
        map("counter in bytes", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (a[i] ^ i * 3);
        });
        map("counter shifted in bytes", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (a[i] + (i >> 2));
        });
        map("counter in shorts", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (i * 300 + k);
        });
        map("counter in longs", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] + ((long) i << 33) + i * 0x1000_0001;
        });
        map("counter in floats", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] * i + (i - lo) / (float) (hi - lo);
        });
        map("counter in doubles", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = i * 0.1 + k;
        });
        map("counter as a shift", LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] >>> i;
        });
        map("counter downwards", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = hi - 1; i >= lo; i--) c[i] = a[i] + i;
        });
        loop("second counter", INTS, INTS, (a, b, c, lo, hi, k) -> {
            int ramp = Integer.MAX_VALUE - 1000;
            for (int i = lo; i < hi; i++) {
                c[i] = a[i] + ramp;
                ramp += k;
            }
            return ramp;
        });
        map("floating-point ramp", FLOATS, (a, b, c, lo, hi, k) -> {
            float ramp = 0;
            for (int i = lo; i < hi; i++) {
                c[i] = ramp;
                ramp += 0.1f;
            }
        });
        map("long counter", LONGS, (a, b, c, lo, hi, k) -> {
            for (long i = lo; i < hi; i++) c[(int) i] = a[(int) i] + i;
        });
        loop("last value", INTS, INTS, (a, b, c, lo, hi, k) -> {
            int last = -1;
            for (int i = lo; i < hi; i++) {
                last = a[i] * 3 + i;
                c[i] = last;
            }
            return last;
        });
    }

    public static void main(String[] args) {
        ints();
        longs();
        counters();
    }
}
