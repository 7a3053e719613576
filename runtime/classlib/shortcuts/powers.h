// Math.pow. The C library's function is slow for small whole exponents, and its special cases are not Java's.
#pragma once

namespace tamp {

double power(double base, double exponent);

}  // namespace tamp
