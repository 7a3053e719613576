package loops;

import harness.Kernels;

/** Loops that compute in one type and store in another. */
final class Widths {
    private Widths() {}

    static void blendBytes(byte[] front, byte[] back, byte[] out, int alpha) {
        for (int i = 0; i < out.length; i++) {
            out[i] = (byte) (((front[i] & 0xFF) * alpha + (back[i] & 0xFF) * (256 - alpha)) >> 8);
        }
    }

    static void greyPixels(int[] pixels, byte[] grey) {
        for (int i = 0; i < pixels.length; i++) {
            int red = (pixels[i] >> 16) & 0xFF;
            int green = (pixels[i] >> 8) & 0xFF;
            int blue = pixels[i] & 0xFF;
            grey[i] = (byte) ((77 * red + 150 * green + 29 * blue) >> 8);
        }
    }

    static void decodeSamples(short[] samples, float[] signal) {
        for (int i = 0; i < samples.length; i++) {
            signal[i] = samples[i] / 32768f;
        }
    }

    static void encodeSamples(float[] signal, short[] samples, float gain) {
        for (int i = 0; i < signal.length; i++) {
            int sample = (int) (signal[i] * gain);
            samples[i] = (short) Math.max(-32768, Math.min(32767, sample));
        }
    }

    static void addTo(Kernels kernels) {
        kernels.add("blendBytes", data -> {
            byte[] front = data.bytes(), back = data.bytes(), out = data.bytes();
            int alpha = data.nextInt() & 0xFF;
            return calls -> { while (calls-- > 0) blendBytes(front, back, out, alpha); };
        });
        kernels.add("greyPixels", data -> {
            int[] pixels = data.ints();
            byte[] grey = data.bytes();
            return calls -> { while (calls-- > 0) greyPixels(pixels, grey); };
        });
        kernels.add("decodeSamples", data -> {
            short[] samples = data.shorts();
            float[] signal = data.floats();
            return calls -> { while (calls-- > 0) decodeSamples(samples, signal); };
        });
        kernels.add("encodeSamples", data -> {
            float[] signal = data.floats();
            short[] samples = data.shorts();
            return calls -> { while (calls-- > 0) encodeSamples(signal, samples, 40_000f); };
        });
    }
}
