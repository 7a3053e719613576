// Shortcuts for Math and for the bit operations of Integer and Long. They use the C library's functions
// wherever those are quick, and keep to the error bounds and the special cases of Math.
#include <immintrin.h>

#include <bit>
#include <cmath>

#include "runtime/base/arithmetic.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/native/native_libraries.h"
#include "runtime/classlib/shortcuts/decimal_logarithm.h"
#include "runtime/classlib/shortcuts/powers.h"
#include "runtime/classlib/shortcuts/processor.h"
#include "runtime/classlib/shortcuts/sines.h"

namespace tamp {
namespace {

template <jdouble (*kFunction)(jdouble)>
jdouble apply(jdouble value) {
  return kFunction(value);
}

template <binding::Text kName, jdouble (*kFunction)(jdouble)>
constexpr Binding bind_real() {
  return bind_static<kName, "(D)D", apply<kFunction>>();
}

// StrictMath's natives use neither their JNIEnv nor their class, so they need none of JNI's ceremony.
template <binding::Text kName, typename... Reals>
jdouble strictly(Reals... arguments) {
  using Function = jdouble (*)(void* env, void* holder, Reals...);
  static const auto function =
      reinterpret_cast<Function>(find_in_libjava("Java_java_lang_StrictMath_" + std::string(kName.view())));
  return function(nullptr, nullptr, arguments...);
}

template <binding::Text kName>
constexpr Binding bind_strict() {
  return bind_static<kName, "(D)D", strictly<kName, jdouble>>();
}

// The C library reduces a large angle to about 90 bits after the point. That is too few where the angle is
// very near a multiple of pi/2, which shows in a result that is tiny or, for the tangent, huge.
template <jdouble (*kFunction)(jdouble)>
std::optional<jdouble> trigonometric(jdouble angle) {
  constexpr jdouble kLargeAngle = 0x1p26, kTiny = 0x1p-20;
  const jdouble result = kFunction(angle);
  const bool is_doubtful =
      std::fabs(angle) >= kLargeAngle && (std::fabs(result) < kTiny || std::fabs(result) > 1 / kTiny);
  return is_doubtful ? std::nullopt : std::optional(result);
}

template <Wave kWave, jdouble (*kFunction)(jdouble)>
std::optional<jdouble> wave(jdouble angle) {
  const jdouble quick = processor_has<x86_cpu_FMA>() ? quick_wave(kWave, angle) : NAN;
  if (!std::isnan(quick)) return quick;
  return trigonometric<kFunction>(angle);
}

// A signalling NaN comes out quiet, as it does from the instruction that compiled code uses.
template <jdouble (*kRound)(jdouble)>
jdouble rounded(jdouble value) {
  return std::isnan(value) ? value + value : kRound(value);
}

jdouble square_root(jdouble value) { return std::sqrt(value); }

template <typename T>
T fused_multiply_add(T a, T b, T c) {
  return std::fma(a, b, c);
}

jlong multiply_high(jlong a, jlong b) { return static_cast<jlong>(__int128{a} * b >> 64); }

template <typename T>
T absolute(T value) {
  return std::fabs(value);
}

template <typename T>
jint leading_zeros(T value) {
  return std::countl_zero(java::bits(value));
}

template <typename T>
jint trailing_zeros(T value) {
  return std::countr_zero(java::bits(value));
}

template <typename T>
jint bit_count(T value) {
  return std::popcount(java::bits(value));
}

jint reverse_int(jint value) { return static_cast<jint>(__builtin_bswap32(value)); }
jlong reverse_long(jlong value) { return static_cast<jlong>(__builtin_bswap64(value)); }

[[gnu::target("f16c")]] jshort convert_half(jfloat value) {
  return static_cast<jshort>(_cvtss_sh(value, _MM_FROUND_TO_NEAREST_INT));
}
[[gnu::target("f16c")]] jfloat convert_half(jshort half) { return _cvtsh_ss(half); }

// The processor gives a NaN other bits than the bytecode does, and every tier must agree.
template <typename From, typename To>
std::optional<To> by_processor(From value) {
  return processor_has<x86_cpu_F16C>() ? std::optional(convert_half(value)) : std::nullopt;
}

constexpr Binding kTable[] = {
    speeding_up("java/lang/Math"),
    bind_static<"sin", "(D)D", wave<Wave::Sine, sin>>(),
    bind_static<"cos", "(D)D", wave<Wave::Cosine, cos>>(),
    bind_static<"tan", "(D)D", trigonometric<tan>>(),
    bind_real<"exp", exp>(),
    bind_real<"log", log>(),
    bind_real<"log10", decimal_logarithm>(),
    bind_real<"floor", rounded<floor>>(),
    bind_real<"ceil", rounded<ceil>>(),
    bind_real<"rint", rounded<rint>>(),
    bind_real<"sqrt", square_root>(),
    bind_static<"pow", "(DD)D", power>(),
    bind_static<"fma", "(DDD)D", fused_multiply_add<jdouble>>(),
    bind_static<"fma", "(FFF)F", fused_multiply_add<jfloat>>(),
    // These clear the sign of a NaN, as compiled code does and the bytecode does not.
    bind_static<"abs", "(F)F", absolute<jfloat>>(),
    bind_static<"abs", "(D)D", absolute<jdouble>>(),
    bind_static<"multiplyHigh", "(JJ)J", multiply_high>(),

    speeding_up("java/lang/StrictMath"),
    bind_real<"sqrt", square_root>(),
    speeding_up("java/lang/StrictMath").until(17),  // later ones are Java code
    bind_strict<"sin">(),
    bind_strict<"cos">(),
    bind_strict<"tan">(),
    bind_strict<"asin">(),
    bind_strict<"acos">(),
    bind_strict<"atan">(),
    bind_strict<"sinh">(),
    bind_strict<"cosh">(),
    bind_strict<"tanh">(),
    bind_strict<"log">(),
    bind_strict<"log10">(),
    bind_strict<"log1p">(),
    bind_strict<"expm1">(),
    bind_static<"atan2", "(DD)D", strictly<"atan2", jdouble, jdouble>>(),

    speeding_up("java/lang/Integer"),
    bind_static<"numberOfLeadingZeros", "(I)I", leading_zeros<jint>>(),
    bind_static<"numberOfTrailingZeros", "(I)I", trailing_zeros<jint>>(),
    bind_static<"bitCount", "(I)I", bit_count<jint>>(),
    bind_static<"reverseBytes", "(I)I", reverse_int>(),

    speeding_up("java/lang/Long"),
    bind_static<"numberOfLeadingZeros", "(J)I", leading_zeros<jlong>>(),
    bind_static<"numberOfTrailingZeros", "(J)I", trailing_zeros<jlong>>(),
    bind_static<"bitCount", "(J)I", bit_count<jlong>>(),
    bind_static<"reverseBytes", "(J)J", reverse_long>(),
    speeding_up("java/lang/Float").since(21),
    bind_static<"floatToFloat16", "(F)S", by_processor<jfloat, jshort>>(),
    bind_static<"float16ToFloat", "(S)F", by_processor<jshort, jfloat>>(),
};

}  // namespace

extern constexpr Bindings kMathShortcuts = kTable;

}  // namespace tamp
