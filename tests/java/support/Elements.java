package support;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import sun.misc.Unsafe;

/**
 * What a loop reads or writes: an array, or a view of one. It has {@code scale} elements for each value of the
 * loop's counter. Where accesses are not checked, nothing may be null or too short.
 */
public record Elements<A>(Class<?> type, int scale, boolean isChecked, Function<Object, A> view) {
    public static final Elements<boolean[]> BOOLEANS = of(boolean[].class);
    public static final Elements<byte[]> BYTES = of(byte[].class);
    public static final Elements<short[]> SHORTS = of(short[].class);
    public static final Elements<char[]> CHARS = of(char[].class);
    public static final Elements<int[]> INTS = of(int[].class);
    public static final Elements<long[]> LONGS = of(long[].class);
    public static final Elements<float[]> FLOATS = of(float[].class);
    public static final Elements<double[]> DOUBLES = of(double[].class);

    public enum Contents {
        /** Of all magnitudes, so that small values repeat. */
        RANDOM,
        /** Those of array 0, with a few changed. */
        ALIKE,
        /** One in fifty is a value of {@link Edges}. */
        FEW_EDGES,
        EDGES,
        /** Zeros of both signs, or the ends of an integer's range. */
        EXTREMES,
    }

    private static final Map<String, Object> MADE = new HashMap<>();
    private static byte[] scratch = new byte[0];

    private static <A> Elements<A> of(Class<A> arrayType) {
        return new Elements<>(arrayType.getComponentType(), 1, true, arrayType::cast);
    }

    public static Elements<ByteBuffer> buffers(UnaryOperator<ByteBuffer> fromHeapBuffer) {
        return new Elements<>(byte.class, Long.BYTES, true,
                array -> fromHeapBuffer.apply(ByteBuffer.wrap((byte[]) array)));
    }

    public static Elements<ByteBuffer> directBuffers(ByteOrder order) {
        return buffers(heap -> ByteBuffer.allocateDirect(heap.capacity()).put(heap).clear().order(order));
    }

    public Elements<A> times(int factor) {
        return new Elements<>(type, scale * factor, isChecked, view);
    }

    public Elements<A> unchecked() {
        return new Elements<>(type, scale, false, view);
    }

    /** A new copy. Arrays with the same contents and number begin alike, whatever their lengths. */
    public A make(Contents contents, int number, int length) {
        int count = length * scale;
        String key = type.getName().concat(contents.name()).concat(Integer.toString(number));
        Object original = MADE.get(key);
        if (original == null || Array.getLength(original) < count) {
            original = generate(contents, number, count);
            MADE.put(key, original);
        }
        Object copy = Array.newInstance(type, count);
        System.arraycopy(original, 0, copy, 0, count);
        return view.apply(copy);
    }

    private Object generate(Contents contents, int number, int count) {
        Object array = Array.newInstance(type, count);
        for (int i = 0; i < count; i++) {
            long own = Check.mix(Check.mix(Check.mix(number, i), contents.ordinal()), 0);
            int roll = (int) (own >>> 40);
            long bits = contents == Contents.ALIKE && roll % 150 != 0 ? Check.mix(Check.mix(7, i), 0) : own;
            boolean isEdge = contents == Contents.EDGES || contents == Contents.FEW_EDGES && roll % 50 == 0;
            if (contents == Contents.EXTREMES) setExtreme(array, i, roll % 2 == 0);
            else if (isEdge) setEdge(array, i, roll / 50);
            else setRandom(array, i, bits);
        }
        return array;
    }

    private static void setRandom(Object array, int i, long bits) {
        int shift = (int) (bits >>> 8 & 127);
        if (array instanceof long[] a) a[i] = bits >> Math.min(shift, 57);
        else if (array instanceof float[] a) a[i] = (float) (bits >> 40) / (3 << shift % 24);
        else if (array instanceof double[] a) a[i] = (double) (bits >> 40) / (3 << shift % 24);
        else if (array instanceof int[] a) a[i] = (int) (bits >> 32) >> Math.min(shift % 48, 25);
        else setSmall(array, i, shift % 2 == 0 ? (int) (bits >> 32) : (byte) (bits >> 32));
    }

    private static void setEdge(Object array, int i, int roll) {
        if (array instanceof long[] a) a[i] = Edges.LONGS[roll % Edges.LONGS.length];
        else if (array instanceof float[] a) a[i] = Edges.FLOATS[roll % Edges.FLOATS.length];
        else if (array instanceof double[] a) a[i] = Edges.DOUBLES[roll % Edges.DOUBLES.length];
        else if (array instanceof int[] a) a[i] = Edges.INTS[roll % Edges.INTS.length];
        else setSmall(array, i, Edges.INTS[roll % Edges.INTS.length]);
    }

    private static void setExtreme(Object array, int i, boolean isLow) {
        if (array instanceof long[] a) a[i] = isLow ? Long.MIN_VALUE : Long.MAX_VALUE;
        else if (array instanceof float[] a) a[i] = isLow ? -0f : 0f;
        else if (array instanceof double[] a) a[i] = isLow ? -0d : 0d;
        else if (array instanceof int[] a) a[i] = isLow ? Integer.MIN_VALUE : Integer.MAX_VALUE;
        else if (array instanceof short[] a) a[i] = isLow ? Short.MIN_VALUE : Short.MAX_VALUE;
        else if (array instanceof char[] a) a[i] = isLow ? '\u8000' : '\uffff';
        else setSmall(array, i, isLow ? Byte.MIN_VALUE : -1);
    }

    private static void setSmall(Object array, int i, int value) {
        if (array instanceof short[] a) a[i] = (short) value;
        else if (array instanceof char[] a) a[i] = (char) value;
        else if (array instanceof byte[] a) a[i] = (byte) value;
        else ((boolean[]) array)[i] = (value & 1) != 0;
    }

    /**
     * Of an array, a buffer or null. CRC-32 is quick even in the interpreter, and owes nothing to the vectoriser.
     * Every NaN in the array becomes the standard one, because Java leaves its bits open.
     */
    public static long digest(Object elements) {
        if (elements == null) return 0;
        CRC32 crc = new CRC32();
        if (elements instanceof ByteBuffer buffer) {
            crc.update(buffer.duplicate().clear());
            return Check.mix(crc.getValue(), buffer.position());
        }
        if (elements instanceof float[] a) {
            for (int i = 0; i < a.length; i++) if (a[i] != a[i]) a[i] = Float.NaN;
        } else if (elements instanceof double[] a) {
            for (int i = 0; i < a.length; i++) if (a[i] != a[i]) a[i] = Double.NaN;
        }
        int size = Array.getLength(elements) * Raw.UNSAFE.arrayIndexScale(elements.getClass());
        if (scratch.length < size) scratch = new byte[size];
        int base = Raw.UNSAFE.arrayBaseOffset(elements.getClass());
        Raw.UNSAFE.copyMemory(elements, base, scratch, Unsafe.ARRAY_BYTE_BASE_OFFSET, size);
        crc.update(scratch, 0, size);
        return crc.getValue();
    }
}
