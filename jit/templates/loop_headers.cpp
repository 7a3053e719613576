
#include "jit/templates/loop_headers.h"

#include "jit/plan/jit_tuning.h"
#include "jit/x64/emit/control.h"

namespace tamp::jit::templates {
namespace {

// They lose what is known about them, since the compiler has yet to see what the back edges bring.
ArenaVector<int> changing_slots(const Context& c, const Loop& loop) {
  const Scope& scope = c.scope();
  ArenaVector<int> slots;
  c.frame.for_each_slot(scope.first_local, c.frame.size(), [&](int slot) {
    if (slot >= scope.first_operand() || scope.graph.is_irreducible ||
        loop.stored.contains(slot - scope.first_local))
      slots.push_back(slot);
  });
  return slots;
}

// What changes comes first. What an outer loop only reads leaves the registers to the inner ones.
ArenaVector<int> favourite_slots(const Scope& scope, const Loop& loop) {
  ArenaVector<int> slots;
  for (const int local : loop.used) {
    if (loop.stored.contains(local) || scope.graph.is_irreducible) slots.push_back(scope.first_local + local);
  }
  if (!loop.is_innermost) return slots;
  for (const int local : loop.used) slots.push_back(scope.first_local + local);
  return slots;
}

}  // namespace

void enter_loop(Context& c, Join& join, const Loop& loop) {
  const ArenaVector<int> changing = changing_slots(c, loop);
  const ArenaVector<int> favourites = favourite_slots(c.scope(), loop);
  const Snapshot entry = c.frame.snapshot();
  const Snapshot header = loop_header_state(entry, {changing, favourites});
  moves_between(entry, header, c.frame).emit(c.as);
  if (loop.is_innermost && !c.scope().block->is_dispatch())
    c.as.align(asmjit::AlignMode::kCode, tuning::kLoopAlignment);
  join.loop_state = arena().create(header);
  join.loop_start = c.as.new_label();
  c.as.bind(join.loop_start);
  c.frame.restore(header);
  c.paths.set_frequency(c.paths.frequency() * tuning::kAssumedIterations);
  emit::poll(c, c.scope().block->is_dispatch() ? std::nullopt : std::optional(ExitReason::AtPoll),
             c.exception_target());
}

}  // namespace tamp::jit::templates
