// The slow path of the write barrier. Each object or card comes here once between two collections. Threads
// that race may both record it, which does no harm.
#include "runtime/object/write_barrier.h"

#include "runtime/base/system/machine.h"
#include "runtime/heap/heap_lock.h"
#include "runtime/heap/mutator.h"

namespace tamp {
namespace {

heap::RememberedSet& own_remembered_set() {
  heap::Mutator& mutator = *heap::Mutator::current;
  if (!mutator.is_enlisted) [[unlikely]] {
    const HeapLock lock;
    heap::active_mutators().enlist(mutator);
  }
  return mutator.remembered;
}

}  // namespace

void heap::Card::create_table(Range addresses) {
  const auto number_at = [](const char* address) {
    return 2 * reinterpret_cast<uintptr_t>(address) >> tuning::kCardShift;
  };
  auto* cards = static_cast<uint8_t*>(map_lazily(number_at(addresses.end) - number_at(addresses.start)));
  if (cards == nullptr) exit_for_lack_of_memory("the collector");
  table = reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(cards) - number_at(addresses.start));
}

void remember_stores(Object& holder, const void* first, const void* end) {
  if (!holder.has_flag(lock_word::kHasCards)) {
    holder.lock.fetch_and(~lock_word::kWatched, std::memory_order_relaxed);
    return own_remembered_set().objects.push_back(&holder);
  }
  if (first == end) return;
  const heap::Card last = heap::Card::of(holder.as_array(), static_cast<const char*>(end) - 1);
  for (heap::Card card = heap::Card::of(holder.as_array(), first); card.number <= last.number;
       card.number++) {
    if (card.is_dirty()) continue;
    card.set_dirty(true);
    own_remembered_set().cards.push_back(card);
  }
}

void pin_until_old(Object& object) {
  if (!object.has_flag(lock_word::kWatched)) own_remembered_set().pinned.push_back(&object);
}

}  // namespace tamp
