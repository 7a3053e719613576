// The second half of an object's header.
//
//   [has sleepers][locked][watched][has cards][identity hash:28]
//
// The first two bits are a mutex, on which blocked threads sleep as on any futex. Which thread holds it is in
// that thread's lock stack. The next two belong to the write barrier.
#pragma once

#include <cstdint>

namespace tamp::lock_word {

// It is the sign, so the subtraction that releases a lock also tells whether to wake a thread.
inline constexpr uint32_t kHasSleepers = 1U << 31;
inline constexpr int kLockedBit = 30;
inline constexpr uint32_t kLocked = 1U << kLockedBit;

// The object is old, and the collector must hear of the next reference that is stored in it.
inline constexpr uint32_t kWatched = 1U << 29;
// It is a long old array, which stays watched: the collector hears of each part, or card, on its own.
inline constexpr uint32_t kHasCards = 1U << 28;

inline constexpr uint32_t kHash = kHasCards - 1;  // zero until it is first asked for

}  // namespace tamp::lock_word
