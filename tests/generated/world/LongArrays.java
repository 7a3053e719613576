package world;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import runner.Inputs;
import sun.misc.Unsafe;

/**
 * What the loops that can be vectorised work on. Each array is made when it is first wanted in a round.
 * The lengths of loops vary early, while their first compiled code is still in use. Then arrays with different
 * numbers may be one and the same, and only in the last rounds may they be null or short.
 */
public final class LongArrays {
    /** Of each type. */
    public static final int COUNT = 4;
    /** Five vectors of bytes, and some left over. */
    public static final int LENGTH = 330;
    public static final int SIDE = 36;
    /** Bytes at either end of an array for Unsafe, which a loop that must run once may reach into. */
    public static final int PADDING = 128;

    static final Unsafe UNSAFE = unsafe();

    private static final int FIRST_VARIED_ROUND = 8;
    private static final int FIRST_HOSTILE_ROUND = 50;
    private static final int RAW_BYTES = Long.BYTES * LENGTH + 2 * PADDING;

    private static final Map<Class<?>, Object[]> arrays = new HashMap<>();
    private static final Map<Class<?>, Object[]> matrices = new HashMap<>();
    private static final byte[][] raw = new byte[COUNT][];
    private static final ByteBuffer[] direct = new ByteBuffer[COUNT];
    private static final List<Object> made = new ArrayList<>();
    private static Inputs inputs;

    private static Unsafe unsafe() {
        try {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return (Unsafe) instance.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void startRound(Inputs source) {
        inputs = source;
        arrays.clear();
        matrices.clear();
        Arrays.fill(raw, null);
        Arrays.fill(direct, null);
        made.clear();
    }

    static int digest() {
        return Arrays.deepHashCode(made.toArray());
    }

    private static boolean fails(int rarity) {
        return World.round >= FIRST_HOSTILE_ROUND && inputs.below(rarity) == 0;
    }

    private static int aliased(int number) {
        return inputs.isTame() || World.round % 3 != 1 ? number : World.round % 2 == 0 ? 0 : number % 2;
    }

    private static Object make(Class<?> component, int length) {
        made.add(inputs.nextLongArray(component, length));
        return made.get(made.size() - 1);
    }

    /** At first in the upper quarter of the range, and later anywhere in it. */
    static int large(int least, int most) {
        return most - inputs.below((most - least) / (World.round < FIRST_VARIED_ROUND ? 4 : 1 + World.round % 2) + 1);
    }

    /** At first the usual value, and later often any in the range. */
    static int near(int usual, int least, int most) {
        boolean varies = World.round >= FIRST_VARIED_ROUND && World.round % 2 != 0;
        return varies ? least + inputs.below(most - least + 1) : usual;
    }

    static int spoil(int good, int bad) {
        return fails(10) ? bad : good;
    }

    static Object array(Class<?> type, int number) {
        if (!arrays.containsKey(type)) arrays.put(type, new Object[COUNT]);
        Object[] ofType = arrays.get(type);
        int index = aliased(number);
        if (ofType[index] == null) {
            ofType[index] = make(type.getComponentType(), fails(8) ? inputs.below(LENGTH) : LENGTH);
        }
        return fails(24) ? null : ofType[index];
    }

    /** A copy, which often differs in one place. */
    static Object alike(Class<?> type, int number) {
        Object original = array(type, number);
        if (original == null) return null;
        int length = Array.getLength(original);
        Object copy = Array.newInstance(type.getComponentType(), length);
        System.arraycopy(original, 0, copy, 0, length);
        int place = large(0, LENGTH + LENGTH / 8);
        if (place < length) System.arraycopy(original, place / 2, copy, place, 1);
        return copy;
    }

    /** The arrays of one type, as the rows of another. */
    static Object rows(Class<?> type, int number) {
        Object[] rows = (Object[]) Array.newInstance(type.getComponentType(), fails(16) ? number : COUNT);
        for (int n = 0; n < rows.length; n++) rows[n] = array(type.getComponentType(), n);
        return rows;
    }

    static Object matrix(Class<?> type, int number) {
        if (!matrices.containsKey(type)) matrices.put(type, new Object[COUNT]);
        Object[] ofType = matrices.get(type);
        int index = aliased(number);
        if (ofType[index] == null) ofType[index] = makeMatrix(type.getComponentType(), (Object[]) ofType[0]);
        return ofType[index];
    }

    private static Object[] makeMatrix(Class<?> rowType, Object[] first) {
        Object[] rows = (Object[]) Array.newInstance(rowType, SIDE);
        for (int n = 0; n < SIDE; n++) rows[n] = make(rowType.getComponentType(), SIDE);
        if (!inputs.isTame() && World.round % 3 == 2) {
            Object[] lender = first != null && inputs.below(3) != 0 ? first : rows;
            for (int n = 0; n < 4; n++) rows[inputs.below(n < 2 ? 4 : SIDE)] = lender[inputs.below(n < 3 ? 4 : SIDE)];
        }
        if (fails(4)) rows[inputs.below(1 + inputs.below(SIDE))] = make(rowType.getComponentType(), inputs.below(SIDE));
        if (fails(8)) rows[inputs.below(1 + inputs.below(SIDE))] = null;
        return fails(12) ? Arrays.copyOf(rows, inputs.below(SIDE)) : rows;
    }

    /** It has room for elements of any size, and is never null or short. */
    static byte[] raw(int number) {
        int index = aliased(number);
        if (raw[index] == null) raw[index] = (byte[]) make(byte.class, RAW_BYTES);
        return raw[index];
    }

    static ByteBuffer buffer(int number, boolean isDirect, boolean isBigEndian) {
        int index = aliased(number);
        ByteBuffer whole = ByteBuffer.wrap(raw(number));
        if (isDirect != fails(24)) {
            if (direct[index] == null) {
                direct[index] = ByteBuffer.allocateDirect(RAW_BYTES).put(whole).clear();
                made.add(direct[index]);
            }
            whole = direct[index];
        }
        ByteBuffer slice = whole.slice(number, fails(8) ? inputs.below(RAW_BYTES / 4) : RAW_BYTES - PADDING);
        if (fails(24)) slice = slice.asReadOnlyBuffer();
        return slice.order(isBigEndian != fails(24) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    static String text(int number, boolean isLatin1) {
        Object letters = array(isLatin1 != fails(8) ? byte[].class : char[].class, number);
        if (letters instanceof byte[] bytes) return new String(bytes, StandardCharsets.ISO_8859_1);
        return letters == null ? null : new String((char[]) letters);
    }
}
