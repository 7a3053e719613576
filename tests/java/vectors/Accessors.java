package vectors;

import static support.Elements.*;
import static support.Sweep.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import sun.misc.Unsafe;
import support.Elements;
import support.Raw;

/** Loops that reach their elements through buffers, Unsafe and strings. */
public class Accessors {
    static final ByteOrder[] ORDERS = {ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN};
    static final Elements<ByteBuffer> HEAP = buffers(buffer -> buffer);
    static final Elements<ByteBuffer> SLICES = buffers(buffer -> buffer.position(3).slice().order(ORDERS[1]));
    static final Elements<ByteBuffer> DIRECT = Elements.directBuffers(ByteOrder.LITTLE_ENDIAN);
    static final VarHandle INT_VIEW = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    static final Unsafe UNSAFE = Raw.UNSAFE;
    static final long BASE = Unsafe.ARRAY_BYTE_BASE_OFFSET;
    static final long MEMORY = UNSAFE.allocateMemory(16_384);
    static final Elements<byte[]> RAW = BYTES.times(8).unchecked();

    static final Elements<String> LATIN_1 =
            new Elements<>(byte.class, 1, true, array -> new String((byte[]) array, StandardCharsets.ISO_8859_1));
    static final Elements<String> UTF_16 = new Elements<>(char.class, 1, true, array -> new String((char[]) array));

    static void heapBuffers() {
        fold("heap sum of bytes", HEAP, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += a.get(i);
            return sum;
        });
        fold("heap sum of ints", HEAP, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i++) sum += a.getInt(4 * i + k);
            return sum;
        });
        map("heap bytes", HEAP, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c.put(i + k, (byte) (a.get(i) ^ b.get(i)));
        });
        map("heap shorts", HEAP, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c.putShort(2 * i, (short) (a.getShort(2 * i + k) >> 1));
        });
        map("heap longs", HEAP, (a, b, c, lo, hi, k) -> {
            for (int at = 8 * lo; at < 8 * hi; at += 8) c.putLong(at + k, a.getLong(at) + 1);
        });
        map("heap to floats", HEAP, FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a.getFloat(4 * i) * 2;
        });
        map("heap from ints", INTS, HEAP, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c.putInt(4 * i + 1, a[i]);
        });
        map("heap by position", HEAP, (a, b, c, lo, hi, k) -> {
            a.position(lo);
            for (int i = lo; i < hi; i++) c.putChar((char) (a.get() + k));
        });
        fold("slice", SLICES, (a, b, lo, hi, k) -> {
            int hash = 0;
            for (int i = lo; i < hi; i++) hash = 31 * hash + a.getShort(2 * i);
            return hash;
        });
        map("view as ints", SLICES, (a, b, c, lo, hi, k) -> {
            IntBuffer ints = c.asIntBuffer();
            for (int i = lo; i < hi; i++) ints.put(i, ints.get(i + k) + i);
        });
        map("read-only at times", HEAP, (a, b, c, lo, hi, k) -> {
            ByteBuffer target = k == 60 ? c.asReadOnlyBuffer() : c;
            for (int i = lo; i < hi; i++) target.put(i, a.get(i));
        });
        map("limit in the way", HEAP, (a, b, c, lo, hi, k) -> {
            c.limit(Math.min(c.limit(), 700));
            for (int i = lo; i < hi; i++) c.putInt(4 * i, i);
        });
        map("buffer over the array that is read", BYTES.times(8), (a, b, c, lo, hi, k) -> {
            ByteBuffer target = ByteBuffer.wrap(c);
            for (int i = lo; i < hi; i++) target.putShort(2 * i + k, a[i]);
        });
        fold("either order", HEAP, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i++) sum += a.order(ORDERS[k & 1]).getLong(8 * i);
            return sum;
        });
        map("VarHandle view", BYTES.times(8), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) INT_VIEW.set(c, 4 * i + k, (int) INT_VIEW.get(a, 4 * i) + 1);
        });
    }

    static void directBuffers() {
        fold("direct sum of bytes", DIRECT, (a, b, lo, hi, k) -> {
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += a.get(i);
            return sum;
        });
        fold("direct sum of ints", DIRECT, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i++) sum += a.getInt(4 * i + k);
            return sum;
        });
        map("direct bytes", DIRECT, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c.put(i + k, (byte) (a.get(i) ^ b.get(i)));
        });
        map("direct shorts", DIRECT, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c.putShort(2 * i, (short) (a.getShort(2 * i + k) >> 1));
        });
        map("direct longs", DIRECT, (a, b, c, lo, hi, k) -> {
            for (int at = 8 * lo; at < 8 * hi; at += 8) c.putLong(at + k, a.getLong(at) + 1);
        });
        map("direct to floats", DIRECT, FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a.getFloat(4 * i) * 2;
        });
        map("direct from ints", INTS, DIRECT, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c.putInt(4 * i + 1, a[i]);
        });
        map("direct by position", DIRECT, (a, b, c, lo, hi, k) -> {
            a.position(lo);
            for (int i = lo; i < hi; i++) c.putChar((char) (a.get() + k));
        });
        map("two views of one memory", DIRECT, (a, b, c, lo, hi, k) -> {
            ByteBuffer ahead = c.slice(k & 63, c.capacity() - 64);
            for (int i = lo; i < hi; i++) ahead.put(i, (byte) (c.get(i) + 1));
        });
    }

    static void unsafe() {
        map("Unsafe bytes", RAW, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) UNSAFE.putByte(c, BASE + i + k, (byte) (UNSAFE.getByte(a, BASE + i) + 1));
        });
        map("Unsafe longs", RAW, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                long at = BASE + 8L * i;
                UNSAFE.putLong(c, at + k, UNSAFE.getLong(a, at) ^ UNSAFE.getLong(b, at));
            }
        });
        map("Unsafe ints over bytes", RAW, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) UNSAFE.putInt(c, BASE + 4L * i, a[i + k] * 0x01010101);
        });
        map("Unsafe stores that overlap", RAW, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) UNSAFE.putInt(c, BASE + i, i * k);
        });
        fold("Unsafe long counter", RAW, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (long at = BASE + lo; at < BASE + 4L * hi; at += 4) sum += UNSAFE.getInt(a, at);
            return sum;
        });
        fold("Unsafe mismatch", RAW, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (UNSAFE.getShort(a, BASE + 2L * i) != UNSAFE.getShort(b, BASE + 2L * i)) return i;
            }
            return -1;
        });
        map("Unsafe off the heap", INTS.unchecked(), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) UNSAFE.putInt(MEMORY + 4L * i, a[i]);
            for (int i = lo; i < hi - k; i++) {
                UNSAFE.putInt(MEMORY + 4L * (i + k), UNSAFE.getInt(MEMORY + 4L * i) + b[i]);
            }
            for (int i = lo; i < hi; i++) c[i] = UNSAFE.getInt(MEMORY + 4L * i);
        });
    }

    static void strings() {
        fold("Latin-1 count", LATIN_1, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a.charAt(i) > 'a' + k) count++;
            return count;
        });
        fold("Latin-1 hash", LATIN_1, (a, b, lo, hi, k) -> {
            int hash = 0;
            for (int i = lo; i < hi; i++) hash = 31 * hash + a.charAt(i);
            return hash;
        });
        fold("Latin-1 search", LATIN_1, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a.charAt(i) == k) return i;
            }
            return -1;
        });
        fold("Latin-1 mismatch", LATIN_1, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a.charAt(i) != b.charAt(i)) return i;
            }
            return -1;
        });
        map("Latin-1 copy", LATIN_1, CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a.charAt(i + k);
        });
        map("Latin-1 reversed to bytes", LATIN_1, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) a.charAt(hi + lo - 1 - i);
        });
        fold("UTF-16 count", UTF_16, (a, b, lo, hi, k) -> {
            int count = 0;
            for (int i = lo; i < hi; i++) if (a.charAt(i) > 'a' + k) count++;
            return count;
        });
        fold("UTF-16 hash", UTF_16, (a, b, lo, hi, k) -> {
            int hash = 0;
            for (int i = lo; i < hi; i++) hash = 31 * hash + a.charAt(i);
            return hash;
        });
        fold("UTF-16 search", UTF_16, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a.charAt(i) == k) return i;
            }
            return -1;
        });
        fold("UTF-16 mismatch", UTF_16, (a, b, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                if (a.charAt(i) != b.charAt(i)) return i;
            }
            return -1;
        });
        map("UTF-16 copy", UTF_16, CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a.charAt(i + k);
        });
        map("UTF-16 reversed to bytes", UTF_16, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) a.charAt(hi + lo - 1 - i);
        });
        fold("either coding", UTF_16, (a, b, lo, hi, k) -> {
            String text = k % 8 == 0 ? "caf\u00e9 au lait".repeat(30) : a;
            int sum = 0;
            for (int i = 0; i < text.length(); i++) sum += text.charAt(i);
            return sum;
        });
        fold("StringBuilder", LATIN_1, (a, b, lo, hi, k) -> {
            StringBuilder text = new StringBuilder(a);
            text.setLength(250);
            int sum = 0;
            for (int i = lo; i < hi; i++) sum += text.charAt(i);
            return sum;
        });
    }

    public static void main(String[] args) {
        heapBuffers();
        directBuffers();
        unsafe();
        strings();
    }
}
