// Sleeping on a word of memory. A wait may end for no reason, so callers loop.
#pragma once

#include <sched.h>

#include <atomic>
#include <cstdint>

namespace tamp {

// A moment on the monotonic clock.
struct Deadline {
  static constexpr int64_t kNever = INT64_MAX;
  int64_t nanos = kNever;

  // A delay too long to represent never ends.
  static Deadline after_nanos(int64_t delay);
  static Deadline after_millis(int64_t delay);

  bool has_passed() const;
};

// Returns at once unless `word` holds `expected`.
void futex_wait(std::atomic<uint32_t>& word, uint32_t expected, Deadline deadline = {});
void futex_wake_one(std::atomic<uint32_t>& word);
void futex_wake_all(std::atomic<uint32_t>& word);

// For a wait that may well be shorter than sleeping and waking take. Says whether `is_done` has come true.
template <typename Condition>
bool yield_until(Condition is_done, Deadline deadline) {
  for (; !is_done(); sched_yield()) {
    if (deadline.has_passed()) return false;
  }
  return true;
}

}  // namespace tamp
