// The whole state of a VirtualFrame at some point, such as a branch. Most slots are empty, so it lists only
// the others: what an edge costs depends on the live values, not on the number of locals.
#pragma once

#include <algorithm>
#include <span>

#include "jit/templates/value.h"

namespace tamp::jit::templates {

// What one slot holds.
struct Held {
  Value* value = nullptr;
  const Facts* facts = nullptr;
  Place place;
  int slot = 0;
};
inline constexpr Held kNothingHeld;

// A copy shares the list, which is in the arena.
struct Snapshot {
  std::span<Held> held;  // by slot
  int size = -1;         // with the empty slots; negative if this is no snapshot

  bool is_taken() const { return size >= 0; }
  Held* find(int slot) const;  // null if it is empty
  const Held& at(int slot) const {
    const Held* found = find(slot);
    return found != nullptr ? *found : kNothingHeld;
  }
  const Held& top() const { return held.back(); }

  // These have a list of their own.
  Snapshot clone() const;
  Snapshot with_pushed(Held operand) const;

  void pop_int() { *this = {held.first(held.size() - 1), size - 1}; }
  // Leaves only the slots below `first`, and then the top value if it takes `result_slots`.
  void pop_frame(int first, int result_slots);
  template <typename Predicate>
  void drop_if(Predicate is_dropped) {
    held = {held.begin(), std::remove_if(held.begin(), held.end(), is_dropped)};
  }
};

// Looks slots up in ascending order, in one pass over a snapshot.
class SlotCursor {
 public:
  explicit SlotCursor(const Snapshot& state) : next_(state.held.begin()), end_(state.held.end()) {}

  const Held& at(int slot) {
    while (next_ != end_ && next_->slot < slot) ++next_;
    return next_ != end_ && next_->slot == slot ? *next_++ : kNothingHeld;
  }

 private:
  std::span<Held>::iterator next_, end_;
};

}  // namespace tamp::jit::templates
