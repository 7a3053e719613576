// A bit for each granule of the heap. The bits stay set from one collection to the next, so between
// collections a marked object is an old one, and a young one is not marked. Invariant: all granules of a
// small object are marked, so a run of clear bits in a block is a hole. A large object has only its first.
#pragma once

#include "runtime/base/bitmap.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/heap/range.h"
#include "runtime/meta/object_shape.h"

namespace tamp::heap {

class Marks {
 public:
  explicit Marks(Range addresses) : base_(addresses.start), bits_(index_of(addresses.end)) {}

  bool is_marked(const void* address) const { return bits_.test(index_of(address)); }
  void mark(const void* object, size_t bytes) {
    bits_.set(index_of(object), index_of(object) + granules(bytes));
  }
  // The same among several markers. Says whether this one came first.
  bool claim(const void* object, size_t bytes) {
    return bits_.claim(index_of(object), index_of(object) + granules(bytes));
  }
  void clear(Range range) { bits_.clear(index_of(range.start), index_of(range.end)); }

  // The first run of unmarked granules; empty if there is none.
  Range first_hole(Range within) const {
    char* start = find(false, within);
    return {start, find(true, {start, within.end})};
  }
  // Of the marked objects that lie one behind the other at `address`.
  char* start_of_run(const char* address, const char* lowest) const {
    return address_of(bits_.find_end(false, index_of(lowest), index_of(address)));
  }

  // In a block. `visit` may overwrite or unmark the object.
  template <typename Visit>
  void for_each_object(Range block, Visit visit) const {
    for (char* next = find(true, block); next != block.end; next = find(true, {next, block.end})) {
      Object& object = *reinterpret_cast<Object*>(next);
      next += object_bytes(object);
      visit(object);
    }
  }

 private:
  static size_t granules(size_t bytes) {
    return bytes <= tuning::kMaxSmallObjectBytes ? bytes / layout::kGranule : 1;
  }
  size_t index_of(const void* address) const {
    return size_t(static_cast<const char*>(address) - base_) / layout::kGranule;
  }
  char* address_of(size_t index) const { return base_ + index * layout::kGranule; }
  char* find(bool value, Range within) const {
    return address_of(bits_.find(value, index_of(within.start), index_of(within.end)));
  }

  char* const base_;
  Bitmap bits_;
};

}  // namespace tamp::heap
