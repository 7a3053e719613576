package vectors;

import harness.Kernels;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** Kernels on integer lanes, and conversions from them. */
final class Integers {
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
    /** These two have as many lanes as each other. */
    private static final VectorSpecies<Short> SHORTS = ShortVector.SPECIES_128;
    private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_256;

    private Integers() {}

    static int maximum(int[] values) {
        IntVector best = IntVector.broadcast(INTS, Integer.MIN_VALUE);
        int i = 0;
        for (; i < INTS.loopBound(values.length); i += INTS.length()) {
            best = best.max(IntVector.fromArray(INTS, values, i));
        }
        int max = best.reduceLanes(VectorOperators.MAX);
        for (; i < values.length; i++) max = Math.max(max, values[i]);
        return max;
    }

    static int indexOf(int[] values, int key) {
        int i = 0;
        for (; i < INTS.loopBound(values.length); i += INTS.length()) {
            VectorMask<Integer> matches = IntVector.fromArray(INTS, values, i).eq(key);
            if (matches.anyTrue()) return i + matches.firstTrue();
        }
        for (; i < values.length; i++) {
            if (values[i] == key) return i;
        }
        return -1;
    }

    static int countSpaces(byte[] text) {
        int count = 0;
        int i = 0;
        for (; i < BYTES.loopBound(text.length); i += BYTES.length()) {
            count += ByteVector.fromArray(BYTES, text, i).eq((byte) ' ').trueCount();
        }
        for (; i < text.length; i++) count += text[i] == ' ' ? 1 : 0;
        return count;
    }

    static void upperCase(byte[] text, byte[] out) {
        int i = 0;
        for (; i < BYTES.loopBound(text.length); i += BYTES.length()) {
            ByteVector v = ByteVector.fromArray(BYTES, text, i);
            VectorMask<Byte> isLower = v.compare(VectorOperators.GE, 'a').and(v.compare(VectorOperators.LE, 'z'));
            v.sub((byte) 32, isLower).intoArray(out, i);
        }
        for (; i < text.length; i++) out[i] = (byte) (text[i] >= 'a' && text[i] <= 'z' ? text[i] - 32 : text[i]);
    }

    static void xorShift(long[] states) {
        int i = 0;
        for (; i < LONGS.loopBound(states.length); i += LONGS.length()) {
            LongVector v = LongVector.fromArray(LONGS, states, i);
            v = v.lanewise(VectorOperators.XOR, v.lanewise(VectorOperators.LSHL, 13));
            v = v.lanewise(VectorOperators.XOR, v.lanewise(VectorOperators.LSHR, 7));
            v.lanewise(VectorOperators.XOR, v.lanewise(VectorOperators.LSHL, 17)).intoArray(states, i);
        }
        for (; i < states.length; i++) {
            states[i] ^= states[i] << 13;
            states[i] ^= states[i] >>> 7;
            states[i] ^= states[i] << 17;
        }
    }

    static void decodeSamples(short[] samples, float[] signal) {
        int i = 0;
        for (; i < FLOATS.loopBound(samples.length); i += FLOATS.length()) {
            ShortVector v = ShortVector.fromArray(SHORTS, samples, i);
            ((FloatVector) v.convertShape(VectorOperators.S2F, FLOATS, 0)).mul(0x1p-15f).intoArray(signal, i);
        }
        for (; i < samples.length; i++) signal[i] = samples[i] * 0x1p-15f;
    }

    static void addTo(Kernels kernels) {
        kernels.add("maximum", data -> {
            int[] values = data.ints();
            return calls -> { while (calls-- > 0) data.use(maximum(values)); };
        });
        kernels.add("indexOf", data -> {
            int[] values = data.intsBelow(1000);
            values[data.length - 1] = 1000;
            return calls -> { while (calls-- > 0) data.use(indexOf(values, 1000)); };
        });
        kernels.add("countSpaces", data -> {
            byte[] text = data.text();
            return calls -> { while (calls-- > 0) data.use(countSpaces(text)); };
        });
        kernels.add("upperCase", data -> {
            byte[] text = data.text(), out = data.bytes();
            return calls -> { while (calls-- > 0) upperCase(text, out); };
        });
        kernels.add("xorShift", data -> {
            long[] states = data.longs();
            return calls -> { while (calls-- > 0) xorShift(states); };
        });
        kernels.add("decodeSamples", data -> {
            short[] samples = data.shorts();
            float[] signal = data.floats();
            return calls -> { while (calls-- > 0) decodeSamples(samples, signal); };
        });
    }
}
