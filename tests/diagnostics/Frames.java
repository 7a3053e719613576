/** Small methods for -Xtrace:frames. The tests name its lines and bytecode indices. */
public class Frames {
    static int add(int a, int b) {
        int c = a + b;
        return a + b + c;
    }

    static double slots(long wide) {
        {
            int first = 7;
            wide += first;
        }
        int n = wide > 0 ? 1 : 2;
        {
            String gone = "text";
            n += gone.length();
        }
        n++;
        double half = wide / 2.0;
        return half + n;
    }

    interface Named {
        String name();
    }

    static class Animal implements Named {
        int legs = 4;

        public String name() {
            return "animal";
        }

        int legs() {
            return legs;
        }
    }

    static class Bird extends Animal {
        @Override
        int legs() {
            return 2;
        }
    }

    static String describe(Animal animal) {
        Named named = animal;
        return named.name() + animal.legs();
    }

    static int divide(int a, int b) {
        return a / b;
    }

    static int recover(int b) {
        try {
            return divide(1, b);
        } catch (IllegalStateException e) {
            return -1;
        } catch (ArithmeticException e) {
            return -2;
        }
    }

    static int choose(int key) {
        int[][] table = new int[2][3];
        switch (key) {
            case 1: return table[1][2] += 5;
            case 2: return Math.abs(-300);
            case 3: return 100000;
            default: return new char[key].length;
        }
    }

    static int step(int total) {
        return total + 1;
    }

    static int hot() {
        int total = 0;
        for (int i = 0; i < 300; i++) total = step(total);
        return total;
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(add(2, 3) + " " + slots(4) + " " + describe(new Bird()) + " " + recover(0));
        System.out.println(choose(1) + choose(2) + choose(4) + " " + new Animal().legs() + " " + hot());
        Thread other = new Thread(() -> divide(8, 2));
        other.start();
        other.join();
    }
}
