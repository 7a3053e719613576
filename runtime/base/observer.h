// How runtime/inspect learns what the parts below it do. Each call comes on the thread concerned, inside
// Java.
#pragma once

#include <cstddef>

namespace tamp {

struct Class;
struct Thread;

class Observer {
 public:
  virtual void thread_started(Thread& thread) = 0;
  virtual void thread_ending(Thread& thread) = 0;
  // The thread's buffer was too short for this object. Its stack can be walked.
  virtual void allocating(Thread& thread, const Class& type, void* cell, size_t bytes) = 0;

  // These come under the HeapLock.
  virtual void collection_starting(bool is_full) = 0;
  virtual void unloading_classes() = 0;  // the owners that live have been marked
  virtual void collection_ended() = 0;   // `heap::statistics` describes this collection

 protected:
  ~Observer() = default;
};

// Null until the first profile. It is set before the VM starts, or at a safepoint.
inline Observer* observer = nullptr;

}  // namespace tamp
