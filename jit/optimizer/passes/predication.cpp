// Replaces a guard on a value that moves in step with a loop's counter by guards on the two ends of its
// range, before the loop.
//
//   for (i = lo; i < hi; i++) a[2 * i + k];
//   becomes
//   guard(2 * lo + k >= 0); guard(2 * (hi - 1) + k < a.length); for (i = lo; i < hi; i++) unchecked a[2 * i +
//   k];
//
// The ends are computed in 64 bits, where nothing wraps round. If they lie within an int's range, so do all
// the values between them, which are then just what the loop computes in 32 bits. Only the lower end is
// compared with the lower bound, and the upper with the upper, so a loop that does not run at all mostly
// passes too.
#include <algorithm>
#include <cstdlib>

#include "jit/optimizer/graph/folding.h"
#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/graph/linear.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/passes.h"
#include "runtime/base/options.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// Guards that differ only in their constant share their two ends.
struct Range {
  enum class Demand : uint8_t { Index, Less, NotLess, Greater, NotGreater };  // of the value, against `bound`

  Linear value;  // with the lowest constant
  int64_t highest_constant;
  Demand demand;
  Node* bound;
  bool is_before_test;  // then it also sees the first value that fails the loop's test
  const Position* position;
};

class Predicator {
 public:
  Predicator(Graph& graph, const Loop& loop, const Counter& counter)
      : graph_(graph), loop_(loop), counter_(counter) {}

  bool run() {
    for (Block* block : loop_.blocks) {
      if (block->frequency < loop_.header->frequency * tuning::kLeastHoistedShare) continue;
      for (Node* node : block->nodes) {
        if (node->is(Guard) && take_over(*node)) node->replacement = anchor_for(*block);
      }
      std::erase_if(block->nodes, [](const Node* node) { return node->replacement != nullptr; });
    }
    if (ranges_.empty()) return false;
    place(before_test_, *loop_.header, 1);  // behind the poll
    place(after_test_, *counter_.body, 0);
    position_ = poll_of(loop_).position;
    state_ = state_at_entry(loop_);
    keep_counter_from_wrapping();
    for (const Range& range : ranges_) guard_ends(range);
    return true;
  }

 private:
  // The guards before the loop hold for a whole iteration, so what depends on them may leave its branch.
  Node* anchor_for(const Block& block) const {
    return counter_.body->dominates(block) ? after_test_ : before_test_;
  }

  static void place(Node* anchor, Block& block, int index) {
    anchor->block = &block;
    block.nodes.insert(block.nodes.begin() + index, anchor);
  }

  bool take_over(const Node& guard) {
    using enum Range::Demand;
    if (guard.left()->kind != Kind::Int || (guard.test != kBelow && guard.test.relation != Relation::Less))
      return false;
    const bool moves_on_left = loop_.contains(*guard.left());
    Range range{.bound = guard.inputs[moves_on_left ? 1 : 0],
                .is_before_test = !counter_.body->dominates(*guard.block),
                .position = guard.position};
    const std::optional<Linear> value = Linear::of(guard.inputs[moves_on_left ? 0 : 1], loop_, *counter_.phi);
    if (!value || loop_.contains(*range.bound)) return false;
    range.value = *value;
    if (range.value.scale == 0 || graph_.has_failed(*guard.position)) return false;
    if (guard.test == kBelow && !moves_on_left) return false;
    if (guard.test == kBelow)
      range.demand = Index;
    else
      range.demand = guard.test == kLess ? moves_on_left ? Less : Greater
                     : moves_on_left     ? NotLess
                                         : NotGreater;
    range.highest_constant = range.value.constant;
    add(std::move(range));
    return true;
  }

  void add(Range range) {
    const auto like = std::ranges::find_if(ranges_, [&](const Range& other) {
      return other.demand == range.demand && other.bound == range.bound &&
             other.is_before_test == range.is_before_test && other.value.scale == range.value.scale &&
             other.value.terms == range.value.terms;
    });
    if (like == ranges_.end()) return ranges_.push_back(std::move(range));
    like->value.constant = std::min(like->value.constant, range.value.constant);
    like->highest_constant = std::max(like->highest_constant, range.value.constant);
  }

  // --- The code in the preheader, all in 64 bits ---

  Node* number(int64_t value) { return graph_.integer(Kind::Long, value); }
  Node* compute(Opcode op, std::initializer_list<Node*> inputs, Kind kind = Kind::Long) {
    return append_folded(graph_, loop_.preheader(), {.op = op, .kind = kind, .position = position_}, inputs);
  }
  Node* plus(Node* value, int64_t constant) { return compute(Add, {value, number(constant)}); }
  Node* wide(Node* value) { return value->kind == Kind::Long ? value : compute(Convert, {value}); }
  Node* low_half(Node* value) {
    return wide(value->kind == Kind::Int ? value : compute(Convert, {value}, Kind::Int));
  }

  void guard_at_most(Node* value, Node* bound) {
    const Node model{.op = Guard,
                     .test = kNotLess,
                     .reason = ExitReason::HoistedGuard,
                     .state = state_,
                     .position = position_};
    append_folded(graph_, loop_.preheader(), model, {bound, value});
  }
  void guard_within(Node* value, const Facts& range) {
    if (value->facts.low < range.low) guard_at_most(graph_.integer(value->kind, range.low), value);
    if (value->facts.high > range.high) guard_at_most(value, graph_.integer(value->kind, range.high));
  }

  // A long counter is held to the range of an int as well.
  void keep_counter_from_wrapping() {
    const Facts ints = Facts::of(Kind::Int);
    const Facts steps = both(counter_.safe_steps(), counter_.step->facts);
    guard_within(counter_.start(), both(counter_.safe_starts(), ints));
    guard_within(counter_.step, counter_.safe_steps());
    guard_within(counter_.limit, both(counter_.safe_limits(std::max(-steps.low, steps.high)), ints));
    if (counter_.bound != Counter::Bound::Unequal) return;
    Node* first = plus(wide(counter_.start()), counter_.offset);
    guard_at_most(counter_.ascends ? first : wide(counter_.limit),
                  counter_.ascends ? wide(counter_.limit) : first);
    tighten_test();
  }

  // Now that the counter cannot start beyond its limit, `!=` is `<`, from which later passes learn more.
  void tighten_test() {
    Node& branch = *counter_.test->end;
    if ((branch.right() == counter_.limit) != counter_.ascends) std::swap(branch.inputs[0], branch.inputs[1]);
    branch.test = counter_.test->successors[0] == counter_.body ? kLess : kNotLess;
  }

  // The last value in the body. If the loop does not run, it is at most one step before the start.
  Node* last_counter() {
    Node* furthest = plus(wide(counter_.limit), counter_.last_from_limit());
    if (!counter_.step->is_constant() || std::abs(counter_.step->integer()) == 1) return furthest;
    Node* step = wide(counter_.step);
    Node* before_start = compute(Subtract, {wide(counter_.start()), step});
    Node* steps = compute(Divide, {compute(Subtract, {furthest, before_start}), step});
    return compute(Add, {before_start, compute(Multiply, {steps, step})});
  }

  Node* evaluate(const Linear& sum, Node* counter, int64_t constant) {
    Node* value = compute(Multiply, {counter, number(sum.scale)});
    for (const auto [term, factor] : sum.terms)
      value = compute(Add, {value, compute(Multiply, {low_half(term), number(factor)})});
    return plus(value, constant);
  }

  void guard_ends(const Range& range) {
    using enum Range::Demand;
    position_ = range.position;
    Node* first = wide(counter_.start());
    Node* last = last_counter();
    if (range.is_before_test)
      last = compute(counter_.ascends ? Max : Min, {first, compute(Add, {last, wide(counter_.step)})});
    if (counter_.ascends != (range.value.scale > 0)) std::swap(first, last);
    Node* bound = wide(range.bound);
    Node* lowest = range.demand == Greater   ? plus(bound, 1)
                   : range.demand == NotLess ? bound
                                             : number(range.demand == Index ? 0 : INT32_MIN);
    Node* highest = range.demand == Index || range.demand == Less ? plus(bound, -1)
                    : range.demand == NotGreater                  ? bound
                                                                  : number(INT32_MAX);
    guard_at_most(lowest, evaluate(range.value, first, range.value.constant));
    guard_at_most(evaluate(range.value, last, range.highest_constant), highest);
  }

  Graph& graph_;
  const Loop& loop_;
  const Counter& counter_;
  Node* const before_test_ = graph_.create({.op = Anchor});
  Node* const after_test_ = graph_.create({.op = Anchor});
  ArenaVector<Range> ranges_;
  FrameState* state_ = nullptr;
  const Position* position_ = nullptr;  // that a failure blames
};

}  // namespace

bool predicate_loops(Graph& graph) {
  if (!options.jit.allows(Optimization::Speculation)) return false;
  bool has_changed = false;
  for (const Loop* loop : graph.loops) {
    if (loop->iterations < tuning::kIterationsBeforePredicating || graph.has_failed(*poll_of(*loop).position))
      continue;
    if (const std::optional<Counter> counter = main_counter(*loop))
      has_changed |= Predicator(graph, *loop, *counter).run();
  }
  return has_changed;
}

}  // namespace tamp::jit::optimizer
