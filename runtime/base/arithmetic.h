// Java's arithmetic, free of undefined behaviour, shared by the interpreter and the constant folder.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

#include "runtime/base/java_types.h"

namespace tamp::java {

template <std::integral T>
constexpr auto bits(T value) {
  return static_cast<std::make_unsigned_t<T>>(value);
}

template <typename T>
constexpr T add(T a, T b) {
  if constexpr (std::integral<T>)
    return static_cast<T>(bits(a) + bits(b));
  else
    return a + b;
}

template <typename T>
constexpr T sub(T a, T b) {
  if constexpr (std::integral<T>)
    return static_cast<T>(bits(a) - bits(b));
  else
    return a - b;
}

template <typename T>
constexpr T mul(T a, T b) {
  if constexpr (std::integral<T>)
    return static_cast<T>(bits(a) * bits(b));
  else
    return a * b;
}

template <typename T>
constexpr T neg(T a) {
  if constexpr (std::integral<T>)
    return sub(T{0}, a);
  else
    return -a;
}

// For integers the caller has ruled out a zero divisor.
template <typename T>
constexpr T div(T a, T b) {
  if constexpr (std::integral<T>)
    return b == -1 ? neg(a) : a / b;
  else
    return a / b;
}

template <typename T>
constexpr T rem(T a, T b) {
  if constexpr (std::integral<T>)
    return b == -1 ? 0 : a % b;
  else
    return static_cast<T>(__builtin_fmod(a, b));
}

template <std::integral T>
inline constexpr int kShiftMask = sizeof(T) * 8 - 1;

template <std::integral T>
constexpr T shl(T a, jint count) {
  return static_cast<T>(bits(a) << (count & kShiftMask<T>));
}

template <std::integral T>
constexpr T shr(T a, jint count) {
  return a >> (count & kShiftMask<T>);
}

template <std::integral T>
constexpr T ushr(T a, jint count) {
  return static_cast<T>(bits(a) >> (count & kShiftMask<T>));
}

// lcmp, and the floating-point comparisons, which differ in what they answer for NaN.
template <typename T>
constexpr jint compare(T a, T b, jint if_unordered = 0) {
  if (a == b) return 0;
  if (a < b) return -1;
  return a > b ? 1 : if_unordered;
}

// f2i, f2l, d2i and d2l: NaN becomes zero and the rest saturates.
template <std::integral To, std::floating_point From>
constexpr To truncate(From value) {
  using Limits = std::numeric_limits<To>;
  if (__builtin_isnan(value)) return 0;
  if (value >= -static_cast<From>(Limits::min())) return Limits::max();
  if (value <= static_cast<From>(Limits::min())) return Limits::min();
  return static_cast<To>(value);
}

// What remains of an int when it is stored or returned as `type` (JVMS 6.5, putfield and ireturn).
constexpr jint narrow(jint value, Type type) {
  switch (type) {
    case Type::Boolean: return value & 1;
    case Type::Byte: return static_cast<jbyte>(value);
    case Type::Char: return static_cast<jchar>(value);
    case Type::Short: return static_cast<jshort>(value);
    default: return value;
  }
}

static_assert(div(INT32_MIN, -1) == INT32_MIN && rem(INT64_MIN, jlong{-1}) == 0);  // JVMS 6.5, idiv
static_assert(truncate<jint>(3e9) == INT32_MAX && truncate<jlong>(-1e30F) == INT64_MIN);

}  // namespace tamp::java
