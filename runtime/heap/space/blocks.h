// The blocks in which small objects of all sizes lie side by side. Nothing is swept: whoever wants room takes
// the next hole between marked objects, and allocates by moving a pointer. Invariant: a block that holds
// young objects gets no survivors, since its unmarked parts are not free.
#pragma once

#include <map>
#include <vector>

#include "runtime/heap/space/marks.h"
#include "runtime/heap/space/pages.h"
#include "runtime/heap/space/young_pages.h"

namespace tamp::heap {

// The counts are those of the last collection that looked at it.
struct Block {
  Range range;
  size_t free_bytes = tuning::kBlockBytes;
  size_t largest_hole = tuning::kBlockBytes;
  size_t holes = 1;
};

class Blocks {
 public:
  Blocks(Pages& pages, Marks& marks, YoungPages& young_pages)
      : pages_(pages), marks_(marks), young_pages_(young_pages) {}

  // Room for young objects, not cleared; empty if there is none.
  Range claim(size_t least_bytes, size_t most_bytes);
  void prefer_small_holes_to_fresh_pages(bool prefers) { prefers_small_holes_ = prefers; }

  // Room for an object that a collection moves; null if there is none.
  char* take_for_survivor(size_t bytes) {
    Cursor& cursor = bytes <= tiny_survivors_.hole.bytes() || bytes <= tuning::kMaxTinyObjectBytes
                         ? tiny_survivors_
                         : other_survivors_;
    if (cursor.hole.bytes() < bytes && !find_hole_for_survivor(cursor, bytes)) [[unlikely]]
      return nullptr;
    return cursor.hole.take(bytes).start;
  }

  // Where a walk from object to object can start that passes `address`; null if no object is there.
  char* start_of_objects_at(const char* address) const;

  // After a minor collection: sorts the blocks that have had young objects. It can fill their holes with
  // nonsense, so that a stale pointer shows.
  void end_young_cycle(bool poisons);
  // Keeps only so many bytes of empty blocks for the nursery.
  void give_back_empty_blocks(size_t kept_bytes = 0);

  // The two ends of a full collection. The second tells Boehm which blocks live.
  void clear_marks();
  void sweep();

  // --- For compaction, after a full collection ---

  // Survivors fill the last of these first. The caller may reorder them, and take some out to empty them.
  std::vector<Block*>& recyclable();
  void sort_again();
  // Returns every page without an object to the system. Its block is left alone until the heap has room for
  // it.
  void release_free_pages();

  size_t bytes() const { return all_.size() * tuning::kBlockBytes; }
  size_t nursery_bytes() const { return nursery_.size() * tuning::kMinNurseryFreeBytes; }  // at least
  size_t live_bytes() const { return live_bytes_; }  // after a full collection

  template <typename Visit>
  void for_each_run(Visit visit) const {
    for (const auto& [start, block] : all_) visit(block.range);
  }
  template <typename Visit>
  void for_each_marked_object(Visit visit) const {
    for (const auto& [start, block] : all_) marks_.for_each_object(block.range, visit);
  }

 private:
  // Goes through the holes of one block.
  struct Cursor {
    Range hole;
    char* block_end = nullptr;

    void enter(const Block& block) { *this = {{block.range.start, block.range.start}, block.range.end}; }
    bool advance(const Marks& marks, size_t bytes);
  };

  template <typename Visit>
  void for_each_hole(const Block& block, Visit visit) const;
  void measure(Block& block) const;
  void file(Block& block);
  template <typename Drop>
  void sort_all(Drop drop);

  Block* take_fresh();
  Block* take_for_nursery(size_t hole_bytes);
  bool find_hole_for_survivor(Cursor& cursor, size_t bytes);

  Pages& pages_;
  Marks& marks_;
  YoungPages& young_pages_;
  std::map<const char*, Block> all_;  // by their start
  size_t live_bytes_ = 0;
  bool prefers_small_holes_ = false;

  // A block is in at most one of these.
  std::vector<Block*> nursery_;  // empty, or nearly so
  // Nearly empty, but cut up by objects that were pinned. Those that a stack pinned soon die, but those of a
  // program that loads classes, such as its string constants, stay.
  std::vector<Block*> spoilt_;
  std::vector<Block*> recyclable_;  // old, with some room
  std::vector<Block*> young_;       // handed to threads since the last collection

  Cursor threads_, tiny_survivors_, other_survivors_;
  // Since the last collection. In each, objects follow each other up to a zero word.
  std::vector<Range> claims_;
};

}  // namespace tamp::heap
