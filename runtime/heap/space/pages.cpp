#include "runtime/heap/space/pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "runtime/base/check.h"
#include "runtime/base/java_types.h"
#include "runtime/heap/space/boehm.h"

namespace tamp::heap {

using tuning::kPageBytes;

Pages::Pages(Range addresses, size_t limit)
    : addresses_(addresses), limit_(limit), in_use_(index_of(addresses.end)), idle_(index_of(addresses.end)) {
  addresses.take(std::min(addresses.bytes(), tuning::kSmallPageHeapBytes));
  madvise(addresses.start, addresses.bytes(), MADV_HUGEPAGE);
}

Pages::Run Pages::take(size_t bytes) {
  bytes = align_up(bytes, kPageBytes);
  char* start = bytes_in_use() + bytes <= limit_ ? take_from_boehm(bytes) : nullptr;
  if (start == nullptr) return {};
  CHECK(addresses_.contains(start));
  const size_t first = index_of(start), end = index_of(start + bytes);
  const size_t first_dirty = idle_.find(true, first, end);
  const Range dirty = {page_at(first_dirty), page_at(idle_.find_end(true, first_dirty, end))};

  pages_in_use_ += end - first;
  resident_pages_ += end - first - idle_.count(first, end);
  in_use_.set(first, end);
  idle_.clear(first, end);
  release_idle_pages();
  if (end > end_of_used_) {
    end_of_used_ = end;
    touch_ahead();
  }
  return {{start, start + bytes}, dirty};
}

char* Pages::take_from_boehm(size_t bytes) {
  for (;;) {
    char* start = boehm::take_pages(bytes);
    if (start == nullptr || !avoided_.overlaps({start, start + bytes})) return start;
    declined_.push_back(start);
  }
}

void Pages::stop_avoiding() {
  for (char* start : std::exchange(declined_, {})) boehm::give_back(start);
  avoided_ = {};
}

void Pages::give_back(Range pages) {
  forget(pages);
  boehm::give_back(pages.start);
}

void Pages::forget(Range pages) {
  const size_t end = index_of(pages.end);
  for (size_t first = index_of(pages.start); (first = in_use_.find(true, first, end)) < end;) {
    const size_t stop = in_use_.find(false, first, end);
    in_use_.clear(first, stop);
    idle_.set(first, stop);
    pages_in_use_ -= stop - first;
  }
}

void Pages::release(Range pages) {
  const size_t first = index_of(pages.start), end = index_of(pages.end);
  const size_t count = in_use_.count(first, end);
  madvise(pages.start, pages.bytes(), MADV_DONTNEED);
  in_use_.clear(first, end);
  pages_in_use_ -= count;
  resident_pages_ -= count;
}

size_t Pages::released_bytes_in(Range pages) const {
  return pages.bytes() - in_use_.count(index_of(pages.start), index_of(pages.end)) * kPageBytes;
}

void Pages::restore(Range pages) {
  const size_t count = released_bytes_in(pages) / kPageBytes;
  in_use_.set(index_of(pages.start), index_of(pages.end));
  pages_in_use_ += count;
  resident_pages_ += count;
}

void Pages::expect_to_need(size_t bytes) {
  expected_bytes_ = bytes;
  release_idle_pages();
}

// The highest go first, since Boehm is the least likely to hand them out again.
void Pages::release_idle_pages() {
  const size_t allowed = std::max(pages_in_use_, std::min(expected_bytes_, limit_) / kPageBytes);
  for (size_t end = end_of_used_; resident_pages_ > allowed;) {
    end = idle_.find_end(true, 0, end);
    // Whole huge pages where possible, which also spares many small calls.
    const size_t wanted = align_up(resident_pages_ - allowed, tuning::kHugePageBytes / kPageBytes);
    const size_t first = idle_.find_end(false, end - std::min(end, wanted), end);
    madvise(page_at(first), (end - first) * kPageBytes, MADV_DONTNEED);
    idle_.clear(first, end);
    resident_pages_ -= end - first;
  }
}

void Pages::touch_ahead() {
  const size_t used_bytes = end_of_used_ * kPageBytes, wanted = std::min(expected_bytes_, limit_);
  if (used_bytes <= tuning::kSmallPageHeapBytes || resident_bytes() >= wanted) return;
  const size_t bytes = std::min({tuning::kTouchAheadBytes, used_bytes / tuning::kUsedBytesPerTouchedByte,
                                 wanted - resident_bytes(), addresses_.bytes() - used_bytes});
  const auto start = reinterpret_cast<uintptr_t>(page_at(end_of_used_));
  toucher_.request(start, start + bytes);
}

}  // namespace tamp::heap
