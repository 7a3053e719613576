// One local variable, operand or argument.
// Invariant: a write fills all 64 bits, ints and floats with zeros on top, so
// compiled code can use an int as an index. A long or double lies whole in the first of its two
// slots.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "runtime/base/java_types.h"

namespace tamp {

struct Object;

struct Slot {
  uint64_t bits;

  template <typename T>
  static Slot of(T value) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
      return {reinterpret_cast<uint64_t>(static_cast<const void*>(value))};
    } else if constexpr (sizeof(T) == sizeof(uint64_t)) {
      return {std::bit_cast<uint64_t>(value)};
    } else if constexpr (std::is_same_v<T, jfloat>) {
      return {std::bit_cast<uint32_t>(value)};
    } else {
      return {static_cast<uint32_t>(static_cast<jint>(value))};
    }
  }

  template <typename T>
  T as() const {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(bits);
    } else if constexpr (sizeof(T) == sizeof(uint64_t)) {
      return std::bit_cast<T>(bits);
    } else if constexpr (std::is_same_v<T, jfloat>) {
      return std::bit_cast<jfloat>(static_cast<uint32_t>(bits));
    } else {
      return static_cast<T>(static_cast<jint>(bits));
    }
  }

  // Moves a field or array element of `type` to or from a slot.
  static Slot load(Type type, Object& holder, size_t offset);
  void store(Type type, Object& holder, size_t offset) const;
};

inline constexpr int kMaxArgumentSlots = 256;  // JVMS 4.3.3 allows 255, and a call site may append one

}  // namespace tamp
