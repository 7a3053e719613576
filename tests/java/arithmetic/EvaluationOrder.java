package arithmetic;

import support.Check;

/** An operand keeps the value it had when it was pushed, whatever is stored afterwards. */
public class EvaluationOrder {
    private static int shared;
    private int field;

    static int bumpShared() {
        return shared += 5;
    }

    int bumpField() {
        return ++field;
    }

    static int changesItsParameter(int a, int b) {
        a += 100;
        return a - b;
    }

    static long locals(int i) {
        int a = i;
        int b = a + a++ + a + ++a * a-- - (a = 7) + a;
        a += a += a *= 3;
        a = a++ + b;
        return a * 31L + b + changesItsParameter(a, a) + a;
    }

    static long wideLocals(long i) {
        long a = i << 30;
        double d = i;
        a = a - (a = a >> 3) + a++ + a;
        d = d * (d = d + 1) - d-- + d;
        return a + (long) d;
    }

    static long rotation(int i) {
        int a = i, b = i + 1, c = i + 2;
        double x = i, y = -i;
        for (int n = 0; n < i % 7; n++) {
            int saved = a;
            a = b;
            b = c;
            c = saved;
            x = y + 0 * (y = x);
        }
        return a + b * 1000L + c * 1000000L + (long) (x - 2 * y);
    }

    static long memory(int i) {
        shared = i;
        EvaluationOrder one = new EvaluationOrder();
        EvaluationOrder same = i % 2 == 0 ? one : new EvaluationOrder();
        long sum = shared + bumpShared() * 3L + shared;
        sum = sum * 31 + one.field + same.bumpField() + one.field + (same.field = i) + one.field;
        int[] array = {i, 2, 3};
        int[] original = array;
        int index = 0;
        sum = sum * 31 + array[0] + (array[i % 2] = 9) + array[0];
        array[index++] = array[index++] + index;
        array[index = 1] += index + (array = new int[] {7, 8, 9})[2];
        return sum + original[0] * 7 + original[1] * 11 + array[1];
    }

    static long narrowCompound(int i) {
        byte b = (byte) i;
        short s = (short) (i * 77);
        char c = (char) -i;
        int n = i;
        b += 200;
        b >>>= 1;
        s *= 1.7;
        s >>>= 3;
        c -= b;
        c++;
        n += 0.9f;
        n <<= 35L;
        n += 40000;
        n -= 129;
        return b + s * 1000L + c * 100_000_000L ^ n;
    }

    static long shortCircuits(int i) {
        shared = 0;
        boolean a = i % 2 == 0 && bumpShared() > 0 || i % 3 == 0 & bumpShared() > 5;
        boolean b = a ^ (i % 5 != 0 || bumpShared() < 0) ? !a : bumpShared() == 10;
        return shared * 4 + (a ? 2 : 0) + (b ? 1 : 0);
    }

    public static void main(String[] args) {
        Check.range("locals", Check.ROUNDS, EvaluationOrder::locals);
        Check.range("wide locals", Check.ROUNDS, EvaluationOrder::wideLocals);
        Check.range("rotation", Check.ROUNDS, EvaluationOrder::rotation);
        Check.range("fields and elements", Check.ROUNDS, EvaluationOrder::memory);
        Check.range("narrow compound assignment", Check.ROUNDS, EvaluationOrder::narrowCompound);
        Check.range("short circuits", Check.ROUNDS, EvaluationOrder::shortCircuits);
    }
}
