// The angle is a + r, where a is the nearest of 256 points round the circle. Its sine is
//
//   sin a  +  r * cos a  +  short series for sin a * (cos r - 1) and cos a * (sin r - r)
//
// What rounding takes from the first two terms is added to the rest, so only the last addition makes an error
// that counts. A cosine starts a quarter further round.
#include "runtime/classlib/shortcuts/sines.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace tamp {
namespace {

constexpr int kPoints = 256, kQuarter = kPoints / 4;

// A number with twice the digits of a double.
struct Split {
  double head;
  double tail;
};

constexpr Split kStep = {std::numbers::pi * 2 / kPoints, 0x1.1a62633145c07p-53 * 2 / kPoints};

constexpr Split slow_sine(int point) {
  constexpr int kLastPower = 31;
  const __float128 angle = (static_cast<__float128>(kStep.head) + kStep.tail) * point;
  __float128 sum = 1;
  for (int power = kLastPower; power > 1; power -= 2) sum = 1 - sum * angle * angle / (power * (power - 1));
  const auto head = static_cast<double>(sum * angle);
  return {head, static_cast<double>(sum * angle - head)};
}

constexpr std::array<Split, kPoints> kSines = [] {
  std::array<Split, kPoints> sines = {};
  for (int point = 1; point <= kQuarter; point++) {
    const Split sine = slow_sine(point);
    sines[point] = sines[kPoints / 2 - point] = sine;
    sines[kPoints / 2 + point] = sines[kPoints - point] = {-sine.head, -sine.tail};
  }
  return sines;
}();

// Between these bounds, the 106 bits of the step give r closely enough.
constexpr double kLargestAngle = 0x1p20, kLeastResult = 0x1p-20;
// Adding this rounds to a whole number, which then stands in the low bits.
constexpr double kRounder = 0x1.8p52;

}  // namespace

[[gnu::target("fma")]] double quick_wave(Wave wave, double angle) {
  const double rounded = std::fma(angle, 1 / kStep.head, kRounder);
  const double steps = rounded - kRounder;
  const uint64_t point = std::bit_cast<uint64_t>(rounded) + (wave == Wave::Cosine ? kQuarter : 0);
  const Split& sine = kSines[point % kPoints];
  const Split& cosine = kSines[(point + kQuarter) % kPoints];

  const double rough_r = std::fma(-steps, kStep.head, angle);  // this is exact
  const double r = std::fma(-steps, kStep.tail, rough_r);
  const double r_tail = std::fma(-steps, kStep.tail, rough_r - r);

  const double sum = std::fma(cosine.head, r, sine.head);
  const double lost = std::fma(cosine.head, r, sine.head - sum);
  const double tails = std::fma(cosine.head, r_tail, std::fma(cosine.tail, r, sine.tail));
  const double square = r * r;
  const double even_series = std::fma(square, std::fma(square, -1.0 / 720, 1.0 / 24), -1.0 / 2);
  const double odd_series = std::fma(square, std::fma(square, -1.0 / 5040, 1.0 / 120), -1.0 / 6);
  const double series = std::fma(sine.head, even_series, cosine.head * r * odd_series);
  if (!(std::fabs(angle) < kLargestAngle) || std::fabs(sum) < kLeastResult) return NAN;
  return sum + std::fma(square, series, lost + tails);
}

}  // namespace tamp
