package optimizations;

import java.util.Arrays;
import support.Check;

/** A loop whose bounds checks have moved out of it must still fail in the same iteration, after the same stores. */
public class PredicatedBounds {
    static final int MAX = Integer.MAX_VALUE;
    static final int MIN = Integer.MIN_VALUE;
    static final int LENGTH = 12;
    static final int[] BOUNDS = {0, 1, -1, 5, 6, 11, 12, 13, 1 << 30, MAX - 1, MAX, MIN, MIN + 1};

    /** Each stores in every iteration, so it soon ends or overruns the array. */
    interface Loop {
        void run(int[] a, int from, int to, int k);
    }

    static void check(String label, int from, int to, int k, Loop loop) {
        Check.range(label + ", tame", Check.ROUNDS, i -> outcome(loop, from, to, k));
        int n = BOUNDS.length;
        Check.range(label, n * n * n, i -> outcome(loop, BOUNDS[i % n], BOUNDS[i / n % n], BOUNDS[i / n / n]));
    }

    static long outcome(Loop loop, int from, int to, int k) {
        int[] a = new int[LENGTH];
        try {
            loop.run(a, from, to, k);
            return Arrays.hashCode(a);
        } catch (ArrayIndexOutOfBoundsException e) {
            return Check.mix(Arrays.hashCode(a), e.getMessage().hashCode());
        }
    }

    public static void main(String[] args) {
        check("i + k", 0, 10, 2, (a, from, to, k) -> {
            for (int i = from; i < to; i++) a[i + k] = i;
        });
        check("inclusive", 1, 12, 1, (a, from, to, k) -> {
            for (int i = from; i <= to; i++) a[i - k] = i;
        });
        check("k - i", 0, 12, 11, (a, from, to, k) -> {
            for (int i = from; i < to; i++) a[k - i] = i;
        });
        check("down by two", 10, 0, 1, (a, from, to, k) -> {
            for (int i = from; i >= to; i -= 2) a[i + k] = a[i] + i;
        });
        check("4 * i", 0, 3, 3, (a, from, to, k) -> {
            for (int i = from; i < to; i++) a[4 * i + k] = i;
        });
        check("not equal", 0, 12, 0, (a, from, to, k) -> {
            for (int i = from; i != to; i += 3) a[i + k] = i;
        });
        check("do-while", 0, 12, 0, (a, from, to, k) -> {
            int i = from;
            do {
                a[i + k] = i;
            } while (++i < to);
        });
        check("variable stride", 0, 12, 2, (a, from, to, k) -> {
            for (int i = from; i < to; i += k | 1) a[i] = i;
        });
        check("rows", 0, 4, 4, (a, from, to, k) -> {
            for (int row = 0; row < 3; row++) {
                for (int i = from; i < to; i++) a[row * k + i] += row + i;
            }
        });
        check("long counter", 0, 12, 0, (a, from, to, k) -> {
            for (long i = from; i < to + 4L * k; i++) a[(int) i] = (int) (i >> 1);
        });
        check("byte counter", 0, 12, 0, (a, from, to, k) -> {
            for (byte i = (byte) (from + 120); i - 120 < to - 5; i++) a[i - 120 + k] = i;
        });
        check("char counter", 11, 1, 0, (a, from, to, k) -> {
            for (char i = (char) from; i >= to; i--) a[i + k] = i;
        });
        check("mask", 0, 12, 7, (a, from, to, k) -> {
            for (int i = 0; i < Math.min(to, 20); i++) a[i + from & k] += i;
        });
        check("exit before the overrun", 0, 12, 20, (a, from, to, k) -> {
            for (int i = from; i < to; i++) {
                if (i == k) break;
                a[i] = i;
            }
        });
        check("caught inside", 0, 12, 0, (a, from, to, k) -> {
            for (int i = from, failures = 0; i < to && failures < 2; i++) {
                try {
                    synchronized (a) {
                        a[i + k] += i;
                    }
                } catch (ArrayIndexOutOfBoundsException e) {
                    a[failures++] = -i;
                }
            }
        });
    }
}
