package optimizations;

import support.Check;
import support.Edges;

/** A quotient and its remainder come from one division, whatever their signs and whichever comes first. */
public class SharedDivisions {
    static long ints(int a, int b) {
        return Check.mix(a / b, a % b);
    }

    static long longs(long a, long b) {
        return Check.mix(a % b, a / b);
    }

    static long byConstants(long a) {
        int low = (int) a;
        return Check.mix(Check.mix(a / 10, a % 10), Check.mix(low % -7, low / -7));
    }

    static long digits(long number, long radix) {
        long digest = 0;
        for (; number != 0; number /= radix) digest = Check.mix(digest, number % radix);
        return digest;
    }

    public static void main(String[] args) {
        int[] ints = Edges.INTS;
        long[] longs = Edges.LONGS;
        int m = ints.length, n = longs.length;
        Check.range("ints", 3 * m * m, i -> ints(ints[i % m], ints[i / m % m]));
        Check.range("longs", 3 * n * n, i -> longs(longs[i % n], longs[i / n % n]));
        Check.range("by constants", Check.ROUNDS, i -> byConstants(longs[i % n] + i / n));
        Check.range("digits", Check.ROUNDS, i -> digits(longs[i % n], 2 + i % 35));
    }
}
