// The pages that have been handed to threads since the last collection.
//
// Most references in an old object lead to other old objects, all over the heap, and the mark of each would
// be a cache miss. This table is 512 times as small as the marks, and settles most of them.
#pragma once

#include "runtime/base/bitmap.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/heap/range.h"

namespace tamp::heap {

class YoungPages {
 public:
  explicit YoungPages(Range addresses) : base_(addresses.start), bits_(index_of(addresses.end)) {}

  // Old objects may lie there too.
  bool contains(const void* address) const { return bits_.test(index_of(address)); }

  void add(Range pages) { bits_.set(index_of(pages.start), index_of(pages.end)); }
  void remove(Range pages) { bits_.clear(index_of(pages.start), index_of(pages.end)); }

 private:
  size_t index_of(const void* address) const {
    return size_t(static_cast<const char*>(address) - base_) / tuning::kPageBytes;
  }

  char* const base_;
  Bitmap bits_;
};

}  // namespace tamp::heap
