// flags: -Xmx64m
package memory;

import java.util.function.IntFunction;
import sun.misc.Unsafe;
import support.Check;

/** No size of object wastes so much that 70% of the heap cannot be filled with it. Most lie just above a round one. */
public class ObjectsOfManySizes {
    static final int TOTAL_BYTES = 45 << 20;
    static final int HEADER_BYTES = 16;
    static final int SLOT_BYTES = Unsafe.ARRAY_OBJECT_INDEX_SCALE;
    static final int ROW = 500;
    static final int[] SIZES = {24, 136, 520, 1040, 1400, 2064, 2800, 4112, 6000, 8208, 16_400, 33_000, 66_000, 131_100, 300_000};

    interface Test {
        boolean isIntact(Object object, int number);
    }

    static boolean fills(int size, IntFunction<Object> maker, Test test) {
        int count = TOTAL_BYTES / ((size + 15 & -16) + SLOT_BYTES);
        Object[][] rows = new Object[count / ROW + 1][ROW];
        for (int i = 0; i < count; i++) rows[i / ROW][i % ROW] = maker.apply(i);
        for (int i = 0; i < count; i++) {
            if (!test.isIntact(rows[i / ROW][i % ROW], i)) return false;
        }
        return true;
    }

    public static void main(String[] args) {
        Object[] marks = {"a", "b", "c"};
        for (int size : SIZES) {
            int bytes = size - HEADER_BYTES, slots = bytes / SLOT_BYTES;
            Check.once(size + " B of bytes", () -> fills(size, number -> {
                byte[] array = new byte[bytes];
                array[0] = array[bytes - 1] = (byte) number;
                return array;
            }, (object, number) -> ((byte[]) object)[0] == (byte) number && ((byte[]) object)[bytes - 1] == (byte) number));
            Check.once(size + " B of references", () -> fills(size, number -> {
                Object[] array = new Object[slots];
                array[slots - 1] = marks[number % 3];
                return array;
            }, (object, number) -> ((Object[]) object)[slots - 1] == marks[number % 3]));
        }
    }
}
