/** For emitters_test.cpp, which runs code of its own making in the place of these methods. */
class Emitted {
    static class Node {
        Node next;
        short small;
        double real;
    }

    static long number(long a, long b) {
        return 0;
    }

    static Object first(Object object) {
        return object;
    }

    static int quotientOr(int divisor, int fallback) {
        try {
            return quotient(divisor);
        } catch (RuntimeException e) {
            return fallback;
        }
    }

    static synchronized int quotient(int divisor) {
        return 100 / divisor;
    }

    static Object failure() {
        return new IllegalStateException("thrown");
    }

    static Object boxes() {
        return new Integer[] {-1, 0, 1};
    }
}
