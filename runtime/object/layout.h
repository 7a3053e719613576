// Where things lie in an object, as plain values that both tiers share.
//
//   object:  [class:4][lock word:4][fields ...]
//   array:   [class:4][lock word:4][length:4][unused:4][elements ...]
//
// Classes and methods live below 2 GB (see metadata.h), so a pointer to one fits in the header and in an x86
// immediate.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/base/java_types.h"

namespace tamp {
namespace layout {

inline constexpr int kClass = 0, kLock = 4, kFirstField = 8;
inline constexpr int kArrayLength = 8, kArrayElements = 16;
// Every object starts at, and takes, a multiple of this. What lies behind an array's last element is zero.
inline constexpr int kGranuleShift = 3, kGranule = 1 << kGranuleShift;

// A narrow reference is the address in granules, in 32 bits. So the heap must lie below this.
inline constexpr uint64_t kEndOfNarrowAddresses = uint64_t{kGranule} << 32;
// The heap sets this before the first class is loaded. Outside the heap a reference is always an address.
inline bool has_narrow_references = false;

constexpr size_t array_bytes(int element_shift, uint32_t length) {
  return align_up(kArrayElements + (size_t{length} << element_shift), kGranule);
}

}  // namespace layout

// Of a field or an element.
inline int size_shift(Type type) {
  switch (type) {
    case Type::Boolean:
    case Type::Byte: return 0;
    case Type::Char:
    case Type::Short: return 1;
    case Type::Int:
    case Type::Float: return 2;
    case Type::Reference: return layout::has_narrow_references ? 2 : 3;
    default: return 3;
  }
}
inline int size_of(Type type) { return 1 << size_shift(type); }

}  // namespace tamp
