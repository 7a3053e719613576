// prints with -Xint: inconsistent: []
// prints with -Xjit: inconsistent: []
// prints with -Xjit:count=0: inconsistent: []
package library;

import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoubleBinaryOperator;
import support.Check;

/** What Math promises here and HotSpot does not keep to: the same bits in every tier, and a monotonic pow. */
public class MathConsistency {
    private static final double[] VALUES = {Double.NaN, Double.longBitsToDouble(0x7ff0000000000001L),
        Double.longBitsToDouble(0xfff8000000000002L), 0.0, -0.0, -1.5, 0.5, Double.MIN_VALUE, 1e22, Double.MAX_VALUE};

    /** The C library rounds a power of each the wrong way, at an exponent next to 0.5 or 2. */
    private static final double[] HARD_BASES =
            {0x1.01bb79a5197c5p0, 0x1.01b57a4b2469bp0, 0x1.00bc39a0a5c0bp0, 0x1.0059bc9532109p0};

    private static final Set<String> INCONSISTENT = new TreeSet<>();

    static void keepsBits(String label, DoubleBinaryOperator f) {
        int n = VALUES.length;
        long[] first = new long[n * n];
        for (int i = 0; i < Check.ROUNDS; i++) {
            long bits = Double.doubleToRawLongBits(f.applyAsDouble(VALUES[i % n], VALUES[i / n % n]));
            if (i < first.length) first[i] = bits;
            if (bits != first[i % first.length]) INCONSISTENT.add(label);
        }
    }

    static boolean risesThrough(double base, double exponent) {
        double middle = Math.pow(base, exponent);
        return Math.pow(base, Math.nextDown(exponent)) <= middle && middle <= Math.pow(base, Math.nextUp(exponent));
    }

    public static void main(String[] args) {
        keepsBits("min", (a, b) -> Math.min(a, b));
        keepsBits("max", (a, b) -> Math.max(a, b));
        keepsBits("abs", (a, b) -> Math.abs(a));
        keepsBits("floor", (a, b) -> Math.floor(a));
        keepsBits("ceil", (a, b) -> Math.ceil(a));
        keepsBits("rint", (a, b) -> Math.rint(a));
        keepsBits("sqrt", (a, b) -> Math.sqrt(a));
        keepsBits("pow", (a, b) -> Math.pow(a, b));
        keepsBits("square", (a, b) -> Math.pow(a, 2));
        keepsBits("tan", (a, b) -> Math.tan(a));
        keepsBits("log10", (a, b) -> Math.log10(a));
        for (double base : HARD_BASES) {
            if (!risesThrough(base, 0.5) || !risesThrough(base, 2)) INCONSISTENT.add("powers of " + base);
        }
        Check.print("inconsistent", INCONSISTENT);
    }
}
