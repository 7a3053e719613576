package library;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Random;

/** Large numbers, the functions of Math, and dates. */
final class Numbers {
    private static final int[] NUMBERS = Inputs.ints(2000);

    private Numbers() {}

    private static BigInteger odd(int bits, int seed) {
        return new BigInteger(bits, new Random(seed)).setBit(bits - 1).setBit(0);
    }

    static long modPow(int bits, int rounds) {
        BigInteger value = odd(bits - 1, 1), exponent = odd(bits, 2), modulus = odd(bits, 3);
        for (int round = 0; round < rounds; round++) value = value.modPow(exponent, modulus);
        return value.longValue();
    }

    static long multiply(int bits, int rounds) {
        BigInteger first = odd(bits, 1), second = odd(bits, 2);
        long sum = 0;
        for (int round = 0; round < rounds; round++) sum += first.multiply(second).bitLength();
        return sum + first.multiply(second).longValue();
    }

    static long factorial() {
        BigInteger product = BigInteger.ONE;
        for (int n = 2; n <= 3000; n++) product = product.multiply(BigInteger.valueOf(n));
        return product.hashCode();
    }

    static long addAndShift() {
        BigInteger first = odd(4000, 1), second = odd(4000, 2);
        for (int round = 0; round < 4000; round++) first = first.shiftLeft(3).add(second).shiftRight(4);
        return first.longValue();
    }

    static long divide() {
        BigInteger dividend = odd(4000, 1), divisor = odd(2000, 2);
        long sum = 0;
        for (int round = 0; round < 200; round++) {
            sum += dividend.add(BigInteger.valueOf(round)).mod(divisor).intValue();
        }
        return sum;
    }

    static long printLarge() {
        return odd(50_000, 1).toString().hashCode();
    }

    static long money() {
        BigDecimal rate = new BigDecimal("1.0725"), total = BigDecimal.ZERO;
        for (int round = 0; round < 30; round++) {
            for (int cents : NUMBERS) {
                total = total.add(BigDecimal.valueOf(cents, 2).multiply(rate).setScale(2, RoundingMode.HALF_EVEN));
            }
        }
        return total.longValue();
    }

    // The functions of Math may differ in the last bit from one VM to the next, so their sums are rounded.

    static long trigonometry() {
        double sum = 0;
        for (int i = 0; i < 40_000; i++) sum += Math.sin(i * 0.001) + Math.cos(i * 0.002) + Math.atan2(i, 500);
        return Math.round(sum);
    }

    static long powers() {
        double sum = 0;
        for (int i = 1; i < 40_000; i++) sum += Math.exp(i * 0.0001) + Math.log(i) + Math.pow(i, 0.37);
        return Math.round(sum);
    }

    static long exactArithmetic() {
        long sum = 0;
        for (int round = 1; round <= 200; round++) {
            for (int n : NUMBERS) {
                sum = Math.addExact(sum, Math.multiplyExact((long) n, round));
                sum += Math.floorMod(Math.subtractExact(n, 9), 7);
            }
        }
        return sum;
    }

    static long rounding() {
        long sum = 0;
        for (int round = 1; round <= 200; round++) {
            for (int n : NUMBERS) {
                double x = n * 0.01 - round;
                sum += Math.round(x) + (long) Math.copySign(Math.signum(x), round - 100);
            }
        }
        return sum;
    }

    static long random() {
        Random random = new Random(1);
        long sum = 0;
        for (int round = 0; round < 50_000; round++) sum += random.nextInt(1000) + (long) (random.nextDouble() * 10);
        return sum;
    }

    static long dates() {
        LocalDate date = LocalDate.of(2000, 1, 1);
        long sum = 0;
        for (int round = 0; round < 3000; round++) {
            date = LocalDate.parse(date.plusDays(round % 40).toString());
            sum += date.getDayOfWeek().ordinal();
        }
        return sum;
    }
}
