// Removes the tests whose outcome follows from those that have been passed on the way to them, and from the
// way in which a loop's counter moves.
//
//   for (i = 0; i < a.length; i++) if (i >= 0) a[i];      becomes      for (i = 0; i < a.length; i++)
//   unchecked a[i];
#include <algorithm>
#include <bit>

#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/passes/knowledge.h"
#include "jit/optimizer/passes/passes.h"
#include "runtime/base/options.h"

namespace tamp::jit::optimizer {
namespace {

// What a guard has shown would hold its followers in a loop that the guard itself may yet leave. So only the
// last run learns from guards.
enum class Run : uint8_t { Early, Last };

class ConditionPropagator {
 public:
  ConditionPropagator(Graph& graph, Run run) : graph_(graph), run_(run), knowledge_(graph) {}

  bool run() {
    ArenaVector<Block*> preorder(graph_.blocks.size());
    for (Block* block : graph_.blocks) preorder[block->first_dominated] = block;
    for (Block* block : preorder) visit(*block);
    for (const auto& [block, kept] : decided_branches_) keep_only_successor(graph_, *block, kept);
    if (!decided_branches_.empty()) analyze_control_flow(graph_);
    return has_changed_ || !decided_branches_.empty();
  }

 private:
  void visit(Block& block) {
    knowledge_.enter(block);
    if (block.is_loop_header()) {
      for (Node* phi : block.phis) {
        if (const std::optional<Counter> counter = counter_for(*block.loop, *phi))
          learn_range(*block.loop, *counter);
      }
    } else if (block.dominator != nullptr && block.predecessors.size() == 1 &&
               block.dominator->end->is(Opcode::Branch)) {
      knowledge_.learn_outcome(*block.dominator->end, block.dominator->successors.front() == &block);
    }
    for (Node* node : std::exchange(block.nodes, {})) {
      visit(*node);
      if (node->replacement == nullptr) block.append(node);
    }
    if (!block.end->is(Opcode::Branch)) return;
    if (const std::optional<bool> outcome = knowledge_.decide(*block.end))
      decided_branches_.emplace_back(&block, *outcome ? 0 : 1);
  }

  void learn_range(const Loop& loop, const Counter& counter) {
    const Facts start = knowledge_.facts_of(counter.start());
    const Facts step = knowledge_.facts_of(counter.step);
    const Facts limit =
        loop.contains(*counter.limit) ? counter.limit->facts : knowledge_.facts_of(counter.limit);
    if (counter.bound == Counter::Bound::Unequal || !step.lies_within(counter.safe_steps())) return;
    const int64_t stride = std::max(-step.low, step.high);
    if (!start.lies_within(counter.safe_starts()) || !limit.lies_within(counter.safe_limits(stride))) return;

    const __int128 beyond = __int128{counter.ascends ? limit.high : limit.low} + counter.last_from_limit() +
                            counter.direction() * stride;
    const Facts range =
        counter.ascends
            ? Facts::between(start.low, static_cast<int64_t>(std::max<__int128>(start.high, beyond)))
            : Facts::between(static_cast<int64_t>(std::min<__int128>(start.low, beyond)), start.high);
    knowledge_.learn_facts(counter.phi, range);
    knowledge_.learn_at_most(counter.ascends ? counter.start() : counter.phi,
                             counter.ascends ? counter.phi : counter.start(), 0);
    if (run_ == Run::Early) return;
    counter.phi->facts = both(counter.phi->facts, range);
    has_changed_ = true;
  }

  void visit(Node& node) {
    knowledge_.take_basis();
    if (node.is(Opcode::Guard)) {
      const bool is_wanted =
          node.reason == ExitReason::BoundsCheck && !options.jit.allows(Optimization::BoundsChecks);
      if (!is_wanted && knowledge_.decide(node) == true) return replace(node, anchor_for(node));
      if (run_ == Run::Last) knowledge_.learn_outcome(node, /*outcome=*/true);
    } else if (node.is(Opcode::Select) && run_ == Run::Last) {
      if (const std::optional<bool> outcome = knowledge_.decide(node))
        replace(node, node.inputs[*outcome ? 2 : 3]);
    } else if ((node.is(Opcode::Divide) || node.is(Opcode::Remainder)) && node.is_integer() &&
               node.right()->is_constant()) {
      if (!shift_if_exact(node)) show_sign_of_dividend(node);
    }
  }

  // Where nothing remains, it does not matter which way a division rounds. The shift may come to run on other
  // ways too, so even there it must not fall below the range that bounds checks have relied on.
  bool shift_if_exact(Node& division) {
    const int64_t divisor = division.right()->integer();
    if (!division.is(Opcode::Divide) || divisor <= 0 || !std::has_single_bit(division.right()->bits))
      return false;
    for (const int64_t lowest : {division.left()->facts.low, knowledge_.facts_of(division.left()).low}) {
      if (lowest % divisor < 0) return false;
    }
    Node* operands[] = {division.left(), graph_.integer(division.kind, divisor - 1)};
    if (knowledge_.decide({.op = Opcode::Guard, .test = {Relation::NoCommonBits}, .inputs = operands}) !=
        true)
      return false;
    const Node model{.op = Opcode::ShiftRight, .kind = division.kind, .position = division.position};
    replace(
        division,
        division.block->append(graph_.create(
            model, {division.left(), graph_.integer(Kind::Int, std::countr_zero(division.right()->bits))})));
    return true;
  }

  // A division by a constant is shorter if the dividend cannot be negative.
  void show_sign_of_dividend(Node& division) {
    Node*& dividend = division.inputs[0];
    if (dividend->facts.is_non_negative() || !knowledge_.facts_of(dividend).is_non_negative()) return;
    const Node model{.op = Opcode::Refine, .kind = dividend->kind, .facts = Facts::between(0, INT64_MAX)};
    dividend = division.block->append(graph_.create(model, {dividend, anchor_for(division)}));
    has_changed_ = true;
  }

  // It lies as early as the knowledge behind it allows, so that what depends on it can move as far.
  Node* anchor_for(const Node& user) {
    Block* basis = knowledge_.take_basis();
    return (basis != nullptr ? basis : user.block)->append(graph_.create({.op = Opcode::Anchor}));
  }

  void replace(Node& node, Node* value) {
    node.replacement = value;
    has_changed_ = true;
  }

  Graph& graph_;
  const Run run_;
  Knowledge knowledge_;
  ArenaVector<std::pair<Block*, int>> decided_branches_;
  bool has_changed_ = false;
};

}  // namespace

bool propagate_branches(Graph& graph) { return ConditionPropagator(graph, Run::Early).run(); }
bool propagate_conditions(Graph& graph) { return ConditionPropagator(graph, Run::Last).run(); }

}  // namespace tamp::jit::optimizer
