// The Java heap: Boehm's collector, which marks conservatively, moves nothing, and runs only when told to.
// Invariant: a collection runs at a safepoint of all threads, and holds the HeapLock.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/heap/free_lists.h"
#include "runtime/heap/marking.h"

namespace tamp {

// The holder may take it again, but must not allocate in the heap or wait for another thread.
class HeapLock {
 public:
  HeapLock();
  ~HeapLock();
  HeapLock(const HeapLock&) = delete;
  HeapLock& operator=(const HeapLock&) = delete;
};

namespace heap {

// Sets up the heap that `options` asks for. It comes before any other use of the heap or of a Thread.
void initialize();

void set_thread_count(size_t count);

// These two fail when it is time to collect.
size_t refill(FreeLists& lists, size_t list);     // gives the bytes now in the empty list; 0 on failure
void* allocate(size_t bytes, Contents contents);  // zeroed, and too large for a list; null on failure
void give_up(FreeLists& lists);                   // of a thread that ends
// A zeroed and scanned cell that is no Java object, and starts with zero or a pointer. It never collects.
void* allocate_for_vm(size_t bytes);
// Lends a little room beyond the limit, in which to build and handle an OutOfMemoryError.
void open_reserve();

enum class Cause : uint8_t {
  Allocation,
  Explicit,
  Metadata,    // classes that may be unloaded have spent their budget
  LastResort,  // before an OutOfMemoryError: soft references are cleared
};
const char* name_of(Cause cause);
// At a safepoint. Returns whether the heap can hold `wanted_bytes` more.
bool collect(Cause cause, size_t wanted_bytes = 0);

struct Usage {
  size_t used;
  size_t capacity;  // the next collection comes when this much is used
  size_t limit;
};
Usage usage();

struct Statistics {
  int64_t creation_nanos;  // like the other moments, on the monotonic clock
  size_t initial_capacity;
  size_t allocated_bytes;
  size_t peak_used;
  int64_t collections;
  int64_t total_nanos;
  // Of the latest collection.
  Cause cause;
  int64_t start_nanos, end_nanos;
  Usage before, after;
};
Statistics statistics();
void reset_peak_usage();
// Is set, and called, under the HeapLock.
inline void (*after_collection)(const Statistics& statistics) = nullptr;

// At a safepoint. Collects, and then visits each live object. `visit` must not allocate in the heap.
void for_each_object(void (*visit)(Object& object, void* context), void* context);

}  // namespace heap
}  // namespace tamp
