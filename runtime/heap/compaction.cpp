#include "runtime/heap/compaction.h"

#include <algorithm>

#include "runtime/heap/participants.h"
#include "runtime/heap/unloading.h"

namespace tamp::heap {
namespace {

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
    std::ranges::sort(blocks, {},
                      [&](const Block* block) { return std::pair(has_pinned(*block), -block->free_bytes); });
    while (blocks.size() > 1) {
      const Range sparsest = blocks.front()->range;
      blocks.erase(blocks.begin());
      if (!empty(sparsest)) return;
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

 private:
  bool has_pinned(const Block& block) const {
    const auto first = std::ranges::lower_bound(pinned_, reinterpret_cast<Object*>(block.range.start));
    return first != pinned_.end() && block.range.contains(*first);
  }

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

}  // namespace

bool compact(Space& space) {
  const size_t bytes_before = space.blocks.bytes();
  {
    const Overdraft overdraft(
        space.pages, tuning::kCompactionOverdraftBytes + space.pages.limit() / tuning::kLimitsPerOverdraft);
    Compaction compaction(space);
    compaction.move_objects();
    compaction.update_references();
  }
  space.blocks.sort_again();
  return space.blocks.bytes() < bytes_before;
}

}  // namespace tamp::heap
