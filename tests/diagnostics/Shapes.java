/** Hot methods for -Xjit:disasm and -Xjit:inlining. The tests name its lines. */
public class Shapes {
    interface Shape {
        double area();
    }

    static class Circle implements Shape {
        double radius = 2;

        public double area() {
            return 3.14 * radius * radius;
        }
    }

    static int measured;

    static double measure(Shape[] shapes, int index) {
        double area = shapes[index].area();
        measured++;
        return Math.sqrt(area);
    }

    static final Shape[] MANY = {() -> 1, () -> 2, () -> 3, () -> 4, () -> 5, () -> 6, () -> 7, () -> 8};

    static double any(int i) {
        return MANY[i & 7].area();
    }

    static int twice(int n) {
        return 2 * n;
    }

    static long keep(int kept) {
        long time = System.nanoTime();
        return time == 0 ? 0 : kept;
    }

    // It is hot through its loop before it is through its calls.
    static int sum(int[] values) {
        int total = 0;
        for (int i = 0; i < values.length; i++) total += twice(values[i]);
        return total;
    }

    static String choose(int key) {
        switch (key) {
            case 0: return "zero";
            case 1: return "one";
            case 2: return "two";
            case 3: return "three";
            case 4: return "four";
            case 5: return "five";
            case 6: return "six";
            default: return "many";
        }
    }

    public static void main(String[] args) {
        Shape[] shapes = {new Circle(), () -> 9};
        int[] values = new int[20];
        double total = sum(values) + sum(new int[25_000]);
        for (int i = 0; i < 30_000; i++)
            total += measure(shapes, 0) + any(i) + keep(i) + sum(values) + choose(i & 7).length();
        System.out.println((long) total + " " + measure(shapes, 1));
    }
}
