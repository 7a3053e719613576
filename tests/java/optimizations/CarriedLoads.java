package optimizations;

import java.util.Arrays;
import support.Check;

/** A field or element that a loop keeps in a register must be in memory whenever anything else can look at it. */
public class CarriedLoads {
    static class Counter {
        long total;
        byte small;

        long peek() {
            return 0;
        }
    }

    static final class Watcher extends Counter {
        @Override
        long peek() {
            return total;
        }
    }

    static int[] ramp(int length) {
        int[] values = new int[length];
        for (int i = 0; i < length; i++) values[i] = i * 37 + 1;
        return values;
    }

    static int[] smooth(int[] row, int[] other, int from, int to) {
        for (int i = from; i < to; i++) {
            row[i] = row[i - 1] + row[i + 1];
            other[i] = i;
        }
        return row;
    }

    static int[] twoBack(int[] values, int skipped) {
        for (int i = 2; i < values.length; i++) {
            if (i != skipped) values[i] = values[i - 1] + values[i - 2];
        }
        return values;
    }

    static int[] downwards(int[] values) {
        for (int i = values.length - 2; i >= 0; i--) values[i] -= values[i + 1];
        return values;
    }

    /** The value that is carried is the stored one, which has been cut to a byte. */
    static int narrowed(byte[] values) {
        int sum = 0;
        for (int i = 1; i < values.length; i++) {
            sum += values[i - 1];
            values[i] = (byte) (values[i - 1] * 5 + 77);
        }
        return sum;
    }

    static int[] sumInto(int[] sums, int slot, int[] values, int count) {
        for (int i = 0; i < count; i++) sums[slot] += values[i];
        return sums;
    }

    static long addUp(Counter counter, Counter other, int[] values, int count, int stopAt) {
        long seen = 0;
        for (int i = 0; i < count; i++) {
            counter.total += values[i];
            counter.small += 100;
            if (i == stopAt) return -counter.small;
            seen += other.total + counter.peek();
        }
        return seen;
    }

    static String added(Counter counter, boolean isAliased, int count, int stopAt) {
        long result;
        try {
            result = addUp(counter, isAliased ? counter : new Counter(), ramp(8), count, stopAt);
        } catch (ArrayIndexOutOfBoundsException e) {
            result = -1;
        }
        return result + " " + counter.total + " " + counter.small;
    }

    public static void main(String[] args) {
        Check.range("tame", Check.ROUNDS, i -> smooth(ramp(10), ramp(10), 1, 9)[8] + twoBack(ramp(10), -1)[9]
            + downwards(ramp(10))[0] + narrowed(new byte[10]) + sumInto(ramp(2), 1, ramp(10), 10)[1]
            + addUp(new Counter(), new Counter(), ramp(8), 8, -1));

        Check.hot("rows alias", () -> {
            int[] row = ramp(10);
            return smooth(row, row, 1, 9);
        });
        Check.hot("nothing to load first", () -> smooth(null, null, 0, 0));
        Check.hot("first load fails", () -> smooth(ramp(10), ramp(10), 0, 9));
        Check.range("skipped store", Check.ROUNDS, i -> Arrays.hashCode(twoBack(ramp(i % 11), i % 7)));
        Check.range("downwards", Check.ROUNDS, i -> Arrays.hashCode(downwards(ramp(i % 11))));
        Check.range("bytes", Check.ROUNDS, i -> narrowed(new byte[i % 11]));
        Check.range("sum among its terms", Check.ROUNDS, i -> {
            int[] values = ramp(10);
            return Arrays.hashCode(sumInto(values, i % 10, values, i % 11));
        });
        Check.hot("no sum", () -> sumInto(ramp(2), 2, null, 0));
        Check.hot("sum so far", () -> {
            int[] sums = new int[1];
            try {
                sumInto(sums, 0, ramp(5), 6);
            } catch (ArrayIndexOutOfBoundsException e) {
                return sums;
            }
            return null;
        });
        Check.hot("fields alias", () -> added(new Counter(), true, 8, -1));
        Check.hot("early exit", () -> added(new Counter(), false, 8, 4));
        Check.hot("exception", () -> added(new Counter(), false, 9, -1));
        Check.hot("callee reads", () -> added(new Watcher(), false, 8, -1));
    }
}
