// flags: -Xmx128m
package memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import support.Check;

/** An array is replaced by ever larger ones, and smaller arrays stay between them. The holes do not fill the heap. */
public class GrowingArrays {
    static final int STEP = 1 << 20;
    static final int STEPS = 38;

    static Object bytes(int keptBytes) {
        List<byte[]> kept = new ArrayList<>();
        byte[] array = {};
        for (int step = 1; step <= STEPS; step++) {
            array = Arrays.copyOf(array, step * STEP);
            array[array.length - 1] = (byte) step;
            kept.add(new byte[keptBytes]);
        }
        int sum = 0;
        for (int step = 1; step <= STEPS; step++) sum += array[step * STEP - 1];
        return List.of(sum, kept.size());
    }

    public static void main(String[] args) {
        for (int keptBytes : new int[] {3000, 20_000, 150_000}) {
            Check.once("beside arrays of " + keptBytes + " B", () -> bytes(keptBytes));
        }
    }
}
