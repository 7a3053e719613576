import harness.Benchmark;

/** Static calls that do little else: Fibonacci, Takeuchi and Ackermann. */
public final class Recursion extends Benchmark {
    Recursion() {
        super("Recursion", 514229009509L);
    }

    private static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    private static int takeuchi(int x, int y, int z) {
        return y >= x ? z : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
    }

    private static long ackermann(int m, long n) {
        if (m == 0) {
            return n + 1;
        }
        return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
    }

    @Override
    protected long iterate() {
        return fibonacci(29) * 1_000_000L + takeuchi(22, 16, 8) * 1000L + ackermann(3, 6);
    }

    public static void main(String[] args) throws Exception {
        new Recursion().run(args);
    }
}
