package library;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import support.Check;

/** BigInteger's word loops, with odd and even lengths and every carry taken. */
public class BigNumbers {
    static BigInteger number(int index) {
        int bits = 32 * (index % 24) + index % 3 * 15 + 1;
        BigInteger magnitude = index % 5 == 0
                ? BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE)
                : new BigInteger(bits, new Random(index)).setBit(bits - 1);
        return index % 7 == 0 ? magnitude.negate() : magnitude;
    }

    /** Its ints are mostly all zeros or all ones, so that carries run far, and hang on the top one. */
    static BigInteger edgy(int ints, int seed) {
        Random random = new Random(seed);
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * ints);
        while (bytes.hasRemaining()) {
            int[] choices = {0, 1, -1, -1, 1 << 31, random.nextInt()};
            bytes.putInt(choices[random.nextInt(choices.length)]);
        }
        return new BigInteger(seed % 3 == 0 ? -1 : 1, bytes.array());
    }

    /** Sizes lie on either side of where C++, and then each of Java's quicker methods, takes over. */
    static void longOperands() {
        Check.range("add", 2500, i -> edgy(12 + i % 11, i).add(edgy(i / 11 % 24, i / 2)).hashCode());
        Check.range("multiply by an int", 2500, i -> edgy(13 + i % 7, i).multiply(edgy(1, i / 3)).hashCode());
        int[] sizes = {0, 1, 3, 4, 7, 79, 80, 129, 170, 241};
        Check.range("pairs", 2 * sizes.length * sizes.length, i -> {
            BigInteger a = edgy(sizes[i % 10], i), b = edgy(sizes[i / 10 % 10], i / 2);
            long digest = Arrays.hashCode(new Object[] {a.multiply(b), a.multiply(a), a.toString(i % 39)});
            return digest + Arrays.hashCode(a.divideAndRemainder(b))
                    + Check.mix(a.divide(b).hashCode(), a.remainder(b).hashCode());
        });
        Check.range("gcd", 300, i -> edgy(i % 9, i).multiply(edgy(2, i)).gcd(edgy(i / 9 % 9, i + 1)).hashCode());
        Check.range("modInverse", 300, i -> edgy(i % 9, i).modInverse(edgy(i / 9 % 9, i + 1)).hashCode());
        Check.range("any modPow", 200,
                i -> edgy(i % 9, i).modPow(edgy(i % 2, i / 2), edgy(i / 9 % 9, i + 1).abs()).hashCode());
        BigInteger some = edgy(9, 1);
        Check.print("zero is shared", some.multiply(some).remainder(some) == BigInteger.ZERO);
    }

    public static void main(String[] args) {
        Check.range("multiply", 1500, i -> number(i).multiply(number(i / 24)).hashCode());
        Check.range("square", 600, i -> number(i).pow(2).hashCode());
        Check.range("divide", 600,
                i -> number(i).divide(number(i / 24)).add(number(i).remainder(number(i / 7))).hashCode());
        Check.range("shift", 1500, i -> number(i).shiftLeft(i % 70).subtract(number(i).shiftRight(i % 67)).hashCode());
        Check.range("modPow", 48,
                i -> number(i + 1).modPow(BigInteger.valueOf(65537), number(i).abs().setBit(0)).hashCode());
        longOperands();
        BigInteger large = BigInteger.valueOf(7).pow(6000);
        Check.print("large", large.multiply(large.add(BigInteger.TEN)).toString().hashCode());
        Check.print("decimal",
                BigDecimal.valueOf(2).sqrt(new MathContext(50)).divide(new BigDecimal("0.3"), MathContext.DECIMAL128));
    }
}
