// The argument is 2^k * (c + d), where c is the nearest of 128 points from 1 up to 2. Its logarithm is
//
//   k * log10(2)  +  log10(c)  +  d / (c * ln 10)  +  a short series in d / c
//
// Each constant of the first three terms is split into a short head, with which all arithmetic is exact, and
// a small tail. So only the last addition makes an error that counts.
#include "runtime/classlib/shortcuts/decimal_logarithm.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace tamp {
namespace {

constexpr int kFractionBits = 52;
constexpr int kPointBits = 7;
constexpr int kPoints = 1 << kPointBits;
constexpr int kOffsetBits = kFractionBits - kPointBits;  // d has no more than these
constexpr int64_t kBitsOfOne = std::bit_cast<int64_t>(1.0);
constexpr long double kLog10OfE = std::numbers::log10e_v<long double>;

struct Split {
  double head;
  double tail;
};

// The head is a multiple of `unit`.
constexpr Split split(long double value, double unit) {
  const double head = static_cast<double>(static_cast<int64_t>(value / unit)) * unit;
  return {head, static_cast<double>(value - head)};
}

// The series of 2 * artanh((x - 1) / (x + 1)), which is ln x. The smallest terms are added first.
constexpr long double slow_log10(long double x) {
  constexpr int kLastPower = 45;
  const long double ratio = (x - 1) / (x + 1);
  long double sum = 0;
  for (int power = kLastPower; power > 0; power -= 2) sum = 1.0L / power + ratio * ratio * sum;
  return 2 * ratio * sum * kLog10OfE;
}

constexpr double kLogarithmUnit = 0x1p-40;  // leaves room for the 11 bits of k
constexpr double kSlopeUnit = 0x1p-9;       // a slope is below 1/2, so its head has the 8 bits that d leaves
constexpr Split kLogOfTwo = split(slow_log10(2), kLogarithmUnit);

struct Point {
  Split logarithm;
  Split slope;
  double reciprocal;
};

constexpr std::array<Point, kPoints> kTable = [] {
  std::array<Point, kPoints> table = {};
  for (int index = 0; index < kPoints; index++) {
    const long double c = 1 + static_cast<long double>(index) / kPoints;
    Split logarithm = split(slow_log10(c), kLogarithmUnit);
    if (c * c > 2) {
      // Just below 1, log10(2) cancels most of this logarithm. Its error then cancels too.
      const Split of_half = split(slow_log10(c / 2), kLogarithmUnit);
      logarithm = {kLogOfTwo.head + of_half.head, kLogOfTwo.tail + of_half.tail};
    }
    table[index] = {logarithm, split(kLog10OfE / c, kSlopeUnit), static_cast<double>(1 / c)};
  }
  return table;
}();

// log10(1 + r) less its linear term, for |r| <= 2^-8.
double series(double r) {
  const auto term = [](int divisor) { return static_cast<double>(kLog10OfE / divisor); };
  const double square = r * r;
  return square * ((r * term(3) - term(2)) +
                   square * ((r * term(5) - term(4)) + square * (r * term(7) - term(6) - square * term(8))));
}

// The logarithm of `normal` * 2^`scale`.
double scaled_logarithm(double normal, int scale) {
  const auto bits = std::bit_cast<int64_t>(normal);
  const int64_t nearest_point = (bits - kBitsOfOne + (int64_t{1} << (kOffsetBits - 1))) >> kOffsetBits;
  const int64_t exponent = nearest_point >> kPointBits;
  const int64_t index = nearest_point & (kPoints - 1);
  const Point& point = kTable[index];
  const double d = std::bit_cast<double>(bits - (exponent << kFractionBits)) -
                   std::bit_cast<double>(kBitsOfOne + (index << kOffsetBits));

  const auto k = static_cast<double>(exponent + scale);
  const double at_point = k * kLogOfTwo.head + point.logarithm.head;
  const double linear = d * point.slope.head;
  const double sum = at_point + linear;
  const double lost = at_point - sum + linear;
  const double tails = k * kLogOfTwo.tail + point.logarithm.tail + d * point.slope.tail;
  return sum + (lost + tails + series(d * point.reciprocal));
}

}  // namespace

double decimal_logarithm(double value) {
  using Limits = std::numeric_limits<double>;
  if (value >= Limits::min() && value <= Limits::max()) [[likely]]
    return scaled_logarithm(value, 0);
  const bool is_subnormal = value > 0 && value < Limits::min();
  return is_subnormal ? scaled_logarithm(std::ldexp(value, kFractionBits), -kFractionBits)
                      : std::log10(value);
}

}  // namespace tamp
