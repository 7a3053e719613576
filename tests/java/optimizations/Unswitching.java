package optimizations;

import support.Check;

/** A loop may be copied for each outcome of a test only if nothing in the loop can change that outcome. */
public class Unswitching {
    static final class Mode {
        boolean isOn = true;
    }

    static int twoFlags(int count, boolean doubles, int kind) {
        int sum = 0;
        int i = 0;
        for (; i < count; i++) {
            sum += doubles ? 2 * i : i;
            switch (kind) {
                case 0 -> sum ^= 5;
                case 1 -> sum *= 3;
                case 2 -> i++;
                default -> {
                    return -sum;
                }
            }
        }
        return sum * 100 + i;
    }

    static int optionalArray(int[] weights, int divisor, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += weights == null ? 1 : weights[i];
            if (divisor != 0) sum += 1000 / divisor;
        }
        return sum;
    }

    static int byType(Object source, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            if (source instanceof int[] array) sum += array[i];
            else if (source instanceof String text) sum += text.charAt(i);
            else sum--;
        }
        return sum;
    }

    static int unordered(double limit, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            if (limit < 1) sum += i;
            if (limit >= 1) sum += 100;
        }
        return sum;
    }

    static int flagInField(Mode read, Mode written, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += read.isOn ? i : 100;
            written.isOn = i < 3;
        }
        return sum;
    }

    static int flagChangesRarely(boolean isOn, int when) {
        int sum = 0;
        for (int i = 0; i < 8; i++) {
            sum += isOn ? i : 100;
            if (i == when) isOn = !isOn;
        }
        return sum;
    }

    /** The test is invariant only in the inner loop. */
    static int byRow(int rows) {
        int sum = 0;
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < 6; i++) sum = (row & 1) == 0 ? sum + i : sum * 3;
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] weights = {3, 1, 4, 1, 5, 9, 2, 6};
        Check.range("tame", Check.ROUNDS, i -> twoFlags(8, i % 2 == 0, i % 3 & 1) + byRow(4)
            + optionalArray(i % 2 == 0 ? weights : null, i % 3, 8) + byType(i % 2 == 0 ? weights : "eight or so", 8)
            + unordered(i % 2, 8) + flagInField(new Mode(), new Mode(), 8) + flagChangesRarely(i % 2 == 0, -1));

        Check.range("flags", Check.ROUNDS, i -> twoFlags(i % 7, i % 2 == 0, i % 5));
        Check.range("optional", Check.ROUNDS, i -> optionalArray(i % 2 == 0 ? weights : null, i % 3, i % 11));
        Object[] sources = {weights, "short", null, new long[9]};
        Check.range("types", Check.ROUNDS, i -> byType(sources[i % 4], i % 7));
        Check.hot("NaN", () -> unordered(Double.NaN, 8));
        Check.hot("no trip", () -> flagInField(null, null, 0));
        Check.hot("alias", () -> {
            Mode both = new Mode();
            return flagInField(both, both, 8);
        });
        Check.range("changes", Check.ROUNDS, i -> flagChangesRarely(i % 2 == 0, i % 9));
        Check.range("rows", Check.ROUNDS, i -> byRow(i % 5));
    }
}
