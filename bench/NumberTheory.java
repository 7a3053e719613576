import harness.Benchmark;

/** Integer loops with division and remainder: Collatz chains, digit sums, divisors and modular powers. */
public final class NumberTheory extends Benchmark {
    private static final long MODULUS = 1_000_000_007;

    NumberTheory() {
        super("NumberTheory", 3977219567175L);
    }

    private static int collatzSteps(long n) {
        int steps = 0;
        while (n != 1) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            steps++;
        }
        return steps;
    }

    private static int digitSum(int n) {
        int sum = 0;
        for (; n > 0; n /= 10) {
            sum += n % 10;
        }
        return sum;
    }

    private static int gcd(int a, int b) {
        while (b != 0) {
            int remainder = a % b;
            a = b;
            b = remainder;
        }
        return a;
    }

    private static long power(long base, int exponent) {
        long result = 1;
        for (; exponent > 0; exponent >>= 1) {
            if ((exponent & 1) != 0) {
                result = result * base % MODULUS;
            }
            base = base * base % MODULUS;
        }
        return result;
    }

    @Override
    protected long iterate() {
        long total = 0;
        for (int n = 1; n <= 8000; n++) {
            total += collatzSteps(n) + digitSum(n * 104_729) + gcd(832_040, n) + power(n, n * 7919);
        }
        return total;
    }

    public static void main(String[] args) throws Exception {
        new NumberTheory().run(args);
    }
}
