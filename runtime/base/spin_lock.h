// A lock in one byte, for short stretches that never block, allocate objects or run Java code.
#pragma once

#include <sched.h>

#include <atomic>

namespace tamp {

class SpinLock {
 public:
  class Guard {
   public:
    explicit Guard(SpinLock& lock) : lock_(lock) {
      while (lock_.held_.exchange(true, std::memory_order_acquire)) sched_yield();
    }
    ~Guard() { lock_.held_.store(false, std::memory_order_release); }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;

   private:
    SpinLock& lock_;
  };

 private:
  std::atomic<bool> held_ = false;
};

}  // namespace tamp
