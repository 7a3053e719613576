#include "runtime/heap/collection/compaction.h"

#include <algorithm>

#include "runtime/heap/participants.h"
#include "runtime/heap/unloading.h"

namespace tamp::heap {
namespace {

std::vector<Range> runs_by_address(const Space& space) {
  std::vector<Range> runs;
  space.blocks.for_each_run([&](Range run) { runs.push_back(run); });
  space.large.for_each_run([&](Range run) { runs.push_back(run); });
  std::ranges::sort(runs, {}, &Range::start);
  return runs;
}

// Of the stretches that overlap only runs that `can_move`, the one that overlaps the fewest bytes of them.
// Empty if there is none. The best starts where a run ends, or where the heap starts.
template <typename CanMove>
Range emptiest_stretch(Range addresses, std::span<const Range> runs, size_t bytes, CanMove can_move) {
  const auto cost_of = [&](Range run) { return can_move(run) ? run.bytes() : addresses.bytes(); };
  Range best;
  size_t least_cost = addresses.bytes(), cost = 0;
  auto first = runs.begin(), end = first;  // the runs whose cost is counted
  for (Range rest = addresses; rest.bytes() >= bytes; rest.start = first++->end) {
    const Range stretch = {rest.start, rest.start + bytes};
    for (; end != runs.end() && end->start < stretch.end; end++) cost += cost_of(*end);
    if (cost < least_cost) {
      least_cost = cost;
      best = stretch;
    }
    if (cost == 0) break;
    cost -= cost_of(*first);
  }
  return best;
}

class Compaction {
 public:
  explicit Compaction(Space& space) : space_(space) {
    RootSet roots = gather_roots(Reach::All);
    add_objects_named_by_metadata(roots);
    pinned_ = space.objects_in(roots);
    std::ranges::sort(pinned_);
  }

  // The two ends of the list move towards each other: one is emptied, and the other is filled. A block with a
  // pinned object cannot be freed, so it is better filled.
  void move_objects() {
    std::vector<Block*>& blocks = space_.blocks.recyclable();
    std::ranges::sort(blocks, {}, [&](const Block* block) {
      return std::pair(has_pinned(block->range), -block->free_bytes);
    });
    while (blocks.size() > 1) {
      const Range sparsest = blocks.front()->range;
      blocks.erase(blocks.begin());
      if (!empty(sparsest)) return;
    }
  }

  // Nothing may be moved into the stretch meanwhile.
  void empty_stretch(Range stretch) {
    std::erase_if(space_.blocks.recyclable(),
                  [&](const Block* block) { return block->range.overlaps(stretch); });
    for (const Range run : runs_by_address(space_)) {
      if (!run.overlaps(stretch)) continue;
      if (space_.large.object_at(run.start) != nullptr)
        space_.try_to_move_large(run);
      else
        empty(run);
    }
  }

  void update_references() {
    space_.for_each_marked_object([&](Object& object) {
      for_each_reference(object, [&](HeapRef<> field) {
        Object* target = field;
        if (target != nullptr && !space_.marks.is_marked(target))
          field.store_without_barrier(Space::forwardee_of(*target));
      });
    });
    update_weak_pointers([&](Object* object) { return space_.survivor_of(object); }, Reach::All);
  }

  bool has_pinned(Range run) const {
    const auto first = std::ranges::lower_bound(pinned_, reinterpret_cast<Object*>(run.start));
    return first != pinned_.end() && run.contains(*first);
  }

 private:
  // False if the room has run out.
  bool empty(Range block) {
    bool has_room = true;
    space_.marks.for_each_object(block, [&](Object& object) {
      if (!has_room || std::ranges::binary_search(pinned_, &object)) return;
      const size_t bytes = object_bytes(object);
      has_room = space_.try_to_move(object, bytes) != nullptr;
      if (has_room) space_.marks.clear({&object.at<char>(0), &object.at<char>(bytes)});
    });
    return has_room;
  }

  Space& space_;
  std::vector<Object*> pinned_;  // by address
};

size_t overdraft_bytes(const Pages& pages) {
  return tuning::kCompactionOverdraftBytes + pages.limit() / tuning::kLimitsPerOverdraft;
}

}  // namespace

bool compact(Space& space) {
  const size_t bytes_before = space.blocks.bytes();
  {
    const Overdraft overdraft(space.pages, overdraft_bytes(space.pages));
    Compaction compaction(space);
    compaction.move_objects();
    compaction.update_references();
  }
  space.blocks.sort_again();
  return space.blocks.bytes() < bytes_before;
}

void open_gap(Space& space, size_t bytes) {
  bytes = align_up(bytes, tuning::kPageBytes);
  const std::vector<Range> runs = runs_by_address(space);
  const bool has_gap = !emptiest_stretch(space.addresses, runs, bytes, [](Range) { return false; }).empty();
  if (has_gap) return;

  Compaction compaction(space);
  const Range stretch =
      emptiest_stretch(space.addresses, runs, bytes, [&](Range run) { return !compaction.has_pinned(run); });
  if (stretch.empty()) return;
  {
    const Overdraft overdraft(space.pages, overdraft_bytes(space.pages));
    space.pages.avoid(stretch);
    compaction.empty_stretch(stretch);
    space.pages.stop_avoiding();
    compaction.update_references();
  }
  space.blocks.sort_again();
  space.large.give_back_unmarked();
}

}  // namespace tamp::heap
