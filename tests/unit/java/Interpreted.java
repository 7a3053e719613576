/** Methods for interpreter_test.cpp. Each test has its own, since the VM and its counts are shared. */
public class Interpreted {
    abstract static class Shape {
        abstract int corners();
    }

    static class Triangle extends Shape {
        int corners() {
            return 3;
        }
    }

    static class Square extends Shape {
        int corners() {
            return 4;
        }
    }

    static class Circle extends Shape {
        int corners() {
            return 0;
        }
    }

    static class Box {
        int content;

        int content() {
            return content;
        }

        void fill(int value) {
            content = value;
        }
    }

    static class SlowToStart {
        static int value = 5;
        static int seenWhileStarting = readSlowToStart();
    }

    static int counter = 7;

    static int sumOfThree(int a, int b) {
        int c = a + b;
        return a + b + c;
    }

    static int readCounter() {
        return counter;
    }

    static int readSlowToStart() {
        return SlowToStart.value;
    }

    static Shape shape(int kind) {
        return kind == 0 ? new Triangle() : kind == 1 ? new Square() : new Circle();
    }

    static int cornersOf(Shape shape) {
        return shape.corners();
    }

    static int throughBox(int rounds) {
        Box box = new Box();
        for (int i = 0; i < rounds; i++) {
            box.fill(box.content() + 2);
        }
        return box.content();
    }

    static int countOdd(int limit) {
        int odd = 0;
        for (int i = 0; i < limit; i++) {
            if (i % 2 == 1) {
                odd++;
            }
        }
        return odd;
    }

    static int divideOrZero(int a, int b) {
        try {
            return a / b;
        } catch (ArithmeticException e) {
            return 0;
        }
    }

    static int calledOften() {
        return 1;
    }

    static int spin(int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += 2;
        }
        return sum;
    }

    static int larger(long a, long b) {
        return a > b ? 1 : 2;
    }

    static synchronized long inner(int divisor) {
        return 1000 / divisor;
    }

    static long outer(long base, int divisor) {
        try {
            return base + inner(divisor);
        } catch (ArithmeticException e) {
            return -1;
        }
    }
}
