// Objects that have a run of pages to themselves. They move only to open a gap for another.
#pragma once

#include <map>
#include <vector>

#include "runtime/heap/space/marks.h"
#include "runtime/heap/space/pages.h"
#include "runtime/heap/space/young_pages.h"

namespace tamp::heap {

class LargeObjects {
 public:
  LargeObjects(Pages& pages, Marks& marks, YoungPages& young_pages)
      : pages_(pages), marks_(marks), young_pages_(young_pages) {}

  Pages::Run allocate(size_t bytes);
  Object* object_at(const char* address) const;  // null if there is none

  // After a minor collection: frees the young ones that have died, and gives the bytes of the others.
  size_t end_young_cycle();
  // The two ends of a full collection. The second tells Boehm which objects live.
  void clear_marks();
  void sweep();

  // For compaction: room for a copy, which is not young, and the end of the originals.
  Pages::Run take(size_t bytes);
  void give_back_unmarked();

  size_t bytes() const { return bytes_; }

  template <typename Visit>
  void for_each_run(Visit visit) const {
    for (const auto& [start, pages] : all_) visit(pages);
  }
  template <typename Visit>
  void for_each_marked_object(Visit visit) const {
    for (const auto& [start, pages] : all_)
      if (marks_.is_marked(start)) visit(*reinterpret_cast<Object*>(pages.start));
  }

 private:
  Pages& pages_;
  Marks& marks_;
  YoungPages& young_pages_;
  std::map<const char*, Range> all_;  // by their start
  std::vector<Range> young_;
  size_t bytes_ = 0;
};

}  // namespace tamp::heap
