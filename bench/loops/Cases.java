package loops;

import harness.Kernels;

/** Everyday loops over arrays. loops.cpp has the same in C++. */
public final class Cases {
    public static void main(String[] args) throws Exception {
        Kernels kernels = new Kernels();
        Arithmetic.addTo(kernels);
        Widths.addTo(kernels);
        Conditions.addTo(kernels);
        Reductions.addTo(kernels);
        Indices.addTo(kernels);
        Rows.addTo(kernels);
        Accessors.addTo(kernels);
        kernels.run(args);
    }
}
