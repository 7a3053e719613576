package dispatch;

import java.util.function.LongUnaryOperator;
import support.Assembler;
import support.Check;

/** Arguments and results of every type cross calls intact: in registers, on the stack and between tiers. */
public class Arguments {
    interface Wide {
        double call(byte a, double b, long c, float d, char e, String f, short g, double h, boolean i, long j,
                float k, int l, double m, double n, float o, double p, float q, double r, int[] s, long t);
    }

    static class Adds implements Wide {
        public double call(byte a, double b, long c, float d, char e, String f, short g, double h, boolean i, long j,
                float k, int l, double m, double n, float o, double p, float q, double r, int[] s, long t) {
            return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f.length() + 7 * g + 8 * h + (i ? 9 : 0) + 10 * j + 11 * k
                    + 12 * l + 13 * m + 14 * n + 15 * o + 16 * p + 17 * q + 18 * r + 19 * s[0] + 20 * t;
        }
    }

    static class Permutes extends Adds {
        public synchronized double call(byte a, double b, long c, float d, char e, String f, short g, double h,
                boolean i, long j, float k, int l, double m, double n, float o, double p, float q, double r, int[] s,
                long t) {
            return super.call(a, h, j, k, e, f, g, m, !i, t, o, l, n, p, q, r, d, b, s, c) + b;
        }
    }

    static long rotate(int depth, long a, long b, long c, long d, long e, long f, long g) {
        return depth == 0 ? a + 3 * b + 5 * c + 7 * d + 11 * e + 13 * f + 17 * g
                          : rotate(depth - 1, g, a, b, c, d, e, f);
    }

    static double swap(int depth, double a, double b, float c, float d) {
        return depth == 0 ? a / b - c / d : swap(depth - 1, b, a, d, c);
    }

    static byte asByte(int x) { return (byte) x; }
    static char asChar(int x) { return (char) x; }
    static short asShort(int x) { return (short) x; }
    static boolean asBoolean(int x) { return x % 3 == 0; }
    static float asFloat(int x) { return x / 3f; }
    static long asLong(int x) { return (long) x << 31; }

    /** A method with the most parameter slots that the JVM allows. */
    static LongUnaryOperator widest() throws Exception {
        String descriptor = "(" + "JID".repeat(51) + ")J";
        StringBuilder pushes = new StringBuilder();
        StringBuilder sum = new StringBuilder("lconst_0,");
        for (int i = 0; i < 51; i++) {
            pushes.append(
                    "lload 1, ldc long " + i + ", ladd, bipush " + i + ", lload 1, l2d, ldc double " + i + ", dmul,");
            sum.append("ldc long 31, lmul, lload " + 5 * i + ", ladd, iload " + (5 * i + 2) + ", i2l, lxor, dload "
                    + (5 * i + 3) + ", d2l, lsub,");
        }
        return new Assembler("class public Widest implements java/util/function/LongUnaryOperator,"
                + "method static sum " + descriptor + "," + sum + "lreturn, method public applyAsLong (J)J," + pushes
                + "invokestatic Widest sum " + descriptor + ", lreturn").instantiate("Widest");
    }

    public static void main(String[] args) throws Exception {
        Wide[] targets = {new Adds(), new Permutes(), new Adds()::call, new Permutes()::call};
        Check.range("twenty arguments", 2 * Check.ROUNDS, i ->
                Double.doubleToLongBits(targets[i < Check.ROUNDS ? 0 : i % 4].call((byte) i, i / 3.0, (long) i << 32,
                        i / 7f, (char) -i, "text", (short) (i * 99), 0.5, i % 2 == 0, -i, 1.5f, i, 2.5, -i, 3.5f,
                        i * 1e3, i, 4.5, new int[] {i}, 77)));
        Check.range("rotated", Check.ROUNDS, i -> rotate(i % 9, i, 1L << 40, -3, i * 5L, 5, 6, 7));
        Check.range("swapped", Check.ROUNDS, i -> Double.doubleToLongBits(swap(i % 4, i + 1, 3, i + 2, 7)));
        Check.range("results", Check.ROUNDS, i -> asByte(i * 77) + asChar(-i) + asShort(i * 999)
                + (asBoolean(i) ? 1 : 0) + (long) asFloat(i) + asLong(i));
        Check.range("255 slots", Check.ROUNDS, widest()::applyAsLong);
    }
}
