/** Loops for docs/vectors.md. */
public class Sums {
    static int countAbove(byte[] values, int limit) {
        int count = 0;
        for (byte value : values) {
            if (value > limit) count++;
        }
        return count;
    }

    static void histogram(byte[] values, int[] counts) {
        for (byte value : values) counts[value & 0xff]++;
    }

    static double total(double[] values) {
        double sum = 0;
        for (double value : values) sum += value;
        return sum;
    }

    static int last(int[] values) { return values[values.length - 1]; }

    public static void main(String[] arguments) {
        byte[] bytes = new byte[256];
        double[] reals = new double[256];
        int[] counts = new int[256];
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) i;
        double sum = 0;
        for (int i = 0; i < 1000; i++) {
            histogram(bytes, counts);
            sum += countAbove(bytes, i % 100) + total(reals) + last(counts);
        }
        System.out.println(sum);
    }
}
