#include "runtime/heap/mutator.h"

#include <utility>

namespace tamp::heap {
namespace {

template <typename T>
void move_elements(std::vector<T>& from, std::vector<T>& to) {
  if (to.empty())
    to.swap(from);
  else
    to.insert(to.end(), from.begin(), from.end());
  from = std::vector<T>();
}

}  // namespace

void RememberedSet::take_from(RememberedSet& other) {
  move_elements(other.objects, objects);
  move_elements(other.cards, cards);
  move_elements(other.pinned, pinned);
}

void Mutator::give_up_buffer() {
  if (buffer->top != buffer->end)
    *reinterpret_cast<uint64_t*>(buffer->top) = 0;  // which ends a walk over its objects
  claimed_bytes = allocated_bytes();
  *buffer = {};
}

void ActiveMutators::enlist(Mutator& mutator) {
  if (!std::exchange(mutator.is_enlisted, true)) active_.push_back(&mutator);
}

void ActiveMutators::remove(Mutator& mutator) {
  if (!std::exchange(mutator.is_enlisted, false)) return;
  std::erase(active_, &mutator);
  mutator.give_up_buffer();
  of_ended_threads_.take_from(mutator.remembered);
}

RememberedSet ActiveMutators::take_all() {
  RememberedSet all = std::exchange(of_ended_threads_, {});
  for (Mutator* mutator : active_) {
    mutator->give_up_buffer();
    mutator->recently_claimed_bytes /= 8;  // a busy thread starts the next cycle with a large claim
    mutator->is_enlisted = false;
    all.take_from(mutator->remembered);
  }
  active_.clear();
  return all;
}

ActiveMutators& active_mutators() {
  static auto& all = *new ActiveMutators();
  return all;
}

}  // namespace tamp::heap
