package vectors;

import harness.Kernels;

/** Kernels written with the Vector API. */
public final class Cases {
    public static void main(String[] args) throws Exception {
        Kernels kernels = new Kernels();
        FloatingPoint.addTo(kernels);
        Integers.addTo(kernels);
        kernels.run(args);
    }
}
