package runner;

import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;

/**
 * Arguments for generated methods. The first rounds are tame, so that the JIT compiles from one-sided profiles.
 * Then come edge values, nulls, short arrays and new classes, and its guesses fail.
 */
public final class Inputs {
    public static final int ROUNDS = 64;
    public static final int TAME_ROUNDS = 36;
    public static final int USUAL_LENGTH = 12;

    public static final int[] INTS = {
        0, 1, -1, 2, -2, 3, 5, 7, 8, 9, 10, 11, 12, 15, 16, 31, 32, 33, 63, 64, 100, 127, 128, -128, -129, 255, 256,
        641, 1000, 32767, 32768, -32768, 65535, 65536, 1 << 24, 1 << 30, -7, -1000, 1_000_000_007,
        Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
    public static final long[] LONGS = {
        0, 1, -1, 2, 3, -3, 7, 10, 64, 1000, 1_000_000_007, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31,
        0xffffffffL, 1L << 32, -(1L << 32), (1L << 53) + 1, 1L << 62, Long.MAX_VALUE, Long.MIN_VALUE,
        Long.MIN_VALUE + 1};
    public static final double[] DOUBLES = {
        0.0, -0.0, 1, -1, 2, 0.5, -0.5, 1.5, 2.5, 0.1, 1e10, -1e10, 0x1p31, -0x1p31, 0x1p63, -0x1p63, 1e300,
        Float.MAX_VALUE, Float.MIN_VALUE, Double.MIN_VALUE, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY};

    /** Long arrays are cut from these, which is quicker than drawing each element. */
    private static final Map<Class<?>, Object[]> STOCKS = new HashMap<>();
    private static final int STOCK_LENGTH = 4096;
    /** For each stock, one in how many elements is an edge value. The last has only zeros and extremes. */
    private static final int[] EDGE_RARITIES = {Integer.MAX_VALUE, 150, 3, 1};
    private static final int FIRST_ROUND_WITH_EDGES = 12;

    private long state;
    private int round;
    private boolean isTame;

    Inputs(long seed) {
        state = seed;
    }

    void startRound(int number) {
        round = number;
        isTame = number < TAME_ROUNDS;
    }

    private int bits() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return (int) (state >>> 32);
    }

    public boolean isTame() {
        return isTame;
    }

    public int below(int limit) {
        return (bits() >>> 1) % limit;
    }

    public boolean wantsNull() {
        return !isTame && below(24) == 0;
    }

    public int nextInt() {
        return isTame ? 1 + below(7) : below(3) == 0 ? bits() >> below(32) : INTS[below(INTS.length)];
    }

    public long nextLong() {
        return isTame ? 1 + below(100) : below(3) == 0 ? (long) bits() * bits() : LONGS[below(LONGS.length)];
    }

    public float nextFloat() {
        return (float) nextDouble();
    }

    public double nextDouble() {
        return isTame || below(2) == 0 ? nextInt() / 4.0 : DOUBLES[below(DOUBLES.length)];
    }

    public Object nextArray(Class<?> component, int usualLength) {
        int length = isTame || below(3) != 0 ? usualLength : below(usualLength + 4);
        Object array = Array.newInstance(component, length);
        for (int n = 0; n < length; n++) {
            if (array instanceof boolean[] a) a[n] = below(2) == 0;
            else if (array instanceof byte[] a) a[n] = (byte) nextInt();
            else if (array instanceof char[] a) a[n] = (char) nextInt();
            else if (array instanceof short[] a) a[n] = (short) nextInt();
            else if (array instanceof int[] a) a[n] = nextInt();
            else if (array instanceof long[] a) a[n] = nextLong();
            else if (array instanceof float[] a) a[n] = nextFloat();
            else ((double[]) array)[n] = nextDouble();
        }
        return array;
    }

    /** Its values are of all sizes from the start, and edge values come early: few loops branch on them. */
    public Object nextLongArray(Class<?> component, int length) {
        if (!STOCKS.containsKey(component)) STOCKS.put(component, new Object[EDGE_RARITIES.length]);
        Object[] stocks = STOCKS.get(component);
        int kind = round < FIRST_ROUND_WITH_EDGES || round % 2 == 0 ? 0 : (round / 2 + below(2)) % stocks.length;
        if (stocks[kind] == null) stocks[kind] = new Inputs(kind).stock(component, EDGE_RARITIES[kind]);
        Object array = Array.newInstance(component, length);
        System.arraycopy(stocks[kind], below(STOCK_LENGTH - length), array, 0, length);
        return array;
    }

    private Object stock(Class<?> component, int rarity) {
        Object array = Array.newInstance(component, STOCK_LENGTH);
        for (int n = 0; n < STOCK_LENGTH; n++) {
            boolean isEdge = below(rarity) == 0;
            int small = bits() >> 8 * below(4);
            int extreme = -below(2) ^ (-1 << (7 + 8 * below(4)));
            int integer = rarity == 1 ? extreme : isEdge ? INTS[below(INTS.length)] : small;
            long wide = isEdge ? LONGS[below(LONGS.length)] : (long) small * (bits() >> 8 * below(4));
            double real = isEdge ? DOUBLES[below(rarity == 1 ? 2 : DOUBLES.length)] : (small >> 4) / 7.0;
            if (array instanceof boolean[] a) a[n] = (integer & 1) != 0;
            else if (array instanceof byte[] a) a[n] = (byte) integer;
            else if (array instanceof char[] a) a[n] = (char) integer;
            else if (array instanceof short[] a) a[n] = (short) integer;
            else if (array instanceof int[] a) a[n] = integer;
            else if (array instanceof long[] a) a[n] = wide;
            else if (array instanceof float[] a) a[n] = (float) real;
            else ((double[]) array)[n] = real;
        }
        return array;
    }
}
