package library;

import java.util.Arrays;
import java.util.stream.IntStream;
import sun.misc.Unsafe;
import support.Check;
import support.Raw;

/** Copies within one array, up and down, at every small length and alignment. */
public class OverlappingCopies {
    static final int STARTS = 18;
    static final int LENGTHS = 70;
    static final int SIZE = STARTS + LENGTHS;

    interface Copy {
        int hashAfter(int from, int to, int length);
    }

    static void check(String label, Copy copy) {
        Check.range(label, STARTS * STARTS * LENGTHS,
                i -> copy.hashAfter(i % STARTS, i / STARTS % STARTS, i / STARTS / STARTS));
    }

    public static void main(String[] args) {
        int[] ints = IntStream.range(0, SIZE).map(i -> (i + 1) * 0x9E3779B9).toArray();
        long[] longs = Arrays.stream(ints).mapToLong(i -> i * 0x9E3779B97F4A7C15L).toArray();
        Object[] boxes = Arrays.stream(ints).boxed().toArray();
        byte[] bytes = new byte[SIZE];
        char[] chars = new char[SIZE];
        for (int i = 0; i < SIZE; i++) {
            bytes[i] = (byte) ints[i];
            chars[i] = (char) ints[i];
        }
        check("bytes", (from, to, length) -> {
            byte[] array = bytes.clone();
            System.arraycopy(array, from, array, to, length);
            return Arrays.hashCode(array);
        });
        check("chars", (from, to, length) -> {
            char[] array = chars.clone();
            System.arraycopy(array, from, array, to, length);
            return Arrays.hashCode(array);
        });
        check("ints", (from, to, length) -> {
            int[] array = ints.clone();
            System.arraycopy(array, from, array, to, length);
            return Arrays.hashCode(array);
        });
        check("longs", (from, to, length) -> {
            long[] array = longs.clone();
            System.arraycopy(array, from, array, to, length);
            return Arrays.hashCode(array);
        });
        check("references", (from, to, length) -> {
            Object[] array = boxes.clone();
            System.arraycopy(array, from, array, to, length);
            return Arrays.hashCode(array);
        });
        long base = Unsafe.ARRAY_BYTE_BASE_OFFSET;
        check("copyMemory", (from, to, length) -> {
            byte[] array = bytes.clone();
            Raw.UNSAFE.copyMemory(array, base + from, array, base + to, length);
            return Arrays.hashCode(array);
        });
        check("setMemory", (value, to, length) -> {
            byte[] array = bytes.clone();
            Raw.UNSAFE.setMemory(array, base + to, length, (byte) (value * 15));
            return Arrays.hashCode(array);
        });
    }
}
