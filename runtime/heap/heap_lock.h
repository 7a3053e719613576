// Guards the heap's lists, and the tables of roots and weak pointers. A collection takes it once all threads
// have stopped. Its holder may take it again, but must not come to a safepoint or wait for another thread.
#pragma once

namespace tamp {

class HeapLock {
 public:
  HeapLock();
  ~HeapLock();
  HeapLock(const HeapLock&) = delete;
  HeapLock& operator=(const HeapLock&) = delete;
};

}  // namespace tamp
