// flags: -Xmx24m
package library;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import support.Check;

/** An operation whose result does not fit throws, and leaves its operands usable. So does one on a small stack. */
public class BigNumbersInFullHeap {
    static final BigInteger LARGE = BigInteger.ONE.shiftLeft(400_000).subtract(BigInteger.TEN);

    static void untilFull(String label, Supplier<BigInteger> operation) {
        BigInteger expected = operation.get();
        List<BigInteger> kept = new ArrayList<>(10_000);
        boolean isRight = true;
        try {
            while (true) {
                kept.add(operation.get());
                isRight &= kept.get(kept.size() - 1).equals(expected);
            }
        } catch (OutOfMemoryError e) {
            kept.clear();
        }
        Check.print(label, isRight && operation.get().equals(expected));
    }

    public static void main(String[] args) throws InterruptedException {
        BigInteger factor = BigInteger.valueOf(7).pow(30);
        untilFull("add", () -> LARGE.add(LARGE));
        untilFull("multiply", () -> LARGE.multiply(factor));
        untilFull("divide", () -> LARGE.divide(factor));
        Thread small = new Thread(null, () -> Check.print("small stack", LARGE.multiply(LARGE).hashCode()), "small", 1);
        small.start();
        small.join();
    }
}
