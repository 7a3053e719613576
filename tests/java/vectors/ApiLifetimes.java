// flags: --add-modules=jdk.incubator.vector
package vectors;

import static jdk.incubator.vector.VectorOperators.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import jdk.incubator.vector.*;
import support.Check;
import support.Elements;
import support.Elements.Contents;
import support.Garbage;
import support.Plugins;

/** Vectors and masks that are kept in registers keep every lane when they escape, or when other code runs. */
public class ApiLifetimes {
    /** The shape of the next copy of the plugin. */
    public static VectorShape nextShape;

    public static class Plugin implements Runnable {
        static final VectorShape SHAPE = nextShape;
        static final VectorSpecies<Integer> I = SHAPE.withLanes(int.class);
        static final VectorSpecies<Byte> B = SHAPE.withLanes(byte.class);
        static final VectorSpecies<Double> D = SHAPE.withLanes(double.class);
        static final int ROUNDS = 160;
        /** What is rare first happens in this round, long after compilation. */
        static final int LATE = 120;
        static final int LENGTH = 64;
        static final int[] INTS = Elements.INTS.make(Contents.RANDOM, 0, LENGTH + ROUNDS);
        static final byte[] BYTES = Elements.BYTES.make(Contents.RANDOM, 0, LENGTH + ROUNDS);
        static final double[] DOUBLES = Elements.DOUBLES.make(Contents.FEW_EDGES, 0, LENGTH + ROUNDS);
        static final IntVector CONSTANT = IntVector.fromArray(I, INTS, 3);
        static final VectorMask<Integer> CONSTANT_MASK = CONSTANT.lt(0);
        /** Too many for any to be inlined. */
        static final IntUnaryOperator[] CALLEES = {
            n -> ints(n).mul(n).reduceLanes(ADD), n -> (int) StrictMath.pow(n, 1.5), n -> new int[n].length,
            n -> Arrays.copyOf(BYTES, n + 1)[n], n -> Integer.toString(n).length(),
        };

        static Object escaped;
        static IntVector field = CONSTANT;

        static IntVector ints(int n) {
            return IntVector.fromArray(I, INTS, n);
        }

        static long digest(Object value) {
            if (value instanceof VectorMask<?> mask) return Elements.digest(mask.toArray());
            if (value instanceof Vector<?> vector) return Elements.digest(vector.toArray());
            return 0;
        }

        static long digest(Object... values) {
            long digest = 0;
            for (Object value : values) digest = Check.mix(digest, digest(value));
            return digest;
        }

        /** These use the lanes without making the vector escape. */
        static long weigh(IntVector v) {
            return v.mul(CONSTANT.or(1)).reduceLanes(ADD);
        }

        static long weigh(IntVector v, VectorMask<Integer> mask) {
            return weigh(v.blend(1, mask));
        }

        static long escapesAlways(int n) {
            IntVector v = ints(n).add(n);
            escaped = v;
            return digest(escaped) + weigh(v);
        }

        static long escapesLate(int n) {
            IntVector v = ints(n).add(n);
            VectorMask<Integer> mask = v.lt(ints(n + 1));
            if (n >= LATE) escaped = n % 2 == 0 ? v : mask;
            return weigh(v, mask) + digest(escaped);
        }

        static long inAField(int n) {
            for (int i = 0; i < LENGTH; i += I.length()) field = field.add(ints(n + i), CONSTANT_MASK);
            return weigh(field);
        }

        static long inAList(int n) {
            List<IntVector> list = new ArrayList<>();
            IntVector sum = CONSTANT;
            for (int i = 0; i < 4; i++) {
                sum = sum.add(ints(n + i));
                list.add(sum);
            }
            return digest(list.toArray());
        }

        static IntVector recursive(IntVector v, int depth) {
            return depth == 0 ? v : recursive(v.add(depth), depth - 1).sub(v.mul(3));
        }

        static long acrossCalls(int n) {
            IntVector sum = ints(n);
            DoubleVector doubles = DoubleVector.fromArray(D, DOUBLES, n).mul(3);
            VectorMask<Integer> mask = sum.lt(0);
            for (int i = 0; i < CALLEES.length; i++) sum = sum.add(CALLEES[i].applyAsInt(n), mask);
            return weigh(sum) + digest(doubles.neg());
        }

        static long acrossCollections(int n) {
            IntVector sum = ints(n);
            VectorMask<Integer> mask = sum.lt(0);
            for (int i = 0; i < 8; i++) {
                escaped = new byte[8000]; // its slow path is no call, and must save the registers itself
                sum = sum.add(ints(n + i), mask);
            }
            if (n % 50 == 10) Garbage.collectAndOverwrite();
            return weigh(sum, mask);
        }

        static long coldBranch(int n) {
            IntVector sum = ints(n);
            ByteVector bytes = ByteVector.fromArray(B, BYTES, n).neg();
            DoubleVector doubles = DoubleVector.fromArray(D, DOUBLES, n).abs();
            VectorMask<Byte> byteMask = bytes.lt((byte) 0);
            VectorMask<Double> doubleMask = doubles.lt(100);
            for (int i = 0; i < 8; i++) {
                sum = sum.add(ints(n + i));
                if (n + i == LATE) return digest(sum, bytes, doubles, byteMask, doubleMask);
            }
            return weigh(sum) + byteMask.trueCount() + doubleMask.trueCount();
        }

        static long inAHandler(int n) {
            IntVector sum = CONSTANT;
            try {
                for (int i = 0; i < 4; i++) sum = sum.add(ints(n < LATE ? i : INTS.length - I.length() - 2 + i));
            } catch (IndexOutOfBoundsException e) {
                return ~weigh(sum);
            }
            return weigh(sum);
        }

        static long dividedByZero(int n) {
            return weigh(ints(n).div(CONSTANT.or(1).withLane(I.length() - 1, LATE - n)));
        }

        static long mergedWithNull(int n) {
            IntVector v = n % 3 == 0 ? ints(n) : n < LATE ? CONSTANT : null;
            return weigh(v.add(1));
        }

        static long changingSpecies(int n) {
            VectorSpecies<Integer> other = n < LATE ? I : n % 2 == 0 ? IntVector.SPECIES_128 : IntVector.SPECIES_256;
            IntVector v = IntVector.fromArray(other, INTS, n).mul(3);
            try {
                return weigh(v);
            } catch (ClassCastException e) {
                return v.reduceLanes(XOR);
            }
        }

        static long carriedFromOutside(IntVector carried, int trips) {
            for (int trip = 0; trip < trips; trip++) carried = ints(trip).add(carried);
            return carried == null ? -1 : carried.reduceLanes(XOR);
        }

        static long changingStart(int n) {
            IntVector other = IntVector.broadcast(I.length() == 4 ? IntVector.SPECIES_256 : IntVector.SPECIES_128, n);
            return n < LATE ? carriedFromOutside(ints(n), 20) : carriedFromOutside(n % 2 == 0 ? null : other, 0);
        }

        static long changingOperator(int n) {
            return weigh(ints(n).lanewise(n < LATE ? ADD : n % 2 == 0 ? MIN : XOR, CONSTANT));
        }

        /** More than AVX2 has registers, and they change places in each trip. */
        static long manyAlive(int n) {
            IntVector a = ints(n), b = a.add(1), c = b.mul(3), d = c.sub(a), e = d.not(), f = e.max(b);
            IntVector g = f.add(c), h = g.neg(), j = h.min(d), k = j.add(e), l = k.mul(5), m = l.sub(f);
            IntVector o = m.abs(), p = o.add(g), q = p.or(h), r = q.sub(j), s = r.and(k), t = s.add(l);
            for (int i = 0; i < 6; i++) {
                IntVector first = a;
                a = b.add(t); b = c; c = d; d = e; e = f; f = g; g = h; h = j; j = k;
                k = l; l = m; m = o; o = p; p = q; q = r; r = s; s = t; t = first;
            }
            if (n == LATE) return digest(a, b, c, d, e, f, g, h, j, k, l, m, o, p, q, r, s, t);
            return weigh(a.add(b).sub(c).add(d).sub(e).add(f).sub(g).add(h).sub(j))
                    ^ weigh(k.add(l).sub(m).add(o).sub(p).add(q).sub(r).add(s).sub(t));
        }

        /** It is entered once, so its vectors arrive in compiled code as objects. */
        static long onStackReplacement() {
            IntVector sum = CONSTANT;
            VectorMask<Integer> mask = CONSTANT_MASK;
            for (int i = 0; i < 3000; i++) {
                sum = sum.add(ints(i & 127), mask);
                mask = sum.lt(0).or(CONSTANT_MASK.not());
            }
            return digest(sum, mask);
        }

        static void check(String name, Check.Step step) {
            Check.range(String.join(" ", SHAPE.name(), name), ROUNDS, step);
        }

        @Override
        public void run() {
            check("escapes always", Plugin::escapesAlways);
            check("escapes late", Plugin::escapesLate);
            check("in a field", Plugin::inAField);
            check("in a list", Plugin::inAList);
            check("argument and result", n -> weigh(recursive(ints(n), 4)));
            check("across calls", Plugin::acrossCalls);
            check("across collections", Plugin::acrossCollections);
            check("cold branch", Plugin::coldBranch);
            check("in a handler", Plugin::inAHandler);
            check("divided by zero", Plugin::dividedByZero);
            check("merged with null", Plugin::mergedWithNull);
            check("changing operator", Plugin::changingOperator);
            check("many alive", Plugin::manyAlive);
            Check.once(SHAPE.name().concat(" on-stack replacement"), Plugin::onStackReplacement);
            check("changing start", Plugin::changingStart);
            check("changing species", Plugin::changingSpecies);
        }
    }

    /** The preferred species differs among VMs, so only what does not depend on it is printed. */
    static long preferred(int n) {
        VectorSpecies<Integer> species = IntVector.SPECIES_PREFERRED;
        IntVector sums = IntVector.zero(species);
        int[] values = Elements.INTS.make(Contents.RANDOM, 0, n);
        for (int i = 0; i < n; i += species.length()) {
            sums = sums.add(IntVector.fromArray(species, values, i, species.indexInRange(i, n)));
        }
        return sums.reduceLanes(ADD);
    }

    public static void main(String[] args) throws Exception {
        Check.range("preferred species", 200, ApiLifetimes::preferred);
        for (int bits = 64; bits <= 512; bits *= 2) {
            nextShape = VectorShape.forBitSize(bits);
            Plugins.<Runnable>instance(new Plugins().copyOf(Plugin.class)).run();
        }
    }
}
