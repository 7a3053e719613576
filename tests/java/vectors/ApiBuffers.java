// java: 17
// flags: --add-modules=jdk.incubator.vector
package vectors;

import static java.nio.ByteOrder.*;
import static support.Elements.*;

import jdk.incubator.vector.*;
import support.Sweep;

/** Loads and stores of the Vector API in bytes and buffers, for which later versions have segments. */
public class ApiBuffers {
    static final VectorSpecies<Integer> I = IntVector.SPECIES_256;
    static final VectorSpecies<Long> L = LongVector.SPECIES_512;

    public static void main(String[] args) {
        Sweep.map("ints in bytes", BYTES.times(4), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i += I.length()) {
                IntVector.fromByteArray(I, a, 4 * i + k, LITTLE_ENDIAN).add(k).intoByteArray(c, 4 * i, BIG_ENDIAN);
            }
        });
        Sweep.map("longs in a buffer", directBuffers(LITTLE_ENDIAN), (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i += L.length()) {
                LongVector v = LongVector.fromByteBuffer(L, a, 8 * i, LITTLE_ENDIAN);
                v.add(k).intoByteBuffer(c, 8 * i + k, LITTLE_ENDIAN);
            }
        });
    }
}
