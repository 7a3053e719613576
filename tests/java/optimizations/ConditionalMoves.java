package optimizations;

import support.Check;
import support.Edges;

/** A choice without a branch computes both arms, so neither may throw or write. NaN and zeros must survive. */
public class ConditionalMoves {
    static int calls;

    static long ints(int x, int y) {
        long digest = Check.mix(x < y ? x : y, x >= y ? x + 1 : y - 1);
        digest = Check.mix(digest, x < 0 ? -x : x);
        digest = Check.mix(digest, x - y > 0 ? x : y);
        digest = Check.mix(digest, x < -128 ? -128 : x > 127 ? 127 : x);
        digest = Check.mix(digest, x == y ? 0 : x < y ? -1 : 1);
        digest = Check.mix(digest, (x & y) != 0 ? 1L << 40 : x);
        return Check.mix(digest, x > 0 && y > 0 || x == y ? y : 0);
    }

    /** One comparison chooses several values, of which two are its own operands. */
    static long ordered(long x, long y) {
        int swaps = 0;
        if (x > y) {
            long larger = x;
            x = y;
            y = larger;
            swaps++;
        }
        return Check.mix(Check.mix(x, y), swaps);
    }

    static long doubles(double x, double y) {
        double[] choices = {
            x < y ? x : y, x <= y ? x : y, x > y ? x : y, !(x < y) ? x : y, x == y ? x : y, x != y ? x : y,
            x < 0 ? -x : x, x <= 0 ? 0 - x : x, x == 0 ? 0 : x, x >= y ? 1 : 2, (float) x > (float) y ? 1f : (float) y};
        long digest = 0;
        for (double choice : choices) digest = Check.mix(digest, Double.doubleToLongBits(choice));
        return digest;
    }

    static int guardedArms(int[] array, int index, int divisor) {
        int length = array != null ? array.length : -1;
        int element = index < length ? array[index] : 0;
        int quotient = divisor != 0 ? Integer.MIN_VALUE / divisor : 0;
        return length + element + quotient + (divisor > 0 ? ++calls : 0);
    }

    static int references(Object x, Object y, int choice) {
        Object chosen = (choice & 1) == 0 ? x : y;
        Object fallback = chosen != null ? chosen : "none";
        return (fallback instanceof String text ? text.length() : -1) + (chosen == x ? 100 : 0);
    }

    static int indexOfLeast(int[] values, int count) {
        int best = 0;
        for (int i = 1; i < count; i++) best = values[i] <= values[best] ? i : best;
        return best;
    }

    public static void main(String[] args) {
        int n = Edges.INTS.length;
        Check.range("ints", 3 * n * n, i -> ints(Edges.INTS[i % n], Edges.INTS[i / n % n]));
        int m = Edges.LONGS.length;
        Check.range("longs", 3 * m * m, i -> ordered(Edges.LONGS[i % m], Edges.LONGS[i / m % m]));
        int k = Edges.DOUBLES.length;
        Check.range("ordinary doubles", Check.ROUNDS, i -> doubles(i % 7 - 3, i % 5 - 2));
        Check.range("doubles", 3 * k * k, i -> doubles(Edges.DOUBLES[i % k], Edges.DOUBLES[i / k % k]));
        int[] array = {5, 6, 7};
        Check.range("arms", Check.ROUNDS, i -> guardedArms(i % 2 == 0 ? array : null, i % 5 << i % 29, i % 3 - 1));
        Object[] objects = {"text", null, 1};
        Check.range("references", Check.ROUNDS, i -> references(objects[i % 3], objects[i / 3 % 3], i / 9));
        Check.range("least", Check.ROUNDS, i -> indexOfLeast(Edges.INTS, i % n));
    }
}
