#include "runtime/classlib/shortcuts/powers.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/classlib/shortcuts/processor.h"

namespace tamp {
namespace {

// Within these limits no step of a whole power overflows or loses digits.
constexpr double kLargestWholeExponent = 16, kLargestBase = 0x1p56;

// It squares and multiplies, and carries along what each product loses to rounding.
[[gnu::target("fma")]] double whole_power(double base, unsigned exponent) {
  double head = base, tail = 0;
  for (unsigned bit = std::bit_floor(exponent) / 2; bit != 0; bit /= 2) {
    const double square = head * head;
    tail = std::fma(head + head, tail, std::fma(head, head, -square));
    head = square;
    if ((exponent & bit) == 0) continue;
    head = square * base;
    tail = std::fma(base, tail, std::fma(square, base, -head));
  }
  return head + tail;
}

bool has_whole_power(double base, double exponent) {
  return exponent > 2 && exponent <= kLargestWholeExponent && exponent == static_cast<int>(exponent) &&
         std::fabs(base) < kLargestBase && std::fabs(base) > 1 / kLargestBase && processor_has<x86_cpu_FMA>();
}

// Square roots and whole powers are rounded correctly, and the C library's powers not always. For the result
// to be monotonic, those for the exponents next to such a `pivot` must stay on their side of `at_pivot`.
double power_near(double base, double exponent, double pivot, double at_pivot) {
  if (exponent == pivot) return at_pivot;
  const double result = std::pow(base, exponent);
  return (exponent > pivot) == (base > 1) ? std::max(result, at_pivot) : std::min(result, at_pivot);
}

double nearest_half(double value) {
  constexpr double kRounder = 0x1.8p51;  // its last bit is worth a half
  return value + kRounder - kRounder;
}

[[gnu::noinline]] double special_power(double base, double exponent) {
  if (exponent == 0) return 1;  // even for a signalling NaN, where C answers NaN
  if (std::fabs(base) == 1 && !std::isfinite(exponent)) return NAN;  // where C answers 1
  const double pivot = nearest_half(exponent);
  if (base > 0 && pivot == 0.5) return power_near(base, exponent, pivot, std::sqrt(base));
  if (base > 0 && (pivot == 2 || has_whole_power(base, pivot)))
    return power_near(base, exponent, pivot, power(base, pivot));
  return std::pow(base, exponent);
}

}  // namespace

double power(double base, double exponent) {
  constexpr double kNear = 0x1p-40;
  if (exponent == 2) return base * base;
  if (std::fabs(exponent - nearest_half(exponent)) > kNear) return std::pow(base, exponent);
  return has_whole_power(base, exponent) ? whole_power(base, static_cast<unsigned>(exponent))
                                         : special_power(base, exponent);
}

}  // namespace tamp
