// Where things lie in an object, as plain constants that both tiers share.
//
//   object:  [class:4][lock:4][fields ...]
//   array:   [class:4][lock:4][length:4][unused:4][elements ...]
//
// Classes and methods live below 2 GB (see metadata.h), so a pointer to one fits in the header and in an x86
// immediate. Nothing moves, so the identity hash comes from the address and needs no room.
#pragma once

#include <cstdint>

namespace tamp::layout {

inline constexpr int kClass = 0, kLock = 4, kFirstField = 8;
inline constexpr int kArrayLength = 8, kArrayElements = 16;
inline constexpr int kGranuleShift = 4, kGranule = 1 << kGranuleShift;  // Boehm's unit of allocation

// The identity hash is the top 31 bits of the address times this odd number (Fibonacci hashing).
inline constexpr uint64_t kHashMultiplier = 0x9e3779b97f4a7c15;
inline constexpr int kHashShift = 33;

}  // namespace tamp::layout
