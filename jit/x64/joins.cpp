#include "jit/x64/joins.h"

#include <algorithm>
#include <bit>

#include "jit/plan/jit_tuning.h"
#include "jit/plan/local_set.h"

namespace tamp::jit {
namespace {

using Held = Snapshot::Held;

// Hands out the registers and cells of a new state, each once.
class Places {
 public:
  explicit Places(int slot_count) : first_spare_cell_(slot_count - kHiddenSlots) {}

  RegisterSet free_registers(Kind kind) const { return registers_for(kind) & ~registers_; }

  Reg take_register(Reg wanted) {
    if (wanted == kNoRegister || (registers_ & bit(wanted)) != 0) return kNoRegister;
    registers_ |= bit(wanted);
    return wanted;
  }
  Reg take_any_register(Kind kind) {
    return free_registers(kind) != 0 ? take_register(preferred_register(free_registers(kind))) : kNoRegister;
  }

  int16_t take_cell(int wanted) {
    if (wanted < 0 || cells_.contains(wanted)) return kNoCell;
    cells_.add(wanted);
    return static_cast<int16_t>(wanted);
  }
  int16_t take_any_cell(int slot) {
    int16_t cell = take_cell(slot - kHiddenSlots);
    while (cell == kNoCell) cell = take_cell(first_spare_cell_++);
    return cell;
  }

 private:
  RegisterSet registers_ = 0;
  LocalSet cells_;
  int first_spare_cell_;
};

Snapshot copy_of(const Snapshot& state, Arena& arena) {
  Snapshot copy = state;
  copy.slots = arena.allocate<Held>(state.size);
  std::copy_n(state.slots, state.size, copy.slots);
  copy.addresses = arena.allocate<const Address*>(kHiddenSlots);
  std::copy_n(state.addresses, kHiddenSlots, copy.addresses);
  return copy;
}

// Copies a slot's entry to the other slots that hold the same value.
void share_among_holders(Snapshot& state, int slot) {
  for (int other = 0; other < state.size; other++) {
    if (state.slots[other].value == state.slots[slot].value) state.slots[other] = state.slots[slot];
  }
}

bool same_address(const Address* first, const Address* second) {
  return first == second || *first == *second;
}

class Merger {
 public:
  Merger(const Join& join, const Edge& primary, Arena& arena)
      : join_(join),
        primary_(primary.state),
        arena_(arena),
        state_(copy_of(primary_, arena)),
        places_(state_.size) {}

  Snapshot merge() {
    for (int slot = 0; slot < state_.size; slot++) {
      if (state_.slots[slot].value != nullptr) merge_slot(slot);
    }
    // Values that stay have taken their places. Now the new ones, first where the primary edge has them.
    for_each_unplaced([&](int slot, Held& held) {
      const Place had = primary_.slots[slot].place;
      held.place.reg = places_.take_register(had.reg);
      if (!had.in_register()) held.place.cell = places_.take_cell(had.cell);
    });
    for_each_unplaced([&](int slot, Held& held) {
      for (const Edge* edge = join_.edges; edge != nullptr && held.place.is_nowhere(); edge = edge->next) {
        held.place.reg = places_.take_register(edge->state.slots[slot].place.reg);
      }
      if (held.place.is_nowhere()) held.place.reg = places_.take_any_register(held.value->kind);
      if (held.place.is_nowhere()) held.place.cell = places_.take_any_cell(slot);
    });
    return state_;
  }

 private:
  template <typename Visit>
  void for_each_unplaced(Visit visit) {
    for (int slot = kLoadSlots; slot < state_.size; slot++) {
      Held& held = state_.slots[slot];
      if (held.value != nullptr && held.value != primary_.slots[slot].value && held.place.is_nowhere())
        visit(slot, held);
    }
  }

  void drop(int slot) {
    state_.slots[slot] = {};
    if (slot < kHiddenSlots) state_.addresses[slot] = nullptr;
  }

  void merge_slot(int slot) {
    Held& held = state_.slots[slot];
    bool same = true;
    bool same_cell = true;
    bool has_unallocated = false;
    for (const Edge* edge = join_.edges; edge != nullptr; edge = edge->next) {
      const Held& other = edge->state.slots[slot];
      if (other.value == nullptr || other.value->kind != held.value->kind) return drop(slot);
      if (slot < kHiddenSlots && !same_address(edge->state.addresses[slot], state_.addresses[slot]))
        return drop(slot);
      same &= same_value(other.value, held.value) && other.is_unallocated() == held.is_unallocated();
      has_unallocated |= other.is_unallocated();
      same_cell &= other.place.cell == held.place.cell;
      if (other.facts != held.facts) held.facts = arena_.create(common_facts(*held.facts, *other.facts));
    }
    if (!same) {
      // An unallocated object that differs here is the field of a dead one.
      if (slot < kLoadSlots || has_unallocated) return drop(slot);
      held = {arena_.create(Value{.kind = held.value->kind}), held.facts};
      return;
    }
    if (held.place.in_register() && !same_cell) held.place.cell = kNoCell;
    places_.take_register(held.place.reg);
    places_.take_cell(held.place.cell);
  }

  const Join& join_;
  const Snapshot& primary_;
  Arena& arena_;
  Snapshot state_;
  Places places_;
};

}  // namespace

Snapshot merged_state(const Join& join, const Edge& primary, Arena& arena) {
  return Merger(join, primary, arena).merge();
}

// What the loop does not change gets a cell before the loop, so that losing its register inside costs no
// store.
Snapshot loop_header_state(const Snapshot& entry, const LoopRequest& request, Arena& arena) {
  Snapshot state = copy_of(entry, arena);
  Places places(state.size);
  LocalSet changes;
  for (const int slot : request.changing) {
    changes.add(slot);
    state.slots[slot] = {arena.create(Value{.kind = entry.slots[slot].value->kind}), &kNoFacts};
  }
  const auto needs_place = [&](int slot) {
    if (changes.contains(slot)) return true;
    const Held& held = entry.slots[slot];
    return held.value != nullptr && !held.value->is_constant && !held.is_unallocated();
  };
  for (int slot = 0; slot < state.size; slot++) {
    state.slots[slot].place.reg = kNoRegister;
    places.take_cell(state.slots[slot].place.cell);
  }

  int budget[] = {std::popcount(kGeneralRegisters), std::popcount(kXmmRegisters)};
  std::vector<int> chosen;
  for (const int slot : request.favourites) {
    if (!needs_place(slot) || state.slots[slot].place.in_register()) continue;
    if (budget[state.slots[slot].value->is_floating() ? 1 : 0]-- <= tuning::kLoopTemporaries) continue;
    chosen.push_back(slot);
    state.slots[slot].place.reg = places.take_register(entry.slots[slot].place.reg);
    share_among_holders(state, slot);
  }
  for (const int slot : chosen) {
    Held& held = state.slots[slot];
    if (!held.place.in_register()) held.place.reg = places.take_any_register(held.value->kind);
    share_among_holders(state, slot);
  }

  for (int slot = state.size - 1; slot >= 0; slot--) {
    Place& place = state.slots[slot].place;
    if (!needs_place(slot) || place.in_cell() || (changes.contains(slot) && place.in_register())) continue;
    place.cell = places.take_cell(entry.slots[slot].place.cell);
    if (!place.in_cell()) place.cell = places.take_any_cell(slot);
    share_among_holders(state, slot);
  }
  return state;
}

ParallelMove moves_between(const Snapshot& from, const Snapshot& to, VirtualFrame& frame) {
  ParallelMove moves;
  const uint32_t visit = frame.new_visit();
  for (int slot = 0; slot < to.size; slot++) {
    const Held& wanted = to.slots[slot];
    const Held& had = from.slots[slot];
    if (wanted.place.is_nowhere() || had.value == nullptr || had.is_unallocated()) continue;
    if (std::exchange(wanted.value->visited, visit) == visit) continue;
    const Location source = Location::of(*had.value, had.place);
    if (wanted.place.in_register()) moves.add(Location::reg(wanted.place.reg), source);
    if (wanted.place.in_cell() && wanted.place.cell != had.place.cell) {
      moves.add(Location::cell(wanted.place.cell), source);
    }
  }
  return moves;
}

}  // namespace tamp::jit
