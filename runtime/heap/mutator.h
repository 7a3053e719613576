// The heap's part of a thread: where it allocates, and what its write barrier has recorded.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/heap/cards.h"
#include "runtime/object/object.h"

namespace tamp::heap {

// Both tiers allocate from this without a lock or a call. Invariant: [top, limit) is zero.
struct AllocationBuffer {
  char* top = nullptr;
  char* limit = nullptr;
  char* end = nullptr;  // of the thread's claim, which it clears step by step

  // Null if the cleared part is too short.
  void* try_allocate(size_t bytes) {
    if (bytes > static_cast<size_t>(limit - top)) [[unlikely]]
      return nullptr;
    top += bytes;
    return top - bytes;
  }
};

// What may lead to young objects, besides the roots.
struct RememberedSet {
  std::vector<Object*> objects;  // old, and not watched meanwhile
  std::vector<Card> cards;       // dirty
  std::vector<Object*> pinned;   // see `pin_until_old`

  void take_from(RememberedSet& other);
};

struct Mutator {
  AllocationBuffer* buffer;  // it moves along when the thread mounts a continuation
  RememberedSet remembered;
  size_t claimed_bytes = 0;           // ever, but for what it has given up unused
  size_t recently_claimed_bytes = 0;  // roughly since the last collection
  bool is_enlisted = false;           // the next collection will look at it

  size_t allocated_bytes() const { return claimed_bytes - (buffer->end - buffer->top); }
  void give_up_buffer();

  // The write barrier has no thread at hand.
  [[gnu::tls_model("initial-exec")]] static inline thread_local Mutator* current = nullptr;
};

// The mutators that have allocated or remembered something since the last collection. The many threads that
// only wait are not among them. All of this needs the HeapLock.
class ActiveMutators {
 public:
  void enlist(Mutator& mutator);
  void remove(Mutator& mutator);  // its thread ends
  size_t count() const { return active_.size(); }
  // At a safepoint: takes their buffers, and all that they have remembered.
  RememberedSet take_all();

 private:
  std::vector<Mutator*> active_;
  RememberedSet of_ended_threads_;
};
ActiveMutators& active_mutators();

}  // namespace tamp::heap
