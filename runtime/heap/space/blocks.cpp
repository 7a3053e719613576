#include "runtime/heap/space/blocks.h"

#include <algorithm>
#include <cstring>

#include "runtime/heap/space/boehm.h"

namespace tamp::heap {
namespace {

constexpr int kPoison = 0xdb;

bool is_empty(const Block& block) { return block.free_bytes == tuning::kBlockBytes; }

// The last of those with a hole that is large enough, among the last few.
Block* take_from(std::vector<Block*>& blocks, size_t hole_bytes, size_t most_tried) {
  const auto end = blocks.rbegin() + static_cast<ptrdiff_t>(std::min(most_tried, blocks.size()));
  const auto found = std::find_if(blocks.rbegin(), end,
                                  [&](const Block* block) { return block->largest_hole >= hole_bytes; });
  if (found == end) return nullptr;
  Block* block = *found;
  blocks.erase(std::next(found).base());
  return block;
}

}  // namespace

// --- Finding room ---

bool Blocks::Cursor::advance(const Marks& marks, size_t bytes) {
  while (hole.end != block_end) {
    hole = marks.first_hole({hole.end, block_end});
    if (hole.bytes() >= bytes) return true;
  }
  return false;
}

Block* Blocks::take_fresh() {
  const Range range = pages_.take(tuning::kBlockBytes).pages;
  return range.empty() ? nullptr : &all_.try_emplace(range.start, Block{range}).first->second;
}

// Threads take the holes of old blocks only if the heap is full otherwise.
Block* Blocks::take_for_nursery(size_t hole_bytes) {
  if (Block* block = take_from(nursery_, hole_bytes, SIZE_MAX)) return block;
  const bool is_near_limit =
      pages_.bytes_in_use() > pages_.limit() - pages_.limit() / tuning::kLimitsPerSparePages;
  const bool spares_pages = prefers_small_holes_ || is_near_limit;
  if (Block* block = spares_pages ? take_from(spoilt_, hole_bytes, SIZE_MAX) : nullptr) return block;
  if (Block* block = take_fresh()) return block;
  if (Block* block = take_from(spoilt_, hole_bytes, SIZE_MAX)) return block;
  return take_from(recyclable_, hole_bytes, SIZE_MAX);
}

Range Blocks::claim(size_t least_bytes, size_t most_bytes) {
  const size_t hole_bytes = std::max(least_bytes, tuning::kMinBufferHoleBytes);
  while (threads_.hole.bytes() < least_bytes && !threads_.advance(marks_, hole_bytes)) {
    Block* block = take_for_nursery(hole_bytes);
    if (block == nullptr) return {};
    young_.push_back(block);
    young_pages_.add(block->range);
    threads_.enter(*block);
    if (is_empty(*block)) threads_.hole = block->range;  // which spares a search of its marks
  }
  return claims_.emplace_back(threads_.hole.take(std::min(threads_.hole.bytes(), most_bytes)));
}

bool Blocks::find_hole_for_survivor(Cursor& cursor, size_t bytes) {
  constexpr size_t kMostTried = 8;
  while (!cursor.advance(marks_, bytes)) {
    Block* block = take_from(recyclable_, bytes, kMostTried);
    if (block == nullptr) block = take_from(spoilt_, bytes, kMostTried);
    if (block == nullptr) block = take_fresh();
    if (block == nullptr) return false;
    cursor.enter(*block);
  }
  return true;
}

char* Blocks::start_of_objects_at(const char* address) const {
  const auto above = all_.upper_bound(address);
  if (above == all_.begin() || !std::prev(above)->second.range.contains(address)) return nullptr;
  if (marks_.is_marked(address)) return marks_.start_of_run(address, std::prev(above)->first);
  const auto claim = std::ranges::find_if(claims_, [&](Range range) { return range.contains(address); });
  return claim != claims_.end() ? claim->start : nullptr;
}

// --- After collections ---

template <typename Visit>
void Blocks::for_each_hole(const Block& block, Visit visit) const {
  for (Range hole = marks_.first_hole(block.range); !hole.empty();
       hole = marks_.first_hole({hole.end, block.range.end}))
    visit(hole);
}

void Blocks::measure(Block& block) const {
  block.free_bytes = block.largest_hole = block.holes = 0;
  for_each_hole(block, [&](Range hole) {
    block.free_bytes += hole.bytes();
    block.largest_hole = std::max(block.largest_hole, hole.bytes());
    block.holes++;
  });
}

void Blocks::file(Block& block) {
  if (block.free_bytes >= tuning::kMinNurseryFreeBytes)
    (block.holes <= tuning::kMaxNurseryHoles ? nursery_ : spoilt_).push_back(&block);
  else if (block.free_bytes >= tuning::kMinRecyclableFreeBytes)
    recyclable_.push_back(&block);
}

void Blocks::end_young_cycle(bool poisons) {
  // The blocks that were used first come first again, so the last are the ones to be given back.
  for (; !young_.empty(); young_.pop_back()) {
    Block& block = *young_.back();
    young_pages_.remove(block.range);
    measure(block);
    file(block);
    if (poisons) for_each_hole(block, [](Range hole) { std::memset(hole.start, kPoison, hole.bytes()); });
  }
  claims_.clear();
  threads_ = {};
}

void Blocks::give_back_empty_blocks(size_t kept_bytes) {
  size_t surplus = nursery_.size() - std::min(nursery_.size(), kept_bytes / tuning::kBlockBytes);
  std::erase_if(nursery_, [&](const Block* block) {
    if (surplus == 0 || !is_empty(*block)) return false;
    surplus--;
    const Range range = block->range;
    all_.erase(range.start);
    pages_.give_back(range);
    return true;
  });
}

void Blocks::clear_marks() {
  for (const auto& [start, block] : all_) marks_.clear(block.range);
}

// `drop` gets the range of each empty block.
template <typename Drop>
void Blocks::sort_all(Drop drop) {
  nursery_.clear();
  spoilt_.clear();
  recyclable_.clear();
  tiny_survivors_ = other_survivors_ = {};
  live_bytes_ = 0;
  for (auto& [start, block] : all_) {
    measure(block);
    if (is_empty(block)) drop(block.range);
  }
  std::erase_if(all_, [](const auto& entry) { return is_empty(entry.second); });
  for (auto& [start, block] : all_) {
    live_bytes_ += tuning::kBlockBytes - block.free_bytes;
    if (const size_t released = pages_.released_bytes_in(block.range)) {
      if (pages_.bytes_in_use() + released > pages_.limit()) continue;
      pages_.restore(block.range);
    }
    file(block);
  }
}

void Blocks::sweep() {
  sort_all([&](Range range) {
    boehm::set_live(range.start, false);
    pages_.forget(range);
  });
  for (const auto& [start, block] : all_) boehm::set_live(block.range.start, true);
}

std::vector<Block*>& Blocks::recyclable() {
  for (std::vector<Block*>* blocks : {&spoilt_, &nursery_}) {
    recyclable_.insert(recyclable_.end(), blocks->begin(), blocks->end());
    blocks->clear();
  }
  return recyclable_;
}

void Blocks::sort_again() {
  sort_all([&](Range range) { pages_.give_back(range); });
}

void Blocks::release_free_pages() {
  const auto address = [](const char* pointer) { return reinterpret_cast<uintptr_t>(pointer); };
  std::erase_if(recyclable(), [&](const Block* block) {
    bool has_released = false;
    for_each_hole(*block, [&](Range hole) {
      const Range pages = {hole.start + -address(hole.start) % tuning::kPageBytes,
                           hole.end - address(hole.end) % tuning::kPageBytes};
      if (pages.start >= pages.end) return;
      pages_.release(pages);
      has_released = true;
    });
    return has_released;
  });
}

}  // namespace tamp::heap
