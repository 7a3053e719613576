// Unloads classes: a full collection's part in finding the owners (see class_owner.h) that nothing needs.
//
// An owner is marked through an instance of one of its classes, one of its mirrors, its loader, another owner
// that keeps it, or a root that points into its metadata or code. Invariant: when the JIT reads a weak link,
// it makes a root of what it has read before it comes to a safepoint.
#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include "runtime/heap/participants.h"

namespace tamp {

struct Class;
struct ClassOwner;

// Guards compiled code and what the JIT remembers of each method. Its holder comes to no safepoint. A
// collection takes it too, so a holder that is outside Java must not wait for the HeapLock.
inline std::recursive_mutex compiler_lock;

namespace unloading {

// The JIT's part. Compiled code depends on objects and classes without keeping them, unless it is running.
class CodeKeeper {
 public:
  virtual void add_all_dependencies(RootSet& roots) = 0;
  // If `address` lies in compiled code, that code stays, and its class and dependencies become roots.
  virtual void keep_if_running(uintptr_t address, RootSet& roots) = 0;
  // Discards the code whose dependencies have died, and frees all discarded code that is not running.
  virtual void free_stale_code(const heap::SurvivorOf& survivor_of) = 0;
  virtual void forget(Class& unloaded) = 0;

 protected:
  ~CodeKeeper() = default;
};
inline CodeKeeper* code_keeper = nullptr;

bool is_due();     // the classes that may be unloaded have grown enough since the last full collection
bool is_scarce();  // they take so much room that soft references should no longer keep them
size_t unloaded_class_count();
inline void (*before_unloading)(const Class& type) = nullptr;  // is set before the first collection

}  // namespace unloading

namespace heap {

// For one full collection. It starts by unmarking every owner.
class Unloading {
 public:
  Unloading();
  // It adds to `roots` what running code depends on.
  std::vector<ClassOwner*> owners_kept_by(RootSet& roots) const;
  void unload_unmarked(const SurvivorOf& survivor_of, size_t live_bytes) const;

 private:
  const bool may_unload_;
};

// All objects whose addresses metadata or compiled code holds.
void add_objects_named_by_metadata(RootSet& roots);

}  // namespace heap
}  // namespace tamp
