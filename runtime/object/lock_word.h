// The bits of the lock word in an object's header. They make a mutex, on which blocked threads sleep as on
// any futex. Which thread holds it is in that thread's lock stack.
#pragma once

#include <cstdint>

namespace tamp::lock_word {

inline constexpr int kLockedBit = 30;
inline constexpr uint32_t kLocked = 1U << kLockedBit;
// It is the sign, so the subtraction that releases a lock also tells whether to wake a thread.
inline constexpr uint32_t kHasSleepers = 1U << 31;

}  // namespace tamp::lock_word
