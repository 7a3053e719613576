package loops;

import java.util.Arrays;
import support.Check;

/** A loop that leaves its array fails at the right index, with the earlier stores done and no later ones. */
public class ArrayBounds {
    interface Loop {
        void run(int[] array, int from, int to);
    }

    private static final int[] LIMITS = {Integer.MIN_VALUE, -1, 0, 1, 7, 8, 9, Integer.MAX_VALUE};

    static void check(String label, Loop loop) {
        // Warm up within bounds first, so that the failures meet code compiled for success.
        Check.range(label, Check.ROUNDS + 3 * LIMITS.length * LIMITS.length, i -> {
            int edge = i - Check.ROUNDS;
            int[] array = edge < 2 * 64 ? new int[edge < 64 ? 8 : 0] : null;
            String failure = "";
            try {
                loop.run(array, edge < 0 ? 2 : LIMITS[edge % 8], edge < 0 ? 4 : LIMITS[edge / 8 % 8]);
            } catch (ArrayIndexOutOfBoundsException e) {
                failure = e.getMessage();
            }
            return Check.mix(Arrays.hashCode(array), failure.hashCode());
        });
    }

    public static void main(String[] args) {
        check("upwards", (a, from, to) -> {
            for (int i = from; i < to; i++) a[i] = i + 1;
        });
        check("inclusive", (a, from, to) -> {
            for (int i = from; i <= to; i++) a[i] = i + 1;
        });
        check("downwards", (a, from, to) -> {
            for (int i = to; i >= from; i--) a[i] = i + 1;
        });
        check("to the length", (a, from, to) -> {
            for (int i = from; i < a.length; i++) a[i] = to;
        });
        check("from the length", (a, from, to) -> {
            for (int i = a.length - 1; i >= from; i--) a[i] = to;
        });
        check("with offsets", (a, from, to) -> {
            for (int i = from; i < to; i++) a[i + 1] = a[i - 1] + 1;
        });
        check("with an offset that overflows", (a, from, to) -> {
            for (int i = 0; i < a.length / 2; i++) a[i + to] = from;
        });
        check("with a stride that overflows", (a, from, to) -> {
            for (int i = 1; i < a.length; i += to == 0 ? 1 : to) a[i] = from;
        });
        check("with a large constant stride", (a, from, to) -> {
            for (int i = from == 2 ? 0 : from; i < a.length; i += Integer.MAX_VALUE) a[i] = to;
        });
        check("index changed in the body", (a, from, to) -> {
            for (int i = 0; i < a.length; i++) {
                if (i == from && to != 4) i += 5;
                a[i] = 1;
            }
        });
        check("array changed in the body", (a, from, to) -> {
            for (int i = 0; i < a.length; i++) {
                if (i == from) a = new int[to & 7];
                a[i] = 1;
            }
        });
        check("access under a condition", (a, from, to) -> {
            for (int i = 0; i < 20; i++) {
                if (i >= from && i < to) a[i]++;
            }
        });
        check("tested at the end", (a, from, to) -> {
            int i = from;
            do a[i] = 1; while (++i < to);
        });
        check("masked index", (a, from, to) -> {
            a[from & a.length - 1] = 1;
            a[to % 8] = 2;
        });
    }
}
