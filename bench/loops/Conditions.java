package loops;

import harness.Kernels;

/** Loops with a condition in the body, and loops that leave early. */
final class Conditions {
    private Conditions() {}

    static void clamp(int[] in, int[] out, int low, int high) {
        for (int i = 0; i < in.length; i++) {
            int value = in[i];
            if (value < low) {
                value = low;
            } else if (value > high) {
                value = high;
            }
            out[i] = value;
        }
    }

    static void upperCase(byte[] text, byte[] out) {
        for (int i = 0; i < text.length; i++) {
            byte c = text[i];
            out[i] = c >= 'a' && c <= 'z' ? (byte) (c - 32) : c;
        }
    }

    static void copyPositive(double[] in, double[] out) {
        for (int i = 0; i < in.length; i++) {
            if (in[i] > 0) {
                out[i] = in[i];
            }
        }
    }

    static int indexOf(int[] values, int key) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == key) {
                return i;
            }
        }
        return -1;
    }

    static int commonPrefix(byte[] a, byte[] b) {
        int limit = Math.min(a.length, b.length);
        int i = 0;
        while (i < limit && a[i] == b[i]) {
            i++;
        }
        return i;
    }

    static void addTo(Kernels kernels) {
        kernels.add("clamp", data -> {
            int[] in = data.intsBelow(1000), out = data.ints();
            return calls -> { while (calls-- > 0) clamp(in, out, 100, 900); };
        });
        kernels.add("upperCase", data -> {
            byte[] text = data.text(), out = data.bytes();
            return calls -> { while (calls-- > 0) upperCase(text, out); };
        });
        kernels.add("copyPositive", data -> {
            double[] in = data.doubles(), out = data.doubles();
            return calls -> { while (calls-- > 0) copyPositive(in, out); };
        });
        kernels.add("indexOf", data -> {
            int[] values = data.intsBelow(1000);
            values[data.length - 1] = 1000;
            return calls -> { while (calls-- > 0) data.use(indexOf(values, 1000)); };
        });
        kernels.add("commonPrefix", data -> {
            byte[] a = data.bytes(), b = a.clone();
            b[data.length - 1]++;
            return calls -> { while (calls-- > 0) data.use(commonPrefix(a, b)); };
        });
    }
}
