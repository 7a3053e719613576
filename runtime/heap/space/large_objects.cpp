#include "runtime/heap/space/large_objects.h"

#include "runtime/heap/space/boehm.h"

namespace tamp::heap {

Pages::Run LargeObjects::take(size_t bytes) {
  const Pages::Run run = pages_.take(bytes);
  if (run.pages.empty()) return run;
  all_.emplace(run.pages.start, run.pages);
  bytes_ += run.pages.bytes();
  return run;
}

Pages::Run LargeObjects::allocate(size_t bytes) {
  const Pages::Run run = take(bytes);
  if (run.pages.empty()) return run;
  young_.push_back(run.pages);
  young_pages_.add(run.pages);
  return run;
}

Object* LargeObjects::object_at(const char* address) const {
  const auto above = all_.upper_bound(address);
  if (above == all_.begin()) return nullptr;
  const Range pages = std::prev(above)->second;
  return pages.contains(address) ? reinterpret_cast<Object*>(pages.start) : nullptr;
}

size_t LargeObjects::end_young_cycle() {
  size_t surviving_bytes = 0;
  for (const Range pages : young_) {
    young_pages_.remove(pages);
    if (marks_.is_marked(pages.start)) {
      surviving_bytes += pages.bytes();
      continue;
    }
    all_.erase(pages.start);
    bytes_ -= pages.bytes();
    pages_.give_back(pages);
  }
  young_.clear();
  return surviving_bytes;
}

// One that was still being cleared when it grew old was marked as if it had no elements.
void LargeObjects::clear_marks() {
  for (auto [start, pages] : all_) marks_.clear(pages.take(layout::kArrayElements));
}

void LargeObjects::sweep() {
  std::erase_if(all_, [&](const auto& entry) {
    const Range pages = entry.second;
    const bool is_live = marks_.is_marked(pages.start);
    boehm::set_live(pages.start, is_live);
    if (is_live) return false;
    bytes_ -= pages.bytes();
    pages_.forget(pages);
    return true;
  });
}

void LargeObjects::give_back_unmarked() {
  std::erase_if(all_, [&](const auto& entry) {
    const Range pages = entry.second;
    if (marks_.is_marked(pages.start)) return false;
    bytes_ -= pages.bytes();
    pages_.give_back(pages);
    return true;
  });
}

}  // namespace tamp::heap
