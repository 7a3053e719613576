package loops;

import support.Check;

/** A counted loop that pauses every so many turns still makes each turn once, up to the ends of the range. */
public class LongCountedLoops {
    static final int LONGEST = (1 << 16) + 1;
    static final int[] TABLE = new int[LONGEST];

    interface Loop {
        long run(int span);
    }

    /** Short runs get the loop compiled. Then come the spans around each power of two. */
    static void check(String label, Loop loop) {
        Check.range(label, Check.ROUNDS + 3 * 17, i -> {
            int late = i - Check.ROUNDS;
            return loop.run(late < 0 ? i % 20 : (1 << late / 3) + late % 3 - 1);
        });
    }

    public static void main(String[] args) {
        for (int i = 0; i < LONGEST; i++) TABLE[i] = i * i;
        check("up to the greatest", span -> {
            long sum = 0;
            for (int i = Integer.MAX_VALUE - span; i < Integer.MAX_VALUE; i++) sum = sum * 31 + i;
            return sum;
        });
        check("down to the least", span -> {
            long sum = 0;
            for (int i = Integer.MIN_VALUE + span; i > Integer.MIN_VALUE; i--) sum = sum * 31 + i;
            return sum;
        });
        check("through zero, inclusive", span -> {
            long sum = 0;
            for (int i = -span; i <= span; i += 7) sum = sum * 31 + i;
            return sum;
        });
        check("in long steps", span -> {
            long sum = 0;
            for (int i = span * -30_000; i < span * 30_000; i += 30_011) sum = sum * 31 + i;
            return sum;
        });
        check("the counter afterwards", span -> {
            int i = 0;
            while (i < LONGEST && TABLE[i] != span * span) i++;
            return i;
        });
        check("past the end of an array", span -> {
            long sum = 0;
            try {
                for (int i = LONGEST - span; i < LONGEST + span / 100; i++) sum = sum * 31 + TABLE[i];
            } catch (ArrayIndexOutOfBoundsException e) {
                sum = ~sum;
            }
            return sum;
        });
    }
}
