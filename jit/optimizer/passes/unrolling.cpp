// Copies the body of a counted loop. One that goes round a few times for certain becomes straight code, in
// which each index is a constant. Any other that is small gets a loop in front that does several iterations
// for one test and one poll:
//
//   for (; i < n - 3; i += 4) { body(i); body(i + 1); body(i + 2); body(i + 3); }
//   for (; i < n; i++) body(i);
#include <algorithm>
#include <bit>

#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/graph/leading_loop.h"
#include "jit/optimizer/graph/loop_copier.h"
#include "jit/optimizer/passes/innermost_loops.h"

namespace tamp::jit::optimizer {
namespace {

std::optional<Counter> steady_counter(const Loop& loop) {
  const std::optional<Counter> counter = main_counter(loop);
  return counter && counter->phi->kind == Kind::Int && counter->step->is_constant() ? counter : std::nullopt;
}

// How often the test lets the loop go on, unless the counter wraps round.
std::optional<int64_t> fixed_iterations(const Counter& counter) {
  if (!counter.start()->is_constant() || !counter.limit->is_constant()) return std::nullopt;
  const int64_t distance = counter.limit->integer() + counter.last_from_limit() - counter.start()->integer();
  return distance * counter.direction() < 0 ? 0 : distance / counter.step->integer() + 1;
}

// The last copy fails its test, and `simplify` then finds the loop itself unreachable.
bool unroll_fully(Graph& graph, const Loop& loop) {
  const std::optional<Counter> counter = steady_counter(loop);
  const std::optional<int64_t> iterations = counter ? fixed_iterations(*counter) : std::nullopt;
  if (!iterations || *iterations > tuning::kMaxReplacedElements ||
      *iterations * code_size(loop) > tuning::kMaxFullyUnrolledNodes)
    return false;
  Block* last = &loop.preheader();
  const Block& latch = loop.latch();
  LoopCopier copier(graph, loop);
  ArenaVector<Node*> values = copier.disconnect_preheader();
  for (int64_t i = 0; i <= *iterations; i++) {
    const LoopCopier::Copy& copy = copier.copy();
    LoopCopier::connect(*last, copy.of(*loop.header), values);
    last = &copy.of(latch);
    values = copy.next_values();
  }
  LoopCopier::connect(*last, *loop.header, values);
  copier.finish();
  return true;
}

bool calls(const Loop& loop) {
  return std::ranges::any_of(loop.blocks, [](const Block* block) {
    return std::ranges::count(block->nodes, Opcode::Call, &Node::op) != 0;
  });
}

bool unroll_partly(Graph& graph, const Loop& loop) {
  const std::optional<Counter> counter = steady_counter(loop);
  const auto factor = static_cast<int>(std::bit_floor<unsigned>(
      std::min(tuning::kMaxUnrolledNodes / code_size(loop), tuning::kMaxUnrollFactor)));
  if (!counter || factor < 2 || loop.iterations < tuning::kIterationsBeforeCopying * 2 || calls(loop))
    return false;
  if (!counter->step->facts.lies_within(Facts::of(Type::Short))) return false;

  const Block& latch = loop.latch();
  const int way_on = counter->test->successors[0] == counter->body ? 0 : 1;
  LoopCopier copier(graph, loop);
  LeadingLoop leader(graph, loop, *counter, factor);
  Block* last = &leader.body();
  ArenaVector<Node*> values = leader.header().phis;
  for (int i = 0; i < factor; i++) {
    const LoopCopier::Copy& copy = copier.copy();
    LoopCopier::connect(*last, copy.of(*loop.header), values);
    keep_only_successor(graph, copy.of(*counter->test), way_on);
    last = &copy.of(latch);
    values = copy.next_values();
  }
  leader.close(*last, values);
  copier.finish();
  return true;
}

}  // namespace

bool unroll_short_loops(Graph& graph) {
  bool has_changed = false;
  for (int depth = 0; depth < tuning::kMaxFullyUnrolledDepth && change_innermost_loops(graph, unroll_fully);
       depth++)
    has_changed = true;
  return has_changed;
}

bool unroll_long_loops(Graph& graph) { return change_innermost_loops(graph, unroll_partly); }

}  // namespace tamp::jit::optimizer
