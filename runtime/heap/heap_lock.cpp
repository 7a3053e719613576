#include "runtime/heap/heap_lock.h"

#include <mutex>

#include "runtime/heap/heap_tuning.h"

namespace tamp {
namespace {

std::recursive_mutex heap_mutex;

}  // namespace

HeapLock::HeapLock() {
  for (int spins = 0; spins < tuning::kHeapLockSpins; spins++) {
    if (heap_mutex.try_lock()) return;
    __builtin_ia32_pause();
  }
  heap_mutex.lock();
}

HeapLock::~HeapLock() { heap_mutex.unlock(); }

}  // namespace tamp
