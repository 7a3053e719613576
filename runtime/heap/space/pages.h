// Takes runs of pages from Boehm and keeps two accounts: of the pages in use, which -Xmx bounds, and of those
// that take memory. A free page goes back to the system once more are resident than the heap expects to need.
#pragma once

#include <vector>

#include "runtime/base/bitmap.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/heap/range.h"
#include "runtime/heap/space/page_toucher.h"

namespace tamp::heap {

class Pages {
 public:
  Pages(Range addresses, size_t limit);

  struct Run {
    Range pages;  // empty if the limit, or the address space, has no room
    Range dirty;  // the rest is zero
  };
  Run take(size_t bytes);
  void give_back(Range pages);
  // For a run that Boehm frees by itself, at the end of a full collection.
  void forget(Range pages);

  // Between these two calls, no run that is taken overlaps the stretch.
  void avoid(Range stretch) { avoided_ = stretch; }
  void stop_avoiding();

  // Pages inside a run can be returned to the system, and then do not count, until the run is `restored`.
  void release(Range pages);
  size_t released_bytes_in(Range pages) const;
  void restore(Range pages);

  size_t bytes_in_use() const { return pages_in_use_ * tuning::kPageBytes; }
  size_t resident_bytes() const { return resident_pages_ * tuning::kPageBytes; }
  size_t limit() const { return limit_; }
  void set_limit(size_t bytes) { limit_ = bytes; }
  void expect_to_need(size_t bytes);

 private:
  size_t index_of(const char* page) const { return (page - addresses_.start) / tuning::kPageBytes; }
  char* page_at(size_t index) const { return addresses_.start + index * tuning::kPageBytes; }
  char* take_from_boehm(size_t bytes);
  void release_idle_pages();
  void touch_ahead();

  const Range addresses_;
  size_t limit_;
  size_t expected_bytes_ = 0;
  Bitmap in_use_;
  Bitmap idle_;  // free, but resident
  size_t pages_in_use_ = 0, resident_pages_ = 0;
  size_t end_of_used_ = 0;  // no page from this one up has ever been taken
  Range avoided_;
  std::vector<char*> declined_;  // kept from Boehm, or it would offer them again
  PageToucher toucher_;
};

// Lets the heap go beyond its limit for as long as this lives.
class Overdraft {
 public:
  Overdraft(Pages& pages, size_t bytes) : pages_(pages), limit_(pages.limit()) {
    pages.set_limit(limit_ + bytes);
  }
  ~Overdraft() { pages_.set_limit(limit_); }
  Overdraft(const Overdraft&) = delete;
  Overdraft& operator=(const Overdraft&) = delete;

 private:
  Pages& pages_;
  const size_t limit_;
};

}  // namespace tamp::heap
