package library;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;
import support.Check;
import support.Edges;

/** Arrays.sort goes to vector code. It must keep the extremes, order zeros and NaN, and stay in its range. */
public class Sorts {
    static final Random RANDOM = new Random(1);

    static IntToLongFunction shape(int number, int length) {
        return switch (number) {
            case 0 -> i -> RANDOM.nextLong();
            case 1 -> i -> RANDOM.nextInt(2) - 1;
            case 2 -> i -> RANDOM.nextInt(9) - 4;
            case 3 -> i -> Edges.LONGS[RANDOM.nextInt(Edges.LONGS.length)];
            case 4 -> i -> i % 10 == 9 ? RANDOM.nextInt() : i;
            case 5 -> i -> i < length / 2 ? -i : RANDOM.nextInt();
            default -> i -> i == 5 ? -1 : 7;
        };
    }

    static long sorted(int length, int shape, boolean inParallel) {
        long[] longs = new long[length + 2];
        Arrays.setAll(longs, shape(shape, length));
        int[] ints = new int[longs.length];
        float[] floats = new float[longs.length];
        double[] doubles = new double[longs.length];
        for (int i = 0; i < longs.length; i++) {
            ints[i] = Long.hashCode(longs[i]) ^ (int) (longs[i] >> 63);
            doubles[i] = shape == 3 ? Edges.DOUBLES[RANDOM.nextInt(Edges.DOUBLES.length)] : longs[i] / 3.0;
            floats[i] = (float) doubles[i];
        }
        if (inParallel) {
            Arrays.parallelSort(ints);
            Arrays.parallelSort(longs);
            Arrays.parallelSort(floats);
            Arrays.parallelSort(doubles);
        } else {
            Arrays.sort(ints, 1, length + 1);
            Arrays.sort(longs, 1, length + 1);
            Arrays.sort(floats, 1, length + 1);
            Arrays.sort(doubles, 1, length + 1);
        }
        return Arrays.deepHashCode(new Object[] {ints, longs, floats, doubles});
    }

    public static void main(String[] args) {
        Check.range("long", 7, i -> sorted(70_000, i, i % 3 == 1));
        Check.range("each length", 700, i -> sorted(i, i % 7, false));
        Check.range("extremes", 300, i -> sorted(i, 3, false));
    }
}
