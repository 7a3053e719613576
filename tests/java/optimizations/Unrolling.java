package optimizations;

import support.Check;

/** An unrolled loop makes as many trips as the original, whatever is left over and however near its counter's end. */
public class Unrolling {
    static final int MAX = Integer.MAX_VALUE;
    static final int MIN = Integer.MIN_VALUE;
    static final int MOST_TRIPS = 40;

    static long up(int from, int to) {
        long digest = 0;
        int i = from;
        for (; i < to; i++) digest = digest * 31 + i;
        return digest ^ i;
    }

    static long downByThree(int from, int to) {
        long digest = 0;
        int i = from;
        for (; i > to; i -= 3) digest = digest * 31 + i * 1_000_003;
        return digest ^ i;
    }

    static long longCounter(long from, long to) {
        long digest = 0;
        for (long i = from; i <= to; i += 2) digest = digest * 31 + i;
        return digest;
    }

    static int untilOverflow(int from) {
        int trips = 0;
        for (int i = from; i > 0; i += 1 << 26) trips++;
        return trips;
    }

    static int shortCounter(short from, short to) {
        int digest = 0;
        for (short i = from; i != to; i++) digest = digest * 31 + i;
        return digest;
    }

    static int find(int[] values, int wanted) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == wanted) return i;
        }
        return -1;
    }

    static int failsMidway(int zeroAt) {
        int sum = 0;
        int i = 0;
        try {
            for (; i < MOST_TRIPS; i++) sum += 1000 / (i - zeroAt);
        } catch (ArithmeticException e) {
            return sum * 100 + i;
        }
        return sum;
    }

    /** The values change places in each trip, so each copy of the body has them in other registers. */
    static int rotates(int trips) {
        int a = 1;
        int b = 2;
        int c = 3;
        for (int i = 0; i < trips; i++) {
            int first = a;
            a = b;
            b = c;
            c = first;
        }
        return a * 100 + b * 10 + c;
    }

    /** Rounding makes the order of the additions visible. */
    static long sumInOrder(int trips) {
        double sum = 1e16;
        for (int i = 0; i < trips; i++) sum += (i & 3) == 3 ? -1e16 : 1 + i * 0.3;
        return Double.doubleToLongBits(sum);
    }

    static int constantTrips(int[] values, int skipped) {
        int digest = 0;
        for (int row = 0; row < 3; row++) {
            for (int column = row; column < 3; column++) {
                if (column == skipped) continue;
                digest = digest * 31 + values[row * 3 + column];
            }
        }
        for (int i = 5; i < 5; i++) digest++;
        return digest;
    }

    public static void main(String[] args) {
        int[] squares = new int[MOST_TRIPS];
        for (int i = 0; i < squares.length; i++) squares[i] = i * i;
        Check.range("tame", Check.ROUNDS, i -> up(i, i + 64) + downByThree(i + 192, i) + longCounter(0, 127)
            + find(squares, -1) + failsMidway(-1) + rotates(48) + constantTrips(squares, -1));

        Check.range("up", Check.ROUNDS, i -> up(i, i - 2 + i % MOST_TRIPS));
        Check.range("up to the largest", Check.ROUNDS, i -> up(MAX - i % MOST_TRIPS, MAX - i % 3));
        Check.range("up from the least", Check.ROUNDS, i -> up(MIN + i % 3, MIN + i % MOST_TRIPS));
        Check.range("far apart", Check.ROUNDS, i -> up(MAX - i, MIN + i) + downByThree(MIN + i, MAX - i));
        Check.range("down to the least", Check.ROUNDS, i -> downByThree(MIN + i % 100, MIN + 2 + i % 3));
        Check.range("longs", Check.ROUNDS, i -> longCounter(Long.MAX_VALUE - i % 70, Long.MAX_VALUE - 2 - i % 3));
        Check.range("longs past the ints", Check.ROUNDS, i -> longCounter(MAX - 9L, MAX - 11L + i % 70));
        Check.range("overflow", Check.ROUNDS, i -> untilOverflow(i << 20));
        Check.range("shorts", Check.ROUNDS, i -> shortCounter((short) 32_760, (short) (32_760 + i % MOST_TRIPS)));
        Check.range("early exit", Check.ROUNDS, i -> find(squares, i % 45 * (i % 45)));
        Check.range("exception", Check.ROUNDS, i -> failsMidway(i % 45));
        Check.range("rotation", Check.ROUNDS, i -> rotates(i % MOST_TRIPS));
        Check.range("rounding", Check.ROUNDS, i -> sumInOrder(i % MOST_TRIPS));
        Check.range("constant trips", Check.ROUNDS, i -> constantTrips(squares, i % 4));
        Check.range("short arrays", 100, i -> constantTrips(new int[i % 10], i % 4));
    }
}
