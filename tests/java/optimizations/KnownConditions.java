package optimizations;

import support.Check;
import support.Edges;

/** What one test implies about the next holds only where nothing overflows, and no NaN or null is involved. */
public class KnownConditions {
    interface IntFacts {
        int of(int x, int y);
    }

    static int bits(boolean... outcomes) {
        int bits = 1;
        for (boolean outcome : outcomes) bits = bits << 1 | (outcome ? 1 : 0);
        return bits;
    }

    /** Small numbers come first, so that the method is compiled before any sum has overflowed. */
    static void check(String label, IntFacts facts) {
        int n = Edges.INTS.length;
        Check.range(label + ", tame", Check.ROUNDS, i -> facts.of(i % 13, i % 11));
        Check.range(label, 2 * n * n, i -> facts.of(Edges.INTS[i % n], Edges.INTS[i / n % n]));
    }

    static int longs(long x, long y) {
        if (x < 0 || y <= x) return bits((int) x < 0, x - y >= 0);
        return bits((int) x >= 0, (int) x < (int) y, x + 1 <= y, y + 1 > x, x * 2 >= 0, x >>> 32 == 0);
    }

    static int doubles(double x, double y) {
        if (x < y) return bits(y > x, x - y < 0, x != y);
        if (x == y) return bits(1 / x == 1 / y, x - y == 0, x * 0 == 0, 1 / (x + 0) > 0);
        return bits(x >= y, x > y, x == x, y != y);
    }

    static int types(Object x, Object y) {
        if (!(x instanceof Number)) return bits(x == null, x instanceof Integer, x instanceof Comparable, x == y);
        if (x == y) return bits(y != null, y instanceof Number, y instanceof Integer);
        return bits(x instanceof Comparable, y instanceof Number, (Comparable<?>) y == null);
    }

    public static void main(String[] args) {
        check("order", (x, y) -> x < y ? bits(x + 1 <= y, x - y < 0, x < y + 1, x - 1 < y, -x > -y) : bits(x > y));
        check("sign", (x, y) -> x > 0 && y > 0 ? bits(x + y > 0, x * y > 0, x << 1 > 0, x - y < x, x / y >= 0) : 0);
        check("negation", (x, y) -> x < 0 ? bits(-x > 0, Math.abs(x) > 0, x / -1 > 0, x >> y < 0, x >>> y > 0) : 0);
        check("remainder", (x, y) -> bits(x % 8 >= 0, x % 8 > -8, (x & 7) < 8, (x & y) <= y, x % (y | 1) < (y | 1)));
        check("narrowing", (x, y) -> x >>> 8 == 0 ? bits((byte) x >= 0, (char) (x - 1) < 255, (short) x == x) : 0);
        check("unsigned", (x, y) -> bits(x >= 0 && x < y, Integer.compareUnsigned(x, y) < 0, x >= -3 && x <= y));
        check("excluded end", (x, y) -> x >= 0 && x <= 8 && x != 8 && x != 1 ? bits(x < 8, x < 7, x > 1, x == 0) : 0);
        check("joined ranges", (x, y) -> {
            int joined = x > 100 ? x & 15 : y < 0 ? -1 : 16;
            return bits(joined >= 0, joined < 16, joined <= 16, joined != 0);
        });
        check("switch", (x, y) -> switch (x) {
            case 1, 2 -> bits(x == 1, x < 3);
            case 7 -> x * y;
            default -> bits(x == 7, x > 2, x == 3);
        });
        check("growing in a loop", (x, y) -> {
            int value = x & 0xff;
            for (int i = 0; i < (y & 31); i++) value *= 3;
            return bits(value >= 0, value < 256);
        });
        check("a counter and its start", (x, y) -> {
            int digest = 0;
            for (int i = x >> 2; i < (x >> 2) + (y & 7); i++) digest = 3 * digest + (i > x >> 2 ? 1 : 2);
            for (int i = y >> 2; i > (y >> 2) - (x & 7); i--) digest = 3 * digest + (i < y >> 2 ? 1 : 2);
            return digest;
        });
        check("array length", (x, y) -> {
            int[] array = new int[y & 7];
            return x >= 0 && x + 1 < array.length ? array[x] : x - 1 < array.length && x > 1 ? array[x - 1] + 1 : -1;
        });

        int n = Edges.LONGS.length;
        Check.range("longs", 3 * n * n, i -> longs(Edges.LONGS[i % n], Edges.LONGS[i / n % n]));
        int m = Edges.DOUBLES.length;
        Check.range("doubles", 3 * m * m, i -> doubles(Edges.DOUBLES[i % m], Edges.DOUBLES[i / m % m]));
        Object[] objects = {1, 2L, "text", null, new java.util.concurrent.atomic.AtomicInteger()};
        Check.range("one type", Check.ROUNDS, i -> types(objects[0], objects[i % 2]));
        Check.range("types", Check.ROUNDS, i -> {
            try {
                return types(objects[i % 5], objects[i / 5 % 5]);
            } catch (ClassCastException e) {
                return -1;
            }
        });
    }
}
