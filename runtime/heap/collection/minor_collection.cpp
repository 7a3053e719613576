#include "runtime/heap/collection/minor_collection.h"

#include "runtime/heap/collection/verification.h"

namespace tamp::heap {
namespace {

// No other thread changes a lock word at a safepoint.
void watch(Object& object, uint32_t flags = lock_word::kWatched) {
  object.lock.store(object.lock.load(std::memory_order_relaxed) | flags, std::memory_order_relaxed);
}

void prefetch_bytes(const void* start, size_t bytes) {
  for (size_t offset = 0; offset < bytes; offset += tuning::kCacheLineBytes)
    __builtin_prefetch(static_cast<const char*>(start) + offset);
  __builtin_prefetch(static_cast<const char*>(start) + bytes - 1);
}
void prefetch(const Object* object) { prefetch_bytes(object, tuning::kCacheLineBytes / 2); }
void prefetch(Card card) { prefetch_bytes(card.start(), size_t{1} << tuning::kCardShift); }

class Promoter {
 public:
  Promoter(Space& space, const MinorPlan& plan) : space_(space), plan_(plan) {}

  // All roots come before anything else, so that none has moved.
  void pin(Object& object) {
    if (!space_.marks.is_marked(&object)) promote(object, /*may_move=*/false);
  }

  // These lie all over the heap, so the memory is asked for each a while before its turn.
  template <typename Entry>
  void scan_remembered(const std::vector<Entry>& entries) {
    for (size_t i = 0; i < entries.size(); i++) {
      if (i + tuning::kPrefetchedObjects < entries.size()) prefetch(entries[i + tuning::kPrefetchedObjects]);
      rescan(entries[i]);
      finish();
    }
  }

  void trace(Object& object) {
    if (space_.survivor_of(&object) == nullptr) promote(object, plan_.copies);
    finish();
  }

  // Depth first, so that an object and its parts end up close together.
  void finish() {
    while (!unscanned_.empty()) {
      Object& object = *unscanned_.back();
      unscanned_.pop_back();
      scan(object);
    }
  }

  std::vector<Object*> discovered;
  size_t small_bytes = 0;

 private:
  void rescan(Object* object) {
    watch(*object);
    scan(*object);
  }

  void rescan(Card card) {
    card.set_dirty(false);
    for_each_element(*card.array, card.first_index(), card.end_index(),
                     [&](HeapRef<> field) { visit(field); });
  }

  [[gnu::always_inline]] void scan(Object& object) {
    const auto visit_field = [&](HeapRef<> field) __attribute__((always_inline)) { visit(field); };
    if (object.type().shape == Shape::Reference) [[unlikely]]
      return trace_reference(object, plan_.referents, discovered, visit_field);
    for_each_reference(object, visit_field);
  }

  [[gnu::always_inline]] void visit(HeapRef<> field) {
    Object* target = field;
    if (target == nullptr || !space_.is_young(target)) return;
    Object* survivor = Space::forwardee_of(*target);
    if (survivor == nullptr) survivor = &promote(*target, plan_.copies);
    if (survivor != target) field.store_without_barrier(survivor);
  }

  [[gnu::always_inline]] Object& promote(Object& object, bool may_move) {
    const Class& type = object.type();
    const size_t bytes = object_bytes(object);
    const bool is_small = bytes <= tuning::kMaxSmallObjectBytes;
    Object* survivor = may_move && is_small ? space_.try_to_move(object, bytes) : nullptr;
    if (survivor == nullptr) space_.marks.mark(survivor = &object, bytes);

    const bool has_cards = type.shape == Shape::ReferenceArray && bytes >= tuning::kMinCardedArrayBytes;
    watch(*survivor, lock_word::kWatched | (has_cards ? lock_word::kHasCards : 0));
    if (may_have_references(type)) unscanned_.push_back(survivor);
    small_bytes += is_small ? bytes : 0;
    return *survivor;
  }

  Space& space_;
  const MinorPlan plan_;
  std::vector<Object*> unscanned_;
};

}  // namespace

size_t collect_young(Space& space, const RememberedSet& remembered, const MinorPlan& plan) {
  const std::vector<Object*> roots = space.objects_in(gather_roots(Reach::Young));
  if (plan.checks_barriers) check_remembered_set(space, remembered, roots);

  Promoter promoter(space, plan);
  for (Object* root : roots) promoter.pin(*root);
  for (Object* root : remembered.pinned) promoter.pin(*root);
  promoter.finish();
  promoter.scan_remembered(remembered.objects);
  promoter.scan_remembered(remembered.cards);

  const SurvivorOf survivor_of = [&](Object* object) { return space.survivor_of(object); };
  process_references(promoter.discovered, survivor_of, [&](Object& object) { promoter.trace(object); });
  update_weak_pointers(survivor_of, Reach::Young);

  space.blocks.end_young_cycle(plan.poisons);
  return promoter.small_bytes + space.large.end_young_cycle();
}

}  // namespace tamp::heap
