// Math.log10. The C library's function is up to 1.6 ulps off, where Java allows one.
#pragma once

namespace tamp {

// Within 0.52 ulp, and monotonic.
double decimal_logarithm(double value);

}  // namespace tamp
