// java: 21 25
// flags: --add-modules=jdk.incubator.vector
package vectors;

import static java.lang.foreign.ValueLayout.*;
import static java.nio.ByteOrder.*;
import static jdk.incubator.vector.VectorOperators.*;
import static support.Elements.*;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.*;
import support.Sweep;

/** Loops over segments, and the Vector API's operations that take a mask or a count of their own from Java 21. */
public class Segments {
    static final VectorSpecies<Integer> I = IntVector.SPECIES_256;
    static final VectorSpecies<Float> F = FloatVector.SPECIES_256;

    public static void main(String[] args) {
        Sweep.map("elements", INTS, (a, b, c, lo, hi, k) -> {
            MemorySegment from = MemorySegment.ofArray(a), to = MemorySegment.ofArray(c);
            for (int i = lo; i < hi; i++) to.setAtIndex(JAVA_INT, i + k, from.getAtIndex(JAVA_INT, i) * 3);
        });
        Sweep.map("misaligned", INTS, (a, b, c, lo, hi, k) -> {
            MemorySegment from = MemorySegment.ofArray(a);
            for (int i = lo; i < hi; i++) c[i] = from.get(JAVA_INT_UNALIGNED, 4L * i + k);
        });
        Sweep.fold("long index", INTS, (a, b, lo, hi, k) -> {
            MemorySegment from = MemorySegment.ofArray(a);
            int sum = 0;
            for (long i = lo; i < hi; i++) sum += from.getAtIndex(JAVA_INT, i);
            return sum;
        });
        Sweep.map("vectors", BYTES.times(4), (a, b, c, lo, hi, k) -> {
            MemorySegment from = MemorySegment.ofArray(a), to = MemorySegment.ofArray(c);
            for (int i = lo; i < hi; i += I.length()) {
                var inRange = I.indexInRange(i, hi);
                IntVector v = IntVector.fromMemorySegment(I, from, 4L * i + k, LITTLE_ENDIAN, inRange);
                v.add(k).intoMemorySegment(to, 4L * i, LITTLE_ENDIAN, inRange);
            }
        });
        Sweep.map("masked", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i += I.length()) {
                IntVector x = IntVector.fromArray(I, a, i), y = IntVector.fromArray(I, b, i);
                var less = x.compare(LT, y, VectorMask.fromLong(I, 0xbd >> (k & 1)));
                x.lanewise(NEG, less).mul(y, less.not()).lanewise(LSHL, k, less).lanewise(ROR, k + 3)
                        .lanewise(ROL, 5, less).add((int) less.toLong() + (less.laneIsSet(k & 7) ? 9 : 0))
                        .intoArray(c, i);
            }
        });
        Sweep.fold("masked reductions", INTS, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i += I.length()) {
                IntVector x = IntVector.fromArray(I, a, i);
                var less = x.lt(IntVector.fromArray(I, b, i));
                sum = sum * 3 + x.reduceLanes(MIN, less) + x.reduceLanes(MAX, less) + x.reduceLanes(AND, less)
                        + x.reduceLanes(MUL, less) + x.reduceLanes(ADD, less)
                        + x.convert(ZERO_EXTEND_I2L, 0).reduceLanesToLong(ADD);
            }
            return sum;
        });
        Sweep.fold("masked extremes", FLOATS, (a, b, lo, hi, k) -> {
            long sum = 0;
            for (int i = lo; i < hi; i += F.length()) {
                FloatVector x = FloatVector.fromArray(F, a, i);
                var less = x.lt(FloatVector.fromArray(F, b, i));
                sum = sum * 3 + Float.floatToIntBits(x.reduceLanes(MIN, less) - x.reduceLanes(MAX, less));
            }
            return sum;
        });
    }
}
