package harness;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the arrays of one kernel, always with the same random contents, and digests what they hold afterwards.
 * bench/loops/loops.cpp draws the same numbers and computes the same digest.
 */
public final class Data {
    private static final String LETTERS = "etaoin shrdlu, ETAOIN cmfwyp 123";

    /** Of every array, unless it is made with another. */
    public final int length;
    /** How many elements one call of the kernel handles. */
    public long elements;
    /** Kernels add what they return to this, so that it is neither dead nor unchecked. */
    public long sink;

    private final List<Object> kept = new ArrayList<>();
    private long state = 1;

    Data(int length) {
        this.length = length;
        this.elements = length;
    }

    public int nextInt() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return (int) (state >>> 32);
    }

    /** From -1 to 1, and exact as a float. */
    public double nextDouble() {
        return (nextInt() >> 8) / 0x1p23;
    }

    public void use(long result) {
        sink += result;
    }

    public void use(double result) {
        sink += Double.doubleToRawLongBits(result);
    }

    /** Makes an array, an array of arrays or a buffer part of the digest. */
    public <T> T keep(T array) {
        kept.add(array);
        return array;
    }

    public byte[] bytes(int count) {
        byte[] array = new byte[count];
        for (int i = 0; i < count; i++) array[i] = (byte) nextInt();
        return keep(array);
    }

    public byte[] bytes() {
        return bytes(length);
    }

    public byte[] text() {
        byte[] array = new byte[length];
        for (int i = 0; i < length; i++) array[i] = (byte) LETTERS.charAt(nextInt() & 31);
        return keep(array);
    }

    public short[] shorts(int count) {
        short[] array = new short[count];
        for (int i = 0; i < count; i++) array[i] = (short) nextInt();
        return keep(array);
    }

    public short[] shorts() {
        return shorts(length);
    }

    public int[] ints(int count) {
        int[] array = new int[count];
        for (int i = 0; i < count; i++) array[i] = nextInt();
        return keep(array);
    }

    public int[] ints() {
        return ints(length);
    }

    public int[] intsBelow(int bound) {
        int[] array = ints();
        for (int i = 0; i < length; i++) array[i] = (array[i] >>> 1) % bound;
        return array;
    }

    public long[] longs() {
        long[] array = new long[length];
        for (int i = 0; i < length; i++) array[i] = nextInt() * 0x9E3779B97F4A7C15L;
        return keep(array);
    }

    public float[] floats(int count) {
        float[] array = new float[count];
        for (int i = 0; i < count; i++) array[i] = (float) nextDouble();
        return keep(array);
    }

    public float[] floats() {
        return floats(length);
    }

    public double[] doubles(int count) {
        double[] array = new double[count];
        for (int i = 0; i < count; i++) array[i] = nextDouble();
        return keep(array);
    }

    public double[] doubles() {
        return doubles(length);
    }

    public double[][] matrix(int side) {
        double[][] rows = new double[side][];
        for (int i = 0; i < side; i++) rows[i] = doubles(side);
        return rows;
    }

    long digest() {
        long digest = sink;
        for (Object array : kept) digest = digest(digest, array);
        return digest;
    }

    private static long digest(long start, Object array) {
        long digest = start;
        if (array instanceof byte[] values) {
            for (byte value : values) digest = mix(digest, value);
        } else if (array instanceof boolean[] values) {
            for (boolean value : values) digest = mix(digest, value ? 1 : 0);
        } else if (array instanceof short[] values) {
            for (short value : values) digest = mix(digest, value);
        } else if (array instanceof char[] values) {
            for (char value : values) digest = mix(digest, value);
        } else if (array instanceof int[] values) {
            for (int value : values) digest = mix(digest, value);
        } else if (array instanceof long[] values) {
            for (long value : values) digest = mix(digest, value);
        } else if (array instanceof float[] values) {
            for (float value : values) digest = mix(digest, Float.floatToIntBits(value));
        } else if (array instanceof double[] values) {
            for (double value : values) digest = mix(digest, Double.doubleToLongBits(value));
        } else if (array instanceof ByteBuffer buffer) {
            for (int i = 0; i < buffer.limit(); i++) digest = mix(digest, buffer.get(i));
        } else {
            for (Object row : (Object[]) array) digest = digest(digest, row);
        }
        return digest;
    }

    private static long mix(long digest, long value) {
        return Long.rotateLeft(digest, 5) * 31 + value;
    }
}
