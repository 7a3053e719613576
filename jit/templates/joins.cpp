#include "jit/templates/joins.h"

#include <algorithm>
#include <bit>

#include "jit/plan/jit_tuning.h"
#include "jit/plan/local_set.h"

namespace tamp::jit::templates {
namespace {

// Hands out the registers and cells of a new state, each once.
class Places {
 public:
  explicit Places(int slot_count) : first_spare_cell_(slot_count) {}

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
    int16_t cell = take_cell(slot);
    while (cell == kNoCell) cell = take_cell(first_spare_cell_++);
    return cell;
  }

 private:
  RegisterSet registers_ = 0;
  LocalSet cells_;
  int first_spare_cell_;
};

// Gives the other slots that hold the same value the same place.
void share_among_holders(const Snapshot& state, const Held& held) {
  for (Held& other : state.held) {
    if (other.value == held.value) other.place = held.place;
  }
}

class Merger {
 public:
  Merger(const Join& join, const Edge& primary)
      : join_(join),
        primary_(primary),
        state_(primary.state.clone()),
        agreements_(state_.held.size()),
        places_(state_.size) {}

  Snapshot merge() {
    for (const Edge* edge = join_.edges; edge != nullptr; edge = edge->next) {
      if (edge != &primary_) compare_with(edge->state);
    }
    // The values that stay take their places. Then the new ones, first where the primary edge has them.
    for (size_t i = 0; i < state_.held.size(); i++) settle(state_.held[i], agreements_[i]);
    for (Held* held : new_values_) place_as_on_primary_edge(*held);
    for (Held* held : new_values_) place_anywhere(*held);
    state_.drop_if([](const Held& held) { return held.value == nullptr; });
    return state_;
  }

 private:
  // Of the edges, about one slot.
  struct Agreement {
    bool is_live = true;
    bool same_value = true;
    bool same_cell = true;
  };

  void compare_with(const Snapshot& other_state) {
    SlotCursor others(other_state);
    for (size_t i = 0; i < state_.held.size(); i++) {
      Held& held = state_.held[i];
      Agreement& agreement = agreements_[i];
      const Held& other = others.at(held.slot);
      if (other.value == nullptr || other.value->kind != held.value->kind) {
        agreement.is_live = false;
        continue;
      }
      agreement.same_value &= same_value(other.value, held.value);
      agreement.same_cell &= other.place.cell == held.place.cell;
      if (other.facts != held.facts) held.facts = arena().create(common_facts(*held.facts, *other.facts));
    }
  }

  void settle(Held& held, Agreement agreement) {
    if (agreement.is_live && agreement.same_value) {
      if (held.place.in_register() && !agreement.same_cell) held.place.cell = kNoCell;
      places_.take_register(held.place.reg);
      places_.take_cell(held.place.cell);
    } else if (!agreement.is_live) {
      held.value = nullptr;
    } else {
      held.value = arena().create(Value{.kind = held.value->kind});
      new_values_.push_back(&held);
    }
  }

  void place_as_on_primary_edge(Held& held) {
    const Place had = std::exchange(held.place, {});
    held.place.reg = places_.take_register(had.reg);
    if (!had.in_register()) held.place.cell = places_.take_cell(had.cell);
  }

  void place_anywhere(Held& held) {
    for (const Edge* edge = join_.edges; edge != nullptr && held.place.is_nowhere(); edge = edge->next)
      held.place.reg = places_.take_register(edge->state.at(held.slot).place.reg);
    if (held.place.is_nowhere()) held.place.reg = places_.take_any_register(held.value->kind);
    if (held.place.is_nowhere()) held.place.cell = places_.take_any_cell(held.slot);
  }

  const Join& join_;
  const Edge& primary_;
  Snapshot state_;
  ArenaVector<Agreement> agreements_;
  ArenaVector<Held*> new_values_;
  Places places_;
};

}  // namespace

Snapshot merged_state(const Join& join, const Edge& primary) { return Merger(join, primary).merge(); }

// What the loop does not change gets a cell before the loop, so that losing its register inside costs no
// store.
Snapshot loop_header_state(const Snapshot& entry, const LoopRequest& request) {
  const Snapshot state = entry.clone();
  const auto at_entry = [&](const Held& held) -> const Held& {
    return entry.held[&held - state.held.data()];
  };
  const auto changes = [&](const Held& held) { return held.value != at_entry(held).value; };
  const auto needs_place = [&](const Held& held) {
    return changes(held) || !at_entry(held).place.is_nowhere();
  };
  for (const int slot : request.changing) {
    Held& held = *state.find(slot);
    held = {arena().create(Value{.kind = held.value->kind}), &kNoFacts, {}, slot};
  }
  Places places(state.size);
  for (Held& held : state.held) {
    held.place.reg = kNoRegister;
    places.take_cell(held.place.cell);
  }

  int budget[] = {std::popcount(kGeneralRegisters), std::popcount(kXmmRegisters)};
  ArenaVector<Held*> chosen;
  for (const int slot : request.favourites) {
    Held* held = state.find(slot);
    if (held == nullptr || !needs_place(*held) || held->place.in_register()) continue;
    if (budget[held->value->is_floating() ? 1 : 0]-- <= tuning::kLoopTemporaries) continue;
    chosen.push_back(held);
    held->place.reg = places.take_register(at_entry(*held).place.reg);
    share_among_holders(state, *held);
  }
  for (Held* held : chosen) {
    if (held->place.in_register()) continue;
    held->place.reg = places.take_any_register(held->value->kind);
    share_among_holders(state, *held);
  }

  for (auto held = state.held.rbegin(); held != state.held.rend(); ++held) {
    Place& place = held->place;
    if (!needs_place(*held) || place.in_cell() || (changes(*held) && place.in_register())) continue;
    place.cell = places.take_cell(at_entry(*held).place.cell);
    if (!place.in_cell()) place.cell = places.take_any_cell(held->slot);
    share_among_holders(state, *held);
  }
  return state;
}

ParallelMove moves_between(const Snapshot& from, const Snapshot& to, VirtualFrame& frame) {
  ParallelMove moves;
  const uint32_t visit = frame.new_visit();
  SlotCursor sources(from);
  for (const Held& wanted : to.held) {
    const Held& had = sources.at(wanted.slot);
    if (wanted.place == had.place || wanted.place.is_nowhere()) continue;
    if (had.value == nullptr) continue;
    if (std::exchange(wanted.value->visited, visit) == visit) continue;
    const Location source = had.value->location_in(had.place);
    if (wanted.place.in_register()) moves.add(Location::reg(wanted.place.reg), source);
    if (wanted.place.in_cell() && wanted.place.cell != had.place.cell) {
      moves.add(Location::cell(wanted.place.cell), source);
    }
  }
  return moves;
}

}  // namespace tamp::jit::templates
