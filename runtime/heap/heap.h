// The Java heap, as the rest of the VM sees it. docs/heap.md describes it.
// Invariant: a collection runs only when the VM asks for one, at a safepoint of all threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

#include <atomic>
#include <vector>
#include "runtime/heap/heap_lock.h"
#include "runtime/heap/range.h"

namespace tamp {

struct Object;

namespace heap {

struct Mutator;

// Sets up the heap that `options` asks for, and chooses the width of references. It comes before any other
// use of the heap, and before the first class.
void initialize();
void remove_mutator(Mutator& mutator);  // of a thread that ends

// --- Allocating ---

// Memory for one object, which is zero but for `dirty`. The caller gives it a header before the next
// safepoint.
struct Cell {
  void* start = nullptr;
  Range dirty;
};
// For when the thread's buffer is too short. It fails if it is time to collect.
Cell allocate(Mutator& mutator, size_t bytes);
// At a safepoint: collects, with ever more effort, until it has the cell. It fails if the heap is full.
Cell collect_and_allocate(Mutator& mutator, size_t bytes);
// For a small object. It never fails.
Cell allocate_beyond_limit(Mutator& mutator, size_t bytes);
// Lends a little room beyond the limit, in which to build and handle an OutOfMemoryError.
void open_reserve();

// --- Collecting, at a safepoint ---

enum class Cause : uint8_t {
  Allocation,
  Explicit,
  Metadata,    // classes that may be unloaded have spent their budget
  LastResort,  // before an OutOfMemoryError: soft references are cleared
};
const char* name_of(Cause cause);
enum class Extent : uint8_t { Young, Full };
const char* name_of(Extent extent);

void collect(Cause cause);  // all of the heap
void collect_young_objects();
// Collects, and then visits each live object. `visit` must not allocate in the heap.
void for_each_object(const std::function<void(Object&)>& visit);

// What the VM and its threads keep alive, but for what classes do. No thread has run since a full collection.
std::vector<Object*> root_objects();

// --- Figures ---

struct Usage {
  size_t used;
  size_t capacity;  // a full collection comes before more is used
  size_t limit;
  size_t young_used, young_capacity;  // which the first two include
};
Usage usage();

struct Collection {
  Extent extent;
  Cause cause;
  int64_t number;  // among those of its extent, from 1; 0 if there has been none
  int64_t start_nanos, end_nanos;
  int64_t total_nanos;  // of all collections of its extent so far
  Usage before, after;
};

struct Statistics {
  int64_t creation_nanos;  // like the other moments, on the monotonic clock
  size_t initial_capacity;
  size_t allocated_bytes;
  size_t peak_used;
  std::array<Collection, 2> latest_by_extent;

  const Collection& latest(Extent extent) const { return latest_by_extent[static_cast<int>(extent)]; }
  const Collection& latest() const {
    return latest(latest(Extent::Young).end_nanos > latest(Extent::Full).end_nanos ? Extent::Young
                                                                                   : Extent::Full);
  }
};
Statistics statistics();
void reset_peak_usage();
// Is set, and called, under the HeapLock.
inline void (*after_collection)(const Collection& collection) = nullptr;
// For agents.
inline std::atomic<void (*)(bool has_ended)> around_collection = nullptr;

}  // namespace heap
}  // namespace tamp
