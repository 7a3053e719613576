package support;

import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Access to raw memory. */
public final class Raw {
    public static final Unsafe UNSAFE;

    static {
        try {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            UNSAFE = (Unsafe) instance.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private Raw() {}

    /** The bits of an element of an array of references, whichever width they have. */
    public static long bitsOf(Object[] array, int index) {
        long offset = Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) index * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
        return Unsafe.ARRAY_OBJECT_INDEX_SCALE == Long.BYTES
                ? UNSAFE.getLong(array, offset) : Integer.toUnsignedLong(UNSAFE.getInt(array, offset));
    }
}
