// flags: --add-modules=jdk.incubator.vector
package vectors;

import static jdk.incubator.vector.VectorOperators.*;
import static support.Elements.*;

import jdk.incubator.vector.*;
import support.Elements;
import support.Plugins;
import support.Sweep;

/** Loads and stores of the Vector API, whole and masked, up to the ends of their arrays and past them. */
public class ApiLoops {
    /** The shape of the next copy of the plugin. */
    public static VectorShape nextShape;

    public static class Plugin implements Runnable {
        static final VectorShape SHAPE = nextShape;
        static final VectorSpecies<Byte> B = SHAPE.withLanes(byte.class);
        static final VectorSpecies<Short> S = SHAPE.withLanes(short.class);
        static final VectorSpecies<Integer> I = SHAPE.withLanes(int.class);
        static final VectorSpecies<Long> L = SHAPE.withLanes(long.class);
        static final VectorSpecies<Float> F = SHAPE.withLanes(float.class);
        static final VectorSpecies<Double> D = SHAPE.withLanes(double.class);

        static <A> void map(String name, Elements<A> elements, Sweep.Mapping<A, A> mapping) {
            Sweep.map(String.join(" ", SHAPE.name(), name), elements, mapping);
        }

        static <A> void fold(String name, Elements<A> elements, Sweep.Fold<A> fold) {
            Sweep.fold(String.join(" ", SHAPE.name(), name), elements, fold);
        }

        static void bytes() {
            map("byte whole", BYTES, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += B.length()) {
                    ByteVector scaled = ByteVector.fromArray(B, a, i).mul((byte) k);
                    scaled.add(ByteVector.fromArray(B, b, i)).intoArray(c, i + k);
                }
            });
            map("byte masked", BYTES, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += B.length()) {
                    var isInRange = B.indexInRange(i, hi);
                    ByteVector v = ByteVector.fromArray(B, a, i, isInRange);
                    v.withLane(0, (byte) k).intoArray(c, i, isInRange.andNot(v.lt((byte) k)));
                }
            });
            fold("byte reduced", BYTES, (a, b, lo, hi, k) -> {
                ByteVector sums = ByteVector.zero(B);
                for (int i = lo; i < hi; i += B.length()) sums = sums.add(ByteVector.fromArray(B, a, i));
                return sums.reduceLanes(ADD) + 3L * sums.lane(B.length() - 1);
            });
        }

        static void shorts() {
            map("short whole", SHORTS, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += S.length()) {
                    ShortVector scaled = ShortVector.fromArray(S, a, i).mul((short) k);
                    scaled.add(ShortVector.fromArray(S, b, i)).intoArray(c, i + k);
                }
            });
            map("short masked", SHORTS, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += S.length()) {
                    var isInRange = S.indexInRange(i, hi);
                    ShortVector v = ShortVector.fromArray(S, a, i, isInRange);
                    v.withLane(0, (short) k).intoArray(c, i, isInRange.andNot(v.lt((short) k)));
                }
            });
            fold("short reduced", SHORTS, (a, b, lo, hi, k) -> {
                ShortVector sums = ShortVector.zero(S);
                for (int i = lo; i < hi; i += S.length()) sums = sums.add(ShortVector.fromArray(S, a, i));
                return sums.reduceLanes(ADD) + 3L * sums.lane(S.length() - 1);
            });
        }

        static void ints() {
            map("int whole", INTS, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += I.length()) {
                    IntVector scaled = IntVector.fromArray(I, a, i).mul(k);
                    scaled.add(IntVector.fromArray(I, b, i)).intoArray(c, i + k);
                }
            });
            map("int masked", INTS, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += I.length()) {
                    var isInRange = I.indexInRange(i, hi);
                    IntVector v = IntVector.fromArray(I, a, i, isInRange);
                    v.withLane(0, k).intoArray(c, i, isInRange.andNot(v.lt(k)));
                }
            });
            fold("int reduced", INTS, (a, b, lo, hi, k) -> {
                IntVector sums = IntVector.zero(I);
                for (int i = lo; i < hi; i += I.length()) sums = sums.add(IntVector.fromArray(I, a, i));
                return sums.reduceLanes(ADD) + 3L * sums.lane(I.length() - 1);
            });
        }

        static void longs() {
            map("long whole", LONGS, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += L.length()) {
                    LongVector scaled = LongVector.fromArray(L, a, i).mul(k);
                    scaled.add(LongVector.fromArray(L, b, i)).intoArray(c, i + k);
                }
            });
            map("long masked", LONGS, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += L.length()) {
                    var isInRange = L.indexInRange(i, hi);
                    LongVector v = LongVector.fromArray(L, a, i, isInRange);
                    v.withLane(0, k).intoArray(c, i, isInRange.andNot(v.lt(k)));
                }
            });
            fold("long reduced", LONGS, (a, b, lo, hi, k) -> {
                LongVector sums = LongVector.zero(L);
                for (int i = lo; i < hi; i += L.length()) sums = sums.add(LongVector.fromArray(L, a, i));
                return sums.reduceLanes(ADD) + 3L * sums.lane(L.length() - 1);
            });
        }

        static void floats() {
            map("float whole", FLOATS, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += F.length()) {
                    FloatVector scaled = FloatVector.fromArray(F, a, i).mul(k);
                    scaled.add(FloatVector.fromArray(F, b, i)).intoArray(c, i + k);
                }
            });
            map("float masked", FLOATS, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += F.length()) {
                    var isInRange = F.indexInRange(i, hi);
                    FloatVector v = FloatVector.fromArray(F, a, i, isInRange);
                    v.withLane(0, k).intoArray(c, i, isInRange.andNot(v.lt(k)));
                }
            });
            fold("float reduced", FLOATS, (a, b, lo, hi, k) -> {
                FloatVector best = FloatVector.broadcast(F, k);
                for (int i = lo; i < hi; i += F.length()) best = best.max(FloatVector.fromArray(F, a, i));
                return Sweep.bits(best.reduceLanes(MAX)) + 3 * Sweep.bits(best.lane(F.length() - 1));
            });
            fold("float exact sum", FLOATS, (a, b, lo, hi, k) -> {
                FloatVector sums = FloatVector.zero(F);
                for (int i = lo; i < hi; i += F.length()) sums = sums.add(0.5f, FloatVector.fromArray(F, a, i).lt(k));
                return Sweep.bits(sums.reduceLanes(ADD));
            });
        }

        static void doubles() {
            map("double whole", DOUBLES, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += D.length()) {
                    DoubleVector scaled = DoubleVector.fromArray(D, a, i).mul(k);
                    scaled.add(DoubleVector.fromArray(D, b, i)).intoArray(c, i + k);
                }
            });
            map("double masked", DOUBLES, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += D.length()) {
                    var isInRange = D.indexInRange(i, hi);
                    DoubleVector v = DoubleVector.fromArray(D, a, i, isInRange);
                    v.withLane(0, k).intoArray(c, i, isInRange.andNot(v.lt(k)));
                }
            });
            fold("double reduced", DOUBLES, (a, b, lo, hi, k) -> {
                DoubleVector best = DoubleVector.broadcast(D, k);
                for (int i = lo; i < hi; i += D.length()) best = best.max(DoubleVector.fromArray(D, a, i));
                return Sweep.bits(best.reduceLanes(MAX)) + 3 * Sweep.bits(best.lane(D.length() - 1));
            });
            fold("double exact sum", DOUBLES, (a, b, lo, hi, k) -> {
                DoubleVector sums = DoubleVector.zero(D);
                for (int i = lo; i < hi; i += D.length()) sums = sums.add(0.5f, DoubleVector.fromArray(D, a, i).lt(k));
                return Sweep.bits(sums.reduceLanes(ADD));
            });
        }

        static void chars() {
            map("chars", CHARS, (a, b, c, lo, hi, k) -> {
                for (int i = lo; i < hi; i += S.length()) {
                    ShortVector.fromCharArray(S, a, i).add((short) k).intoCharArray(c, i);
                }
            });
        }

        @Override
        public void run() {
            bytes();
            shorts();
            ints();
            if (SHAPE.vectorBitSize() == 64) return; // with one or two lanes, the rest would take too long
            longs();
            floats();
            doubles();
            chars();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int bits = 64; bits <= 512; bits *= 2) {
            nextShape = VectorShape.forBitSize(bits);
            Plugins.<Runnable>instance(new Plugins().copyOf(Plugin.class)).run();
        }
    }
}
