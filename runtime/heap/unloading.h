// Unloads classes: the collector's part in finding the owners (see class_owner.h) that nothing needs.
//
// An owner lives if its anchor is marked. Its mirrors and its loader lead there, and so does what the marker
// cannot follow by itself: a word on a stack that points into its metadata or code, and an instance's header.
// Invariant: the JIT reads weak links and keeps what it read in malloc memory, so a collection unloads only
// if it has the compiler's lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>

#include "runtime/heap/heap.h"

namespace tamp {

struct Class;

// Held while compiling, installing, discarding and unloading. Its holder runs no Java code. Whoever waits for
// it does not hold the HeapLock.
inline std::recursive_mutex compiler_lock;

namespace unloading {

// The JIT's part. Compiled code depends on objects and classes without keeping them, unless it is running.
class CodeKeeper {
 public:
  // While other threads are stopped. A collection calls either the first, or the others.
  virtual void mark_all_dependencies() = 0;
  virtual void mark_if_running(uintptr_t stack_word) = 0;
  virtual void discard_stale_code() = 0;
  // Once they run again.
  virtual void free_unused_code() = 0;
  virtual void forget(Class& unloaded) = 0;

 protected:
  ~CodeKeeper() = default;
};
inline CodeKeeper* code_keeper = nullptr;

bool is_due();     // the classes that may be unloaded have grown enough since the last collection
bool is_scarce();  // they take so much room that soft references should no longer keep them
size_t unloaded_class_count();
inline void (*before_unloading)(const Class& type) = nullptr;  // is set before the first collection

// --- For the collector, in this order. The first and the last run while other threads do ---

void begin_collection(heap::Cause cause);
void mark_roots();
void mark_owners_of_instances();
void cut_off_the_dead();
void end_collection(size_t live_bytes);

// For participants, while they mark roots.
void mark_owner_at(uintptr_t word);
void mark_owners_named_in(const void* begin, const void* end);
void mark_owner_of(const void* metadata);
// Once marking is over.
bool is_dead(const void* metadata);

}  // namespace unloading
}  // namespace tamp
