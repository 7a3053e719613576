package support;

/** The values at which arithmetic, conversions and instruction encodings change their behaviour. */
public final class Edges {
    public static final int[] INTS = {
        0, 1, -1, 2, -2, 3, -3, 5, 7, -7, 8, 9, 10, 31, 32, 33, 63, 64, 127, 128, -128, -129, 255, 641, 32767,
        -32768, 65535, 65536, 16777217, 1 << 30, 0x12345678, 1_000_000_007, Integer.MAX_VALUE,
        Integer.MIN_VALUE, Integer.MIN_VALUE + 1,
    };

    public static final long[] LONGS = {
        0, 1, -1, 2, -2, 3, -3, 7, -7, 8, 10, 63, 64, 127, 128, -129, 255, 65535, 1_000_000_007,
        Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31, -(1L << 31) - 1, 0xFFFFFFFFL, 1L << 32, -(1L << 32),
        (1L << 53) + 1, (1L << 60) + (1L << 36) + 1, 1L << 62, 0x123456789ABCDEFL, Long.MAX_VALUE,
        Long.MIN_VALUE, Long.MIN_VALUE + 1,
    };

    public static final float[] FLOATS = {
        0f, -0f, 1f, -1f, 2f, 0.5f, -0.5f, 0.49999997f, 0.1f, 1.5f, 2.5f, -2.5f, 3f, 8388609f, 2147483520f, 0x1p31f,
        -0x1p31f, 0x1p63f, -0x1p63f, Float.MIN_VALUE, Float.MIN_NORMAL, Float.MAX_VALUE, -Float.MAX_VALUE,
        Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY, Float.NaN,
    };

    public static final double[] DOUBLES = {
        0d, -0d, 1d, -1d, 2d, 0.5, -0.5, 0.49999999999999994, 0.1, 1.5, 2.5, -2.5, 3d, 1 + 0x1p-24, 2147483647.5,
        0x1p31, -2147483648.5, -2147483649d, 0x1p52 + 1, 0x1p63, 0x1.fffffffffffffp62, -0x1p63, 1e39, 1e-46,
        Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, -Double.MAX_VALUE, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, Double.NaN,
    };

    private Edges() {}
}
