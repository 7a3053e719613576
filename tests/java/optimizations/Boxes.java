package optimizations;

import support.Check;

/** A box that is never made still has an identity: that of the cached box for small values, and otherwise its own. */
public class Boxes {
    static Object kept;

    static int bit(boolean value, int position) {
        return value ? 1 << position : 0;
    }

    static int boxedTwice(int x) {
        return bit(Integer.valueOf(x) == Integer.valueOf(x), 0) | bit(Long.valueOf(x) == Long.valueOf(x), 1)
            | bit(Short.valueOf((short) x) == Short.valueOf((short) x), 2)
            | bit(Character.valueOf((char) x) == Character.valueOf((char) x), 3)
            | bit(Byte.valueOf((byte) x) == Byte.valueOf((byte) x), 4)
            | bit(Double.valueOf(x) == Double.valueOf(x), 5) | bit(Boolean.valueOf(x > 0) == Boolean.TRUE, 6);
    }

    static int reboxed(Integer box) {
        Integer again = box.intValue();
        return bit(again == box, 0) | bit(again.equals(box), 1);
    }

    @SuppressWarnings("removal")
    static Integer uncached(int x) {
        return new Integer(x);
    }

    static int escapesTwice(int x, boolean escapes) {
        Integer box = x;
        Integer alias = box;
        if (!escapes) return box + alias;
        kept = box;
        Object[] holder = {alias};
        return bit(kept == holder[0], 0) | bit(kept == Integer.valueOf(x), 1);
    }

    static int carried(long start, int trips) {
        Long first = start;
        Long sum = first;
        for (int i = 0; i < trips; i++) sum += i;
        return sum.intValue() * 2 + bit(sum == first, 0);
    }

    static int merged(int choice, int x, Integer existing) {
        Integer box = choice == 0 ? Integer.valueOf(x) : choice == 1 ? Integer.valueOf(-x) : existing;
        return bit(box == existing, 0) + box * 2;
    }

    static int unequalTypes(int x, double y) {
        Object integer = x;
        Object real = y;
        return bit(integer.equals((long) x), 0) | bit(integer instanceof Long, 1) | bit(real.equals(y), 2)
            | bit(real.equals(-y), 3) | bit(real.equals(0.0), 4) | real.hashCode() << 5;
    }

    public static void main(String[] args) {
        Check.range("tame", Check.ROUNDS, i -> boxedTwice(i & 63) + reboxed(i & 63) + escapesTwice(i, false)
            + carried(1000, 6) + merged(i & 1, i & 63, -1000) + unequalTypes(i, 1 + i));

        for (int x : new int[] {127, 128, -128, -129, -1, 65_536}) {
            Check.hot("identities of " + x, () -> new int[] {
                boxedTwice(x), reboxed(x), reboxed(uncached(x)), escapesTwice(x, true), carried(x, 0), carried(x, 1),
                carried(x, 3), merged(0, x, x), merged(2, x, x)});
        }
        Check.hot("null", () -> reboxed(null));
        Check.hot("null at a join", () -> merged(2, 0, null));
        Check.hot("NaN", () -> unequalTypes(1, Double.NaN));
        Check.hot("negative zero", () -> unequalTypes(1, -0.0));
    }
}
