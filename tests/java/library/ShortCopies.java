package library;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Random;
import support.Check;

/** The copies and comparisons that optimised code does inline: every length, overlap and fault, with values live. */
public class ShortCopies {
    static final int SIZE = 150;
    static final int[] INTS = new Random(1).ints(SIZE).toArray();
    static final long[] LONGS = new Random(2).longs(SIZE).toArray();
    static final byte[] BYTES = new byte[SIZE];
    static final char[] CHARS = new char[SIZE];
    static final String[] NAMES = new String[SIZE];
    static final Object[] OLD = new Object[SIZE];
    static final int[] FAULTS = {-1, Integer.MIN_VALUE, Integer.MAX_VALUE, SIZE, SIZE + 1};

    interface Copy {
        long run(int from, int to, int length);
    }

    /** Faults come last, so that they meet compiled code. */
    static void ranges(String label, Copy copy) {
        int valid = 140 * 49;
        Check.range(label, valid + 300, i -> {
            int[] range = {i % 7, i / 7 % 7, i / 49 % 140};
            if (i >= valid) range[i % 3] = FAULTS[i % FAULTS.length];
            try {
                return copy.run(range[0], range[1], range[2]);
            } catch (ArrayIndexOutOfBoundsException | IllegalArgumentException e) {
                return e.getClass().getName().length();
            }
        });
    }

    static void copies() {
        ranges("bytes", (from, to, length) -> {
            byte[] array = BYTES.clone();
            double live = from * 0.5 + to;
            System.arraycopy(array, from, array, to, length);
            return Arrays.hashCode(array) + (long) (live * length) + from;
        });
        ranges("chars", (from, to, length) -> {
            char[] array = CHARS.clone();
            char before = array[8];
            System.arraycopy(array, from, array, to, length);
            return Check.mix(Arrays.hashCode(array), before - array[8]);
        });
        ranges("ints", (from, to, length) -> {
            int[] array = INTS.clone();
            System.arraycopy(array, from, array, to, length);
            return Arrays.hashCode(array);
        });
        ranges("longs", (from, to, length) -> {
            long[] array = LONGS.clone();
            System.arraycopy(array, from, array, to, length);
            return Arrays.hashCode(array);
        });
        ranges("fixed lengths", (from, to, length) -> {
            byte[] bytes = BYTES.clone();
            System.arraycopy(bytes, from, bytes, to, 0);
            System.arraycopy(bytes, from, bytes, to, 1);
            System.arraycopy(bytes, to, bytes, 0, 2);
            System.arraycopy(bytes, 0, bytes, from, 3);
            System.arraycopy(bytes, from, bytes, to, 7);
            System.arraycopy(bytes, to, bytes, from, 13);
            System.arraycopy(bytes, from, bytes, to, 31);
            System.arraycopy(bytes, to, bytes, from, 64);
            System.arraycopy(bytes, from, bytes, to, 65);
            long[] longs = LONGS.clone();
            System.arraycopy(longs, from, longs, to, 1);
            System.arraycopy(longs, to, longs, from, 5);
            return Check.mix(Arrays.hashCode(bytes), Arrays.hashCode(longs));
        });
    }

    static long copyReferences(Object[] source, int from, Object[] target, int to, int length) {
        try {
            System.arraycopy(source, from, target, to, length);
            return Arrays.hashCode(target);
        } catch (ArrayStoreException e) {
            return ~Arrays.hashCode(target);
        }
    }

    static void references() {
        ranges("references", (from, to, length) -> {
            String[] array = NAMES.clone();
            return copyReferences(array, from, array, to, length)
                    + copyReferences(NAMES, from, new Object[SIZE], to, length);
        });
        ranges("references that must fit", (from, to, length) -> {
            Object[] mixed = Arrays.copyOf(NAMES, SIZE, Object[].class);
            mixed[12] = 12;
            return copyReferences(mixed, from, new String[SIZE], to, length)
                    + copyReferences(mixed, from, new CharSequence[SIZE], to, length);
        });
        System.gc();
        Check.range("young into old", Check.ROUNDS, i -> {
            Object[] young = {Integer.toString(i), new byte[20_000].length};
            return copyReferences(young, 0, OLD, i % 140, 2);
        });
        Object[][] arrays = {NAMES, OLD, new Integer[] {1, 2}, new int[][] {INTS}};
        Check.range("copyOf", Check.ROUNDS, i -> {
            Object[] copy = Arrays.copyOf(arrays[i % 4], i % 500 == 499 ? 20_000 : i % 1000 == 998 ? -1 : i % 41);
            return Check.mix(copy.getClass().getName().hashCode(), Arrays.deepHashCode(copy));
        });
    }

    static void comparisons() {
        ranges("mismatch", (from, to, length) -> {
            byte[] bytes = BYTES.clone();
            char[] chars = CHARS.clone();
            long[] longs = LONGS.clone();
            int place = Math.floorMod(to * length / 5, SIZE), end = from + length;
            bytes[place] ^= 0x80;
            chars[place] ^= 0x100;
            longs[place] ^= 1L << length;
            return Arrays.hashCode(new Object[] {
                Arrays.mismatch(BYTES, from, end, bytes, from, end), Arrays.compare(CHARS, from, end, chars, from, end),
                Arrays.mismatch(LONGS, from, end, longs, from, end),
                Arrays.mismatch(INTS, from, end, INTS, to, to + length),
                Arrays.equals(Arrays.copyOf(BYTES, length % 200), Arrays.copyOf(bytes, length % 200))});
        });
    }

    static void classes() {
        Class<?>[] types = {String.class, Object.class, Runnable.class, int.class, void.class, int[].class,
            Thread.State.class, Number[][].class, Copy.class};
        Check.range("classes", Check.ROUNDS, i -> {
            Class<?> type = types[i % types.length];
            return Check.mix(String.valueOf(type.getSuperclass()).hashCode(), type.getModifiers())
                    + (type.isArray() ? 1 : 0) + (type.isPrimitive() ? 2 : 0) + (type.isInterface() ? 4 : 0);
        });
        Object[] samples = {"text", 1, INTS, Thread.State.NEW, new Integer[0][], new Thread(), new Runnable[0], null};
        Class<?>[] supertypes = Arrays.copyOf(types, types.length + 2);
        supertypes[types.length] = Runnable[].class;
        supertypes[types.length + 1] = Comparable.class;
        Check.range("subtypes", Check.ROUNDS, i -> {
            Class<?> type = supertypes[i % supertypes.length];
            int other = i / supertypes.length;
            return (type.isInstance(samples[other % (samples.length - (i < 2500 ? 1 : 0))]) ? 1 : 0)
                    + (type.isAssignableFrom(supertypes[other % supertypes.length]) ? 2 : 0);
        });
        Check.range("new arrays", Check.ROUNDS, i -> {
            Object array = Array.newInstance(types[i % (i < 2000 ? 4 : types.length)], i % 30);
            return array.getClass().getName().hashCode() + Array.getLength(array);
        });
        Object[] objects = {BYTES, NAMES, new long[0], "text", null};
        Check.range("lengths", Check.ROUNDS, i -> Array.getLength(objects[i % (i < 2000 ? 3 : objects.length)]));
    }

    public static void main(String[] args) {
        for (int i = 0; i < SIZE; i++) {
            BYTES[i] = (byte) INTS[i];
            CHARS[i] = (char) INTS[i];
            NAMES[i] = i % 9 == 0 ? null : Integer.toString(i);
        }
        copies();
        references();
        comparisons();
        classes();
    }
}
