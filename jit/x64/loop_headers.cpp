// Loop headers: which values get registers, and what the loop may assume. Paths checks that on each back
// edge.

#include <algorithm>

#include "jit/plan/jit_tuning.h"
#include "jit/x64/method_compiler.h"

namespace tamp::jit {
namespace {

bool holds(const Snapshot& state, const Value* value) {
  return std::any_of(state.held.begin(), state.held.end(),
                     [&](const Held& held) { return held.value == value; });
}

const Value* limit_in(const Facts& counter, const Loop& loop) {
  return loop.includes_limit ? counter.at_most : counter.below;
}

}  // namespace

// In a peeled loop.
void MethodCompiler::compile_hoistable_arithmetic() {
  CountedAccesses& accesses = peeling_.innermost()->accesses;
  if (!accesses.moves_with_counter(frame_.top(1)) && !accesses.moves_with_counter(frame_.top()))
    return compute_or_recall();

  const Op op = bytecode().op;
  const Value* index = frame_.top(1);
  const Value* step = frame_.top();
  if (op == Op::iadd && !accesses.moves_with_counter(index)) std::swap(index, step);
  const bool is_step = (op == Op::iadd || op == Op::isub) && accesses.moves_with_counter(index) &&
                       !accesses.moves_with_counter(step) && peeling_.is_invariant(step);
  compile_bytecode();
  if (!is_step) return;
  if (frame_.top() == step &&
      !step->is_constant)  // the counter was 0, but the sum must be a value of its own
    frame_.replace(1, Kind::Int, frame_.writable(frame_.top()));
  accesses.note_step(frame_.top(), index, step, op == Op::isub);
}

// Arithmetic on what the loop does not change, such as `row * width`, is remembered like a load.
void MethodCompiler::compute_or_recall() {
  const Address operation{frame_.top(1), frame_.top(), Address::family_of(bytecode().op)};
  if (Value* known = frame_.known_content(operation)) return frame_.replace(2, known);
  const bool may_hoist = peeling_.is_invariant(operation.base) && peeling_.is_invariant(operation.index);
  compile_bytecode();
  if (may_hoist && !frame_.top()->is_constant) frame_.remember(operation, frame_.top());
}

// Null if no slot has the value any more.
Value* MethodCompiler::held(const Value* value) {
  if (value != nullptr && value->is_constant) return frame_.constant(value->kind, value->bits);
  Value* found = nullptr;
  frame_.for_each_slot(0, frame_.size(), [&](int slot) {
    if (frame_.at(slot) == value) found = frame_.at(slot);
  });
  return found;
}

// Gives the limit of a counter that is not negative and cannot overflow, if it may add guards. Otherwise
// null.
Value* MethodCompiler::bound_counter(const Loop& loop) {
  if (loop.counter == kNone || !allows(Optimization::BoundsChecks)) return nullptr;
  if (!scope_->speculates || scope_->profile.has(bytecode().bci, Note::GuardFailed)) return nullptr;
  Value* counter = frame_.at(scope_->first_local + loop.counter);
  if (counter == nullptr || !counter->facts->is_non_negative()) return nullptr;
  Value* limit = held(limit_in(*counter->facts, loop));
  if (limit == nullptr || !loop.includes_limit || limit->facts->max < INT32_MAX) return limit;
  if (limit->is_constant) return nullptr;

  frame_.unpin();
  as_.cmp(frame_.load_gp(limit), INT32_MAX);
  as_.je(cold_exit(ExitReason::OutOfBounds));
  for (Value* value : {counter, limit}) {
    Facts facts = *value->facts;
    facts.max = std::min<uint32_t>(facts.max, INT32_MAX - 1);
    frame_.learn(value, facts);
  }
  return limit;
}

// In 64 bits, so it does not overflow. `second` may be null.
void MethodCompiler::sum_in_scratch(Value* first, Value* second, int constant) {
  const Gp term = gp64(frame_.temporary());
  as_.movsxd(kScratch, frame_.load_gp(first));
  if (constant != 0) as_.add(kScratch, constant);
  if (second == nullptr) return;
  as_.movsxd(term, frame_.load_gp(second));
  as_.add(kScratch, term);
}

// In `for (i = 0; i < n; i++) a[i]`, one guard that `n <= a.length` stands for every bounds check.
ArenaVector<CountedAccesses::Range> MethodCompiler::guard_ranges(const Loop& loop, Value* limit) {
  Value* counter = frame_.at(scope_->first_local + loop.counter);
  ArenaVector<CountedAccesses::Range> guarded;
  for (const CountedAccesses::Range& range : peeling_.innermost()->accesses.ranges()) {
    Value* array = held(range.array);
    Value* addend = held(range.addend);
    if (array == nullptr || !array->facts->non_null || addend != range.addend) continue;
    const int64_t least_counter = counter->is_constant ? counter->integer() : 0;
    if (addend != nullptr || least_counter + range.lowest < 0) {
      frame_.unpin();
      sum_in_scratch(counter, addend, range.lowest);
      as_.test(kScratch, kScratch);
      as_.js(cold_exit(ExitReason::OutOfBounds));
    }
    const int beyond_limit = range.highest + (loop.includes_limit ? 1 : 0);
    if (addend != nullptr || beyond_limit > 0 || !same_value(limit->length_of, array)) {
      frame_.unpin();
      const Gp length = gp64(frame_.temporary());
      as_.mov(length.r32(), x86::ptr(frame_.load_gp(array), layout::kArrayLength));
      sum_in_scratch(limit, addend, beyond_limit);
      as_.cmp(kScratch, length);
      as_.jg(cold_exit(ExitReason::OutOfBounds));
    }
    guarded.push_back(range);
  }
  return guarded;
}

// What changes comes first. Of the rest, the first iteration has shown what is used, even by inlined methods.
ArenaVector<int> MethodCompiler::favourite_slots(const Join& join, const Loop& loop,
                                                 std::span<const int> changing) const {
  ArenaVector<int> slots;
  for (const int local : loop.used) {
    if (loop.stored.contains(local) || scope_->graph.is_irreducible)
      slots.push_back(scope_->first_local + local);
  }
  std::copy_if(changing.begin(), changing.end(), std::back_inserter(slots),
               [](int slot) { return slot < kHiddenSlots; });
  if (!loop.is_innermost) return slots;
  if (join.peeled_at == 0) {
    for (const int local : loop.used) slots.push_back(scope_->first_local + local);
  } else if (!frame_.all_clobbered_since(join.peeled_at)) {  // a call would take the registers anyway
    const auto first_invariant = static_cast<ptrdiff_t>(slots.size());
    frame_.for_each_slot(0, frame_.size(), [&](int slot) {
      if (frame_.at(slot)->uses > 0) slots.push_back(slot);
    });
    std::sort(slots.begin() + first_invariant, slots.end(), [&](int a, int b) {
      return std::pair(frame_.at(a)->uses, a) > std::pair(frame_.at(b)->uses, b);
    });
  }
  return slots;
}

void MethodCompiler::enter_loop(Join& join, const Loop& loop) {
  const bool was_peeled = join.peeled_at != 0;
  const bool everything_changes = scope_->graph.is_irreducible;
  const auto changes = [&](int slot) {
    if (slot < kHiddenSlots) return slot >= kLoadSlots && frame_.field_set_since(slot, join.peeled_at);
    if (slot >= scope_->first_operand() || everything_changes) return slot >= scope_->first_local;
    return slot >= scope_->first_local && loop.stored.contains(slot - scope_->first_local);
  };
  // An object stays unallocated only if the first iteration has shown that it can.
  frame_.drop_stale_fields();
  for (int slot = frame_.size() - 1; slot >= kLoadSlots && frame_.has_put_off_allocation(); slot--) {
    if (!was_peeled || changes(slot)) escape(frame_.at(slot));
  }
  ArenaVector<int> changing;
  frame_.for_each_slot(kLoadSlots, frame_.size(), [&](int slot) {
    if (changes(slot)) changing.push_back(slot);
  });

  frame_.hoist_loads(join.peeled_at, [&](const Value* value) {
    for (int slot = kLoadSlots; slot < frame_.size(); slot++) {
      if (frame_.at(slot) == value && !changes(slot)) return true;
    }
    return false;
  });

  Value* limit = was_peeled ? bound_counter(loop) : nullptr;
  const auto guarded = limit != nullptr ? guard_ranges(loop, limit) : ArenaVector<CountedAccesses::Range>();
  const ArenaVector<int> favourites = favourite_slots(join, loop, changing);
  const Snapshot entry = frame_.snapshot();
  Snapshot header = loop_header_state(entry, {changing, favourites});
  const Value* bounded_counter = assume_counter_facts(loop, entry, header);
  if (was_peeled) {
    peeling_.begin_loop_proper(bounded_counter, guarded);
    inlined_.spent = peeling_.innermost()->inlining_spent;
  }
  moves_between(entry, header, frame_).emit(as_);
  if (loop.is_innermost && !scope_->block->is_dispatch())
    as_.align(asmjit::AlignMode::kCode, tuning::kLoopAlignment);
  join.loop_state = arena.create(header);
  join.loop_entry = entry.held.data();
  join.loop_start = as_.new_label();
  as_.bind(join.loop_start);
  frame_.restore(header);
  if (!was_peeled) paths_.set_frequency(paths_.frequency() * tuning::kAssumedIterations);
  poll();
}

// A counter that starts at zero or above, and within its limit, stays so. Then `a[i]` needs no bounds check
// in `for (i = 0; i < a.length; i++)`. Gives the counter's value in the loop, if its limit is known.
const Value* MethodCompiler::assume_counter_facts(const Loop& loop, const Snapshot& entry, Snapshot& header) {
  if (loop.counter == kNone || cautious_ || !allows(Optimization::BoundsChecks)) return nullptr;
  const int slot = scope_->first_local + loop.counter;
  if (entry.find(slot) == nullptr || entry.at(slot).facts->max >= INT32_MAX) return nullptr;
  const Value* limit = limit_in(*entry.at(slot).facts, loop);
  if (limit != nullptr && !limit->is_constant &&
      !holds(header, limit->length_of != nullptr ? limit->length_of : limit))
    limit = nullptr;
  if (loop.includes_limit && (limit == nullptr || limit->facts->max >= INT32_MAX)) return nullptr;

  Facts assumed{.max = INT32_MAX - 1};
  (loop.includes_limit ? assumed.at_most : assumed.below) = limit;
  Held& counter = *header.find(slot);
  counter.facts = arena.create(assumed);
  return limit != nullptr ? counter.value : nullptr;
}

}  // namespace tamp::jit
