// flags: --add-modules=jdk.incubator.vector
package vectors;

import static jdk.incubator.vector.VectorOperators.*;

import java.lang.reflect.Array;
import java.util.Collections;
import java.util.function.IntConsumer;
import jdk.incubator.vector.*;
import support.Check;
import support.Elements;
import support.Elements.Contents;
import support.Plugins;

/** The Vector API's operators, masks, conversions and reductions, in every species. */
public class ApiOperators {
    public static final Comparison BELOW =
            comparisonNamed(Runtime.version().feature() < 25 ? "UNSIGNED_LT" : "ULT");

    static Comparison comparisonNamed(String name) {
        try {
            return (Comparison) VectorOperators.class.getField(name).get(null);
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    public static final Class<?>[] TYPES = {byte.class, short.class, int.class, long.class, float.class, double.class};
    /** The species of the next copy of the plugin. */
    public static VectorSpecies<?> nextSpecies;

    /** There is a copy for each species, in which the species is a constant and the profiles see no other. */
    public static class Plugin<E> implements Runnable {
        static final VectorSpecies<?> SPECIES = nextSpecies;
        static final Class<?> TYPE = SPECIES.elementType();
        static final int BITS = SPECIES.vectorBitSize();
        static final int LANES = SPECIES.length();
        static final int LENGTH = 3 * LANES;
        static final int ROUNDS = 40;
        static final boolean IS_INTEGRAL = TYPE != float.class && TYPE != double.class;
        static final Elements<Object> ELEMENTS = new Elements<>(TYPE, 1, true, array -> array);

        static final VectorSpecies<Byte> BYTES = SPECIES.withLanes(byte.class);
        static final VectorSpecies<Short> SHORTS = SPECIES.withLanes(short.class);
        static final VectorSpecies<Integer> INTS = SPECIES.withLanes(int.class);
        static final VectorSpecies<Long> LONGS = SPECIES.withLanes(long.class);
        static final VectorSpecies<Float> FLOATS = SPECIES.withLanes(float.class);
        static final VectorSpecies<Double> DOUBLES = SPECIES.withLanes(double.class);
        static final VectorSpecies<?> OTHER_SHAPE =
                SPECIES.withShape(VectorShape.forBitSize(BITS == 512 ? 128 : 2 * BITS));

        Object a;
        Object b;
        boolean[] flags;
        /** An array for each operator of a group. */
        Object[] results;

        @SuppressWarnings("unchecked")
        VectorSpecies<E> species() {
            return (VectorSpecies<E>) SPECIES;
        }

        Vector<E> load(Object array, int i) {
            return species().fromArray(array, i);
        }

        VectorMask<E> mask(int i) {
            return VectorMask.fromArray(species(), flags, i);
        }

        void put(int row, int i, Vector<E> v) {
            if (TYPE == byte.class) ((ByteVector) v).intoArray((byte[]) results[row], i);
            else if (TYPE == short.class) ((ShortVector) v).intoArray((short[]) results[row], i);
            else if (TYPE == int.class) ((IntVector) v).intoArray((int[]) results[row], i);
            else if (TYPE == long.class) ((LongVector) v).intoArray((long[]) results[row], i);
            else if (TYPE == float.class) ((FloatVector) v).intoArray((float[]) results[row], i);
            else ((DoubleVector) v).intoArray((double[]) results[row], i);
        }

        void put(int row, int i, VectorMask<E> mask) {
            mask.intoArray((boolean[]) results[row], i);
        }

        void put(int row, int i, long value) {
            ((long[]) results[row])[i] = value;
        }

        void arithmetic(int i) {
            Vector<E> x = load(a, i);
            Vector<E> y = load(b, i);
            put(0, i, x.add(y));
            put(1, i, x.sub(y));
            put(2, i, x.mul(y));
            put(3, i, x.min(y));
            put(4, i, x.max(y));
            put(5, i, x.neg());
            put(6, i, x.abs());
        }

        void bitwise(int i) {
            Vector<E> x = load(a, i);
            Vector<E> y = load(b, i);
            put(0, i, x.lanewise(AND, y));
            put(1, i, x.lanewise(OR, y));
            put(2, i, x.lanewise(XOR, y));
            put(3, i, x.lanewise(NOT));
            put(4, i, x.lanewise(AND_NOT, y));
            put(5, i, x.lanewise(BITWISE_BLEND, y, x.neg()));
            put(6, i, x.div(y.lanewise(OR, 1)));
        }

        void shifts(int i) {
            Vector<E> x = load(a, i);
            Vector<E> y = load(b, i);
            put(0, i, x.lanewise(LSHL, y));
            put(1, i, x.lanewise(ASHR, y));
            put(2, i, x.lanewise(LSHR, y));
            put(3, i, x.lanewise(ROL, y));
            put(4, i, x.lanewise(ROR, y));
            put(5, i, x.lanewise(LSHL, 3));
            put(6, i, x.lanewise(ASHR, i % 100 + 5));
            put(7, i, x.lanewise(LSHR, i % 100 + 1));
        }

        void floatingPoint(int i) {
            Vector<E> x = load(a, i);
            Vector<E> y = load(b, i);
            put(0, i, x.div(y));
            put(1, i, x.lanewise(SQRT));
            put(2, i, x.lanewise(FMA, y, x));
            put(3, i, x.mul(y).add(x));
        }

        void masked(int i) {
            Vector<E> x = load(a, i);
            Vector<E> y = load(b, i);
            VectorMask<E> m = mask(i);
            put(0, i, x.add(y, m));
            put(1, i, x.mul(y, m.not()));
            put(2, i, x.lanewise(MAX, y, m));
            put(3, i, x.lanewise(NEG, m));
            put(4, i, x.blend(y, m));
            put(5, i, x.blend(7, x.lt(y)));
        }

        void movement(int i) {
            Vector<E> x = load(a, i);
            Vector<E> y = load(b, i);
            put(0, i, x.addIndex(1));
            put(1, i, x.rearrange(species().iotaShuffle(1, 3, true)));
            put(2, i, x.slice(LANES / 2, y));
            put(3, i, x.broadcast(i % 100));
            put(4, i, species().zero().add(y));
        }

        void comparisons(int i) {
            Vector<E> x = load(a, i);
            Vector<E> y = load(b, i);
            put(0, i, x.eq(y));
            put(1, i, x.compare(NE, y));
            put(2, i, x.lt(y));
            put(3, i, x.compare(LE, y));
            put(4, i, x.compare(GT, y));
            put(5, i, x.compare(GE, 0));
            put(6, i, x.compare(LT, y, mask(i)));
            put(7, i, IS_INTEGRAL ? x.compare(BELOW, y) : x.test(IS_NAN));
        }

        void masks(int i) {
            VectorMask<E> m = mask(i);
            VectorMask<E> n = load(a, i).lt(load(b, i));
            put(0, i, m.and(n));
            put(1, i, m.or(n));
            put(2, i, m.not());
            put(3, i, m.andNot(n));
            put(4, i, m.eq(n));
            put(5, i, species().indexInRange(i, LENGTH - 1 - LANES / 3));
            put(6, i, species().maskAll(flags[i]));
            put(7, i, VectorMask.fromLong(species(), n.toLong() * 5));
        }

        void queries(int i) {
            VectorMask<E> m = load(a, i).compare(NE, load(b, i));
            put(0, i, m.trueCount());
            put(1, i, m.firstTrue());
            put(2, i, m.lastTrue());
            put(3, i, m.anyTrue() ? 1 : 0);
            put(4, i, m.not().allTrue() ? 1 : 0);
            put(5, i, m.toLong());
            put(6, i, m.laneIsSet(LANES - 1) ? 1 : 0);
        }

        void conversions(int i) {
            Vector<E> x = load(a, i);
            ((ByteVector) x.castShape(BYTES, 0)).intoArray((byte[]) results[0], 64 * i / LANES);
            ((ShortVector) x.castShape(SHORTS, 0)).intoArray((short[]) results[1], 64 * i / LANES);
            ((IntVector) x.castShape(INTS, 0)).intoArray((int[]) results[2], 64 * i / LANES);
            ((LongVector) x.castShape(LONGS, 0)).intoArray((long[]) results[3], 64 * i / LANES);
            ((FloatVector) x.castShape(FLOATS, 0)).intoArray((float[]) results[4], 64 * i / LANES);
            ((DoubleVector) x.castShape(DOUBLES, 0)).intoArray((double[]) results[5], 64 * i / LANES);
        }

        void reshaping(int i) {
            Vector<E> x = load(a, i);
            put(0, i, x.castShape(OTHER_SHAPE, 0).castShape(species(), 0));
            put(1, i, x.reinterpretShape(OTHER_SHAPE, 0).reinterpretShape(species(), 0));
            put(2, i, x.reinterpretAsInts().and(0x3F7F7F7F).reinterpretShape(species(), 0));
            put(3, i, x.castShape(LONGS, lastPart()).castShape(species(), -lastPart()));
        }

        void reductions(int i) {
            Vector<E> x = load(a, i);
            put(0, i, x.reduceLanesToLong(MIN));
            put(1, i, x.reduceLanesToLong(MAX));
            if (!IS_INTEGRAL) return; // the order of a floating-point sum is unspecified
            put(2, i, x.reduceLanesToLong(ADD));
            put(3, i, x.lanewise(OR, 1).reduceLanesToLong(MUL));
            put(4, i, x.reduceLanesToLong(AND, mask(i)));
            put(5, i, x.reduceLanesToLong(OR));
            put(6, i, x.reduceLanesToLong(XOR));
        }

        static int lastPart() {
            return Long.SIZE / SPECIES.elementSize() - 1;
        }

        /** Prints a digest for each row. The edge values come once the group has been compiled. */
        void check(String name, IntConsumer group, int length, Class<?>... rows) {
            long[] digests = new long[rows.length];
            results = new Object[rows.length];
            for (int row = 0; row < rows.length; row++) results[row] = Array.newInstance(rows[row], length);
            for (int round = 0; round < ROUNDS; round++) {
                Contents contents = Contents.values()[round < ROUNDS / 2 ? round % 2 : round % 5];
                a = ELEMENTS.make(contents, round % 7, LENGTH);
                b = ELEMENTS.make(contents, round % 3 + 7, LENGTH);
                flags = Elements.BOOLEANS.make(Contents.RANDOM, round % 4, LENGTH);
                for (int i = 0; i < LENGTH; i += LANES) group.accept(i);
                for (int row = 0; row < rows.length; row++) {
                    digests[row] = Check.mix(digests[row], Elements.digest(results[row]));
                }
            }
            StringBuilder line = new StringBuilder();
            for (long digest : digests) line.append(' ').append(Integer.toHexString(Long.hashCode(digest)));
            Check.print(String.join(" ", TYPE.getName(), SPECIES.vectorShape().name(), name), line.substring(1));
        }

        void check(String name, IntConsumer group, Class<?> type, int rows) {
            check(name, group, LENGTH, Collections.nCopies(rows, type).toArray(new Class<?>[0]));
        }

        @Override
        public void run() {
            check("add sub mul min max neg abs", this::arithmetic, TYPE, 7);
            if (IS_INTEGRAL) {
                check("and or xor not andNot bitwiseBlend div", this::bitwise, TYPE, 7);
                check("shifts and rotates", this::shifts, TYPE, 8);
            } else {
                check("div sqrt fma mul-add", this::floatingPoint, TYPE, 4);
            }
            check("masked operators and blends", this::masked, TYPE, 6);
            check("addIndex rearrange slice broadcast zero", this::movement, TYPE, 5);
            check("comparisons", this::comparisons, boolean.class, 8);
            check("masks", this::masks, boolean.class, 8);
            check("queries of masks", this::queries, long.class, 7);
            check("conversions", this::conversions, 3 * 64, TYPES);
            check("reshaping", this::reshaping, TYPE, 4);
            check("reductions", this::reductions, long.class, IS_INTEGRAL ? 7 : 2);
        }
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : TYPES) {
            for (int bits = 64; bits <= 512; bits *= 2) {
                nextSpecies = VectorSpecies.of(type, VectorShape.forBitSize(bits));
                Plugins.<Runnable>instance(new Plugins().copyOf(Plugin.class)).run();
            }
        }
    }
}
