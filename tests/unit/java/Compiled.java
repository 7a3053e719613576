/** For jit_test.cpp. Each test has methods of its own, since a method keeps its profile and its code. */
class Compiled {
    // --- Flow graphs ---

    static int larger(int a, int b) {
        int result;
        if (a > b) result = a;
        else result = b;
        return result;
    }

    static int quotientOr(int a, int b, int fallback) {
        try {
            fallback = a / b;
            fallback = fallback / a;
        } catch (ArithmeticException e) {
            return fallback;
        }
        return a;
    }

    static int sum(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) sum += values[i];
        return sum;
    }

    static int sumOr(int[] values) {
        int sum = 0;
        try {
            for (int i = 0; i < values.length; i++) sum += 100 / values[i];
            return sum;
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static int retry(int[] values, int i) {
        while (true) {
            try {
                if (values[i] == 0) return i;
                i++;
            } catch (ArrayIndexOutOfBoundsException e) {
                i = 0;
            }
        }
    }

    static double nested(int rows, double step) {
        double total = 0;
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < row; column++) total += step;
        }
        return total;
    }

    // --- Inline caches ---

    interface Shape {
        int corners();
    }

    static Shape shape(int corners) {
        return switch (corners) {
            case 3 -> () -> 3;
            case 4 -> () -> 4;
            default -> () -> 0;
        };
    }

    static int cornersOf(Shape shape) {
        return shape.corners();
    }

    static int sharedCorners(Shape shape) {
        return shape.corners();
    }

    static int firstUser(Shape shape) {
        return sharedCorners(shape);
    }

    static int secondUser(Shape shape) {
        return sharedCorners(shape);
    }

    static int outerUser(Shape shape) {
        return firstUser(shape);
    }

    // --- Guards ---

    static class Animal {
        int legs() {
            return 4;
        }
    }

    static class Dog extends Animal {}

    static class Hen extends Animal {
        @Override
        int legs() {
            return 2;
        }
    }

    static Object dog() {
        return new Dog();
    }

    static Object hen() {
        return new Hen();
    }

    static long legsPlus(Animal animal, long extra) {
        return extra + animal.legs();
    }

    static int sidesOf(Shape shape) {
        return 100 + shape.corners();
    }

    static synchronized int halfOfEven(int n) {
        return n % 2 == 0 ? n / 2 : -n;
    }

    static int scaledHalf(int n) {
        return 10 * n + halfOfEven(n);
    }

    static int clamp(int n) {
        return n > 1000 ? 1000 : n;
    }

    // --- Tiers ---

    static int sign(int n) {
        return n < 0 ? -1 : 1;
    }

    static long series(int n) {
        long sum = 0;
        for (int i = 1; i <= n; i++) sum += i;
        return sum;
    }

    // --- On-stack replacement ---

    static long triangle(int n) {
        long sum = 0;
        for (int i = 1; i <= n; i++) sum += i;
        return sum;
    }

    static int twoLoops(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += 1;
        for (int i = 0; i < n; i++) sum += 100;
        return sum;
    }
}
