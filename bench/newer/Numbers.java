package newer;

import java.util.Arrays;
import java.util.Random;

final class Numbers {
    private sealed interface Shape {}
    private record Square(int side) implements Shape {}
    private record Rectangle(int width, int height) implements Shape {}
    private record Point() implements Shape {}

    private static final long[] LONGS = new Random(1).longs(4000).toArray();
    private static final Shape[] SHAPES = Arrays.stream(LONGS).mapToObj(bits -> switch ((int) bits & 3) {
        case 0 -> new Square((int) (bits >>> 60));
        case 1 -> new Point();
        default -> new Rectangle((int) (bits >>> 60), 3);
    }).toArray(Shape[]::new);

    static long halfFloats() {
        float[] floats = new float[LONGS.length];
        short[] halves = new short[LONGS.length];
        for (int i = 0; i < floats.length; i++) floats[i] = (LONGS[i] >> 48) / 64f;
        for (int round = 0; round < 100; round++) {
            for (int i = 0; i < floats.length; i++) halves[i] = Float.floatToFloat16(floats[i]);
            for (int i = 0; i < floats.length; i++) floats[i] = Float.float16ToFloat(halves[i]);
        }
        return Arrays.hashCode(floats);
    }

    static long unsigned() {
        long sum = 0;
        for (int round = 0; round < 50; round++) {
            for (long value : LONGS) {
                sum += Long.divideUnsigned(value, round + 3) + Integer.remainderUnsigned((int) value, round + 7);
                sum += Long.compareUnsigned(value, sum) + Math.unsignedMultiplyHigh(value, round);
            }
        }
        return sum;
    }

    static long compressBits() {
        long sum = 0;
        for (int round = 0; round < 100; round++) {
            for (long mask : LONGS) sum += Long.compress(sum + round, mask) + Integer.expand(round, (int) mask);
        }
        return sum;
    }

    static long patternSwitch() {
        long sum = 0;
        for (int round = 0; round < 100; round++) {
            for (Shape shape : SHAPES) {
                sum += switch (shape) {
                    case Square(int side) -> side * side;
                    case Rectangle(int width, int height) -> width * height;
                    case Point point -> 0;
                };
            }
        }
        return sum;
    }
}
