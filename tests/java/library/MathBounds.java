package library;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import support.Check;

/** The inexact functions of Math keep to their error bounds, special cases and monotonicity where that is hard. */
public class MathBounds {
    /** The exact values are fixed-point numbers with this many bits after the point. */
    private static final int BITS = 1200, LOG_BITS = 160;
    private static final BigInteger HALF_PI = series(1, 2, BITS, true).add(series(1, 3, BITS, true)).shiftLeft(1);
    private static final BigInteger HALF_LN_2 = series(1, 3, LOG_BITS, false);
    private static final BigInteger HALF_LN_10 =
            HALF_LN_2.multiply(BigInteger.valueOf(3)).add(series(1, 9, LOG_BITS, false));

    private static final double SIGNALLING = Double.longBitsToDouble(0x7ff0000000000001L);
    private static final double[] SPECIAL = {Double.NaN, SIGNALLING, Double.longBitsToDouble(0xfff8000000000002L), 0.0,
        -0.0, 1, -1, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    private static final double[] POWERS =
            {0.25, -0.25, 0.5, -0.5, 2, -2, 4, -4, 3, -3, 0x1p60, -0x1p60, Double.MIN_VALUE};

    /** The arc tangent of a / b, or the hyperbolic one. */
    static BigInteger series(long a, long b, int bits, boolean alternates) {
        BigInteger above = BigInteger.valueOf(a), below = BigInteger.valueOf(b);
        BigInteger factor = alternates ? above.pow(2).negate() : above.pow(2), divisor = below.pow(2);
        BigInteger sum = BigInteger.ZERO, power = above.shiftLeft(bits).divide(below);
        for (int n = 1; power.signum() != 0; n += 2, power = power.multiply(factor).divide(divisor)) {
            sum = sum.add(power.divide(BigInteger.valueOf(n)));
        }
        return sum;
    }

    static boolean isWithinUlp(double result, BigInteger numerator, BigInteger denominator) {
        BigDecimal exact = new BigDecimal(numerator).divide(new BigDecimal(denominator), MathContext.DECIMAL128);
        return exact.subtract(new BigDecimal(result)).abs().doubleValue() < Math.ulp(exact.doubleValue());
    }

    static boolean isRightLog10(double x) {
        int exponent = Math.getExponent(x * (x < 1e-300 ? 0x1p60 : 1)) - (x < 1e-300 ? 60 : 0);
        long one = 1L << 52, significand = (long) Math.scalb(x, 52 - exponent);
        BigInteger halfLn = series(significand - one, significand + one, LOG_BITS, false)
                .add(HALF_LN_2.multiply(BigInteger.valueOf(exponent)));
        return x == 1 ? Math.log10(x) == 0 : isWithinUlp(Math.log10(x), halfLn, HALF_LN_10);
    }

    /** Of the form n * 2^scale, with n from the continued fraction of 2^scale / (pi/2). */
    static double nearMultipleOfHalfPi(int scale) {
        BigInteger[] remainders = {HALF_PI, BigInteger.ONE.shiftLeft(BITS + scale).mod(HALF_PI)};
        for (long previous = 0, n = 1; ; ) {
            BigInteger[] step = remainders[0].divideAndRemainder(remainders[1]);
            if (step[0].doubleValue() * n + previous >= 0x1p53) return Math.scalb((double) n, scale);
            n = previous + step[0].longValue() * (previous = n);
            remainders = new BigInteger[] {remainders[1], step[1]};
        }
    }

    /** The distance to the multiple is so small that it is its own sine and tangent. */
    static boolean isRightNearMultiple(double x) {
        BigInteger one = BigInteger.ONE.shiftLeft(BITS);
        BigInteger fixed = BigInteger.valueOf((long) Math.scalb(x, 52 - Math.getExponent(x)))
                .shiftLeft(BITS + Math.getExponent(x) - 52);
        BigInteger quarters = fixed.add(HALF_PI.shiftRight(1)).divide(HALF_PI);
        BigInteger rest = fixed.subtract(quarters.multiply(HALF_PI));
        BigInteger signed = quarters.testBit(1) ? rest.negate() : rest;
        return quarters.testBit(0)
                ? isWithinUlp(-Math.cos(-x), signed, one) && isWithinUlp(-Math.tan(x), one, rest)
                : isWithinUlp(-Math.sin(-x), signed, one) && isWithinUlp(Math.tan(x), rest, one);
    }

    /** By Taylor's series, after taking away whole turns. */
    static boolean isRightWave(double x, boolean isSine) {
        BigInteger one = BigInteger.ONE.shiftLeft(LOG_BITS);
        BigInteger angle = new BigDecimal(x).multiply(new BigDecimal(one)).toBigInteger()
                .remainder(HALF_PI.shiftRight(BITS - LOG_BITS - 2));
        BigInteger sum = BigInteger.ZERO, term = isSine ? angle : one;
        for (long n = isSine ? 2 : 1; term.signum() != 0; n += 2) {
            sum = sum.add(term);
            term = term.multiply(angle.pow(2)).divide(BigInteger.valueOf(-n * (n + 1)).shiftLeft(2 * LOG_BITS));
        }
        return isWithinUlp(isSine ? Math.sin(x) : Math.cos(x), sum, one);
    }

    static boolean isRightWholePower(double base, int exponent) {
        double result = Math.pow(base, exponent);
        double below = Math.pow(base, Math.nextDown((double) exponent));
        double above = Math.pow(base, Math.nextUp((double) exponent));
        BigDecimal error = new BigDecimal(base).pow(exponent).subtract(new BigDecimal(result));
        boolean isMonotonic = base < 0 || Math.min(below, above) <= result && result <= Math.max(below, above);
        return isMonotonic && error.abs().doubleValue() < Math.ulp(result);
    }

    /** Lists the results for the special values, and shows if a later tier gives another. */
    static void special(String label, DoubleUnaryOperator f) {
        Check.hot(label, () -> {
            double[] results = new double[SPECIAL.length];
            for (int i = 0; i < results.length; i++) {
                results[i] = Math.abs(SPECIAL[i]) == 1 && !label.startsWith("log") ? 0 : f.applyAsDouble(SPECIAL[i]);
            }
            return results;
        });
    }

    static void specialPowers(double special) {
        Check.hot("pow with " + special, () -> {
            List<Double> results = new ArrayList<>();
            for (double other : SPECIAL) results.add(Math.pow(special, other));
            for (double other : POWERS) {
                results.add(Math.pow(special, other));
                if (special != -1) results.add(Math.pow(other, special));
            }
            return results;
        });
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        int wrong = 0;
        for (int i = 0; i < 1500; i++) {
            double near = 1 + Math.scalb(random.nextDouble() - 0.5, -random.nextInt(52));
            double anywhere = Math.scalb(1 + random.nextDouble(), random.nextInt(2098) - 1074);
            for (double x : new double[] {near, anywhere, 0.4 + 2 * random.nextDouble()}) {
                wrong += isRightLog10(x) ? 0 : 1;
            }
        }
        Check.print("logarithms too far off", wrong);
        Check.range("powers of ten", 616,
                n -> Double.doubleToLongBits(Math.log10(Double.parseDouble("1e" + (n - 307)))));
        Check.range("log10 rises", 4096, i -> {
            double x = Math.scalb(1 + i % 256 / 256.0, i / 256 - 8);
            return Math.log10(Math.nextDown(x)) <= Math.log10(x) && Math.log10(x) <= Math.log10(Math.nextUp(x)) ? 1 : 0;
        });

        wrong = 0;
        for (int scale = -40; scale < 970; scale += scale < 0 ? 1 : 7) {
            wrong += isRightNearMultiple(nearMultipleOfHalfPi(scale)) ? 0 : 1;
        }
        for (int i = -300; i < 300; i++) {
            double betweenPoints = (i + 0.5) * Math.PI / 128;
            for (double x : new double[] {betweenPoints, Math.scalb(random.nextDouble(), i % 25)}) {
                wrong += isRightWave(x, true) && isRightWave(x, false) ? 0 : 1;
            }
        }
        Check.print("angles too far off", wrong);

        wrong = 0;
        for (int i = 0; i < 1000; i++) {
            double near = 1 + Math.scalb(random.nextDouble() - 0.5, -random.nextInt(52));
            double anywhere = Math.scalb(random.nextBoolean() ? near : -near, random.nextInt(116) - 58);
            wrong += isRightWholePower(near, 2 + i % 16) && isRightWholePower(anywhere, 2 + i % 16) ? 0 : 1;
        }
        Check.print("whole powers too far off", wrong);

        Check.range("half powers", 20_000, n -> Math.pow(n * 1.5, 0.5) == Math.sqrt(n * 1.5) ? 1 : 0);
        Check.range("whole powers", 36 * 10, i -> (long) Math.pow(i % 36 - 18, i / 36));
        for (double special : SPECIAL) specialPowers(special);
        special("sin", x -> Math.sin(x));
        special("cos", x -> Math.cos(x));
        special("tan", x -> Math.tan(x));
        special("exp", x -> Math.exp(x));
        special("log", x -> Math.log(x));
        special("log10", x -> Math.log10(x));
    }
}
