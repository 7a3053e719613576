package loops;

import harness.Kernels;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import sun.misc.Unsafe;

/** Loops that reach their elements through methods. */
final class Accessors {
    private static final Unsafe UNSAFE = unsafe();

    private Accessors() {}

    static long sumDirectBuffer(ByteBuffer buffer) {
        long sum = 0;
        for (int at = 0; at < buffer.limit(); at += Integer.BYTES) {
            sum += buffer.getInt(at);
        }
        return sum;
    }

    static void writeBigEndian(int[] values, ByteBuffer buffer) {
        for (int i = 0; i < values.length; i++) {
            buffer.putInt(Integer.BYTES * i, values[i]);
        }
    }

    static void maskWords(byte[] bytes, int words, long mask) {
        for (int i = 0; i < words; i++) {
            long offset = Unsafe.ARRAY_BYTE_BASE_OFFSET + 8L * i;
            UNSAFE.putLong(bytes, offset, UNSAFE.getLong(bytes, offset) ^ mask);
        }
    }

    static int countSpaces(String text) {
        int count = 0;
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == ' ') {
                count++;
            }
        }
        return count;
    }

    private static Unsafe unsafe() {
        try {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return (Unsafe) instance.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void addTo(Kernels kernels) {
        kernels.add("sumDirectBuffer", data -> {
            ByteBuffer buffer = ByteBuffer.allocateDirect(Integer.BYTES * data.length).order(ByteOrder.LITTLE_ENDIAN);
            buffer.asIntBuffer().put(data.ints());
            return calls -> { while (calls-- > 0) data.use(sumDirectBuffer(buffer)); };
        });
        kernels.add("writeBigEndian", data -> {
            int[] values = data.ints();
            ByteBuffer buffer = ByteBuffer.wrap(data.bytes(Integer.BYTES * data.length));
            return calls -> { while (calls-- > 0) writeBigEndian(values, buffer); };
        });
        kernels.add("maskWords", data -> {
            byte[] bytes = data.bytes(Long.BYTES * data.length);
            return calls -> { while (calls-- > 0) maskWords(bytes, data.length, 0x123456789ABCDEFL); };
        });
        kernels.add("countSpaces", data -> {
            String text = new String(data.text(), StandardCharsets.ISO_8859_1);
            return calls -> { while (calls-- > 0) data.use(countSpaces(text)); };
        });
    }
}
