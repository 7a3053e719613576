#include "runtime/base/system/futex.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/base/system/machine.h"

namespace tamp {

Deadline Deadline::after_nanos(int64_t delay) {
  int64_t end = 0;
  return {__builtin_add_overflow(monotonic_nanos(), delay, &end) ? kNever : end};
}

Deadline Deadline::after_millis(int64_t delay) {
  return after_nanos(delay > kNever / kNanosPerMilli ? kNever : delay * kNanosPerMilli);
}

bool Deadline::has_passed() const { return nanos != kNever && monotonic_nanos() >= nanos; }

void futex_wait(std::atomic<uint32_t>& word, uint32_t expected, Deadline deadline) {
  const timespec end = {deadline.nanos / kNanosPerSecond, deadline.nanos % kNanosPerSecond};
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected,
          deadline.nanos == Deadline::kNever ? nullptr : &end, nullptr, FUTEX_BITSET_MATCH_ANY);
}

void futex_wake_one(std::atomic<uint32_t>& word) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1); }

void futex_wake_all(std::atomic<uint32_t>& word) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT32_MAX); }

}  // namespace tamp
