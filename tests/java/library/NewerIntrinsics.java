// java: 21 25
package library;

import java.util.Arrays;
import java.util.Random;

/** Half floats and moving bits, which Java 21 and 25 leave to the VM. */
public class NewerIntrinsics {
    static void halves(Random random) {
        short[] halves = new short[1 << 16];
        float[] floats = new float[halves.length + 5];
        int[] widened = new int[floats.length];
        for (int i = 0; i < halves.length; i++) halves[i] = (short) i;
        for (int round = 0; round < 6; round++) {
            for (int i = 0; i < halves.length; i++) floats[i] = Float.float16ToFloat(halves[i]);
            System.out.println(Arrays.hashCode(floats));
            for (int i = 0; i < floats.length; i++) floats[i] = (random.nextFloat() - 0.5f) * (1 << i % 20) / 7;
            for (int i = 0; i < floats.length; i++) widened[i] = Float.floatToFloat16(floats[i]) + 1;
            for (int i = 0; i < halves.length; i++) halves[i] = Float.floatToFloat16(floats[i]);
            System.out.println(Arrays.hashCode(halves) + " " + Arrays.hashCode(widened));
        }
    }

    static void bits(Random random) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            long value = random.nextLong(), mask = i % 9 == 0 ? -(i & 1) : random.nextLong();
            sum = sum * 31 + Long.compress(value, mask) - Long.expand(value, mask);
            sum = sum * 31 + Integer.compress((int) value, (int) mask) - Integer.expand((int) value, (int) mask);
        }
        System.out.println(sum);
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        halves(random);
        bits(random);
    }
}
