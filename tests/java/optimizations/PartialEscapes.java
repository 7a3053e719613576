package optimizations;

import support.Check;

/** An object that escapes on some paths is made there once, with its fields as they are and all that it holds. */
public class PartialEscapes {
    static final class Pair {
        int left;
        double right;
        Pair link;

        Pair(int left, Pair link) {
            this.left = left;
            this.link = link;
        }

        @Override
        public String toString() {
            return left + "/" + right + (link == null ? "" : link == this ? " to itself" : " to " + link.left);
        }
    }

    static Object kept;

    static int escapesMidway(int x, boolean escapes) {
        Pair pair = new Pair(x, null);
        pair.right = 0.5;
        if (escapes) kept = pair;
        pair.left++;
        if (escapes) ((Pair) kept).right *= 8;
        return pair.left + (int) pair.right + (kept == pair ? 1000 : 0);
    }

    static int cycle(int x, boolean escapes) {
        Pair first = new Pair(x, null);
        Pair second = new Pair(x + 1, first);
        first.link = second;
        Object[] both = {first, second, first};
        if (escapes) {
            kept = both;
            Object[] seen = (Object[]) kept;
            return (seen[0] == seen[2] ? 1 : 0) + (((Pair) seen[1]).link.link == second ? 10 : 0);
        }
        return first.link.link.left + both.length;
    }

    /** After the join, the chosen object has two names. */
    static int merged(int choice, Pair existing) {
        Pair first = new Pair(1, null);
        Pair second = new Pair(2, null);
        Pair chosen = choice == 0 ? first : choice == 1 ? second : choice == 2 ? new Pair(3, first) : existing;
        chosen.left += 10;
        return first.left * 10_000 + second.left * 100 + chosen.left + (chosen == first ? 1_000_000 : 0);
    }

    static int carried(int trips, int escapeAt) {
        Pair first = new Pair(1, null);
        Pair previous = first;
        Pair current = first;
        for (int i = 0; i < trips; i++) {
            Pair next = new Pair(previous.left + current.left, null);
            previous = current;
            current = next;
            if (i == escapeAt) kept = previous;
        }
        previous.left += 100;
        return current.left + first.left + (previous == current ? 10_000 : 0);
    }

    static int chained(int trips) {
        Pair list = null;
        for (int i = 0; i < trips; i++) list = new Pair(i, list);
        return list == null ? -1 : list.link == null ? -2 : list.link.left;
    }

    static int seenByHandler(int divisor) {
        Pair pair = new Pair(1, null);
        try {
            pair.left = 2;
            pair.left = 100 / divisor;
        } catch (ArithmeticException e) {
            kept = pair;
        }
        return pair.left;
    }

    static int smallArray(int x, int index) {
        byte[] bytes = {(byte) x, 2, 0};
        byte[] copy = bytes.clone();
        bytes[index] += 100;
        return bytes[0] + bytes[1] * 3 + bytes[2] * 7 + copy[0];
    }

    static int storeCheck(Object element) {
        Object[] array = new String[1];
        array[0] = element;
        return array.length;
    }

    static int unusedArray(int length) {
        return new long[length].length;
    }

    static int sum(boolean keeps, int... terms) {
        if (keeps) kept = terms;
        int sum = 0;
        for (int term : terms) sum += term;
        return sum;
    }

    static boolean keepsItsHash(boolean asks) {
        Pair pair = new Pair(0, null);
        int hash = asks ? pair.hashCode() : 0;
        pair.left++;
        return !asks || hash == System.identityHashCode(pair);
    }

    static void check(String label, Check.Case test) {
        Check.hot(label, () -> {
            kept = null;
            Object result = test.run();
            return new Object[] {result, kept instanceof Pair ? kept.toString() : kept instanceof int[] ? kept : ""};
        });
    }

    public static void main(String[] args) {
        Check.range("tame", Check.ROUNDS, i -> escapesMidway(i, false) + cycle(i, false) + merged(i % 3, null)
            + carried(6, -1) + chained(4) + seenByHandler(1 + i) + smallArray(i, 1) + storeCheck("text")
            + unusedArray(i & 3) + sum(false, i, 2, 3) + (keepsItsHash(false) ? 1 : 0));

        check("midway", () -> escapesMidway(5, true));
        check("cycle", () -> cycle(5, true));
        check("merged with an old object", () -> merged(3, new Pair(4, null)));
        check("merged with null", () -> merged(3, null));
        check("no trip", () -> carried(0, -1));
        check("one trip", () -> carried(1, 0));
        check("escapes from a loop", () -> carried(6, 5));
        Check.range("chains", Check.ROUNDS, i -> chained(i % 5));
        check("handler", () -> seenByHandler(0));
        Check.range("indices", Check.ROUNDS, i -> smallArray(i, i % 5 - 1));
        check("wrong element", () -> storeCheck(1));
        check("negative length", () -> unusedArray(-1));
        check("varargs", () -> sum(true, 1, 2, 3) + sum(false));
        check("hash", () -> keepsItsHash(true));
    }
}
