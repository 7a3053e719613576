#include "jit/optimizer/vector/round.h"

#include "jit/optimizer/vector/lane_arithmetic.h"

namespace tamp::jit::optimizer {

using enum Opcode;
using Role = Variable::Role;

Round::Round(const LoopPlan& plan, Entry& entry, BlockWriter& code, RoundStart start)
    : plan_(plan),
      code_(code),
      scalars_(plan, entry, code, std::move(start)),
      progress_{{scalars_.start.carried.begin(), scalars_.start.carried.end()}} {
  for (int i = 0; i < scalars_.start.parts; i++)
    parts_.emplace_back(scalars_, progress_, i * plan.lanes, RoundVectors::LanesAre::Iterations);
  if (scalars_.start.count == nullptr) return;
  Node* idle =
      code.convert(Kind::Int, code.compute(Subtract, code.number(UINT64_WIDTH), scalars_.start.count));
  progress_.active = code.compute(ShiftRightUnsigned, code.number(-1), idle);
}

// --- Exits ---

void Round::decide_in_lanes(RoundVectors& part, const Node& exit) {
  BlockWriter& code = scalars_.writer_for(&exit);
  const VectorCode v = scalars_.entry.vectors_at(code);
  Node* failing = v.negate(plan_.vector_of(LaneType::I8), part.mask_of_test(exit, v));
  if (Node* running = part.lanes_that_run(exit, code)) failing = code.compute(And, failing, running);
  if (progress_.active == nullptr) return scalars_.require(code, {kEqual, failing, code.number(0)});
  Node* before_first = code.compute(And, code.compute(Add, failing, -1), code.compute(Xor, failing, -1));
  progress_.active = code.compute(And, progress_.active, before_first);
}

void Round::decide(const Node& exit) {
  const ExitTest test = plan_.test_for(exit);
  if (test < ExitTest::AtEnds) return;
  if (test == ExitTest::InLanes) {
    for (RoundVectors& part : parts_) decide_in_lanes(part, exit);
    return;
  }
  BlockWriter& code = scalars_.writer_for(&exit);
  for (int lane = 0; lane < (test == ExitTest::EachLane ? plan_.lanes : 1); lane++) {
    Node *left = scalars_.of(exit.left(), lane), *right = scalars_.of(exit.right(), lane);
    scalars_.require(code, {exit.test, left, right, exit.bits});
  }
  const int64_t stride = plan_.motions.of(exit.left()).stride.value_or(0);
  if (test == ExitTest::EachLane || stride == 0) return;
  const BlockWriter& outside = scalars_.before_inner_loop ? *scalars_.before_inner_loop : code;
  Node* count =
      outside.convert(exit.left()->kind, scalars_.start.count != nullptr
                                             ? scalars_.start.count
                                             : code.number(int64_t{plan_.lanes} * scalars_.start.parts));
  Node* last = code.compute(Add, scalars_.of(exit.left()),
                            outside.compute(Multiply, outside.compute(Add, count, -1), stride));
  scalars_.require(code, {exit.test, last, scalars_.of(exit.right())});
}

void Round::decide_exits(const Block& block) {
  for (const Node* node : block.nodes) {
    if (node->is(Guard)) decide(*node);
  }
}

// --- The inner loop ---

// Of its phis, before it or at its latch: a scalar, or else a vector for each part.
ArenaVector<Node*> Round::inner_values(int input) {
  ArenaVector<Node*> values;
  for (const Node* phi : plan_.loop.inner.phis) {
    if (plan_.motions.of(phi).stride)
      values.push_back(scalars_.of(phi->inputs[input]));
    else
      for (RoundVectors& part : parts_) values.push_back(part.of(phi->inputs[input], plan_.types->of(phi)));
  }
  return values;
}

// Gives the condition under which the inner loop goes on with these values.
Condition Round::enter_inner_iteration(std::span<Node* const> values) {
  const FlatLoop& loop = plan_.loop;
  for (const Node* node : loop.inner.nodes) {
    scalars_.set(node, nullptr);
    for (RoundVectors& part : parts_) part.set(node, nullptr);
  }
  auto value = values.begin();
  for (const Node* phi : loop.inner.phis) {
    if (plan_.motions.of(phi).stride)
      scalars_.set(phi, *value++);
    else
      for (RoundVectors& part : parts_) part.set(phi, *value++);
  }
  Node* left = scalars_.of(loop.inner_test->left());
  return {loop.inner_test->test, left, scalars_.of(loop.inner_test->right())};
}

// It runs at least once, as the stores that have been moved out of it need, and not for longer than a poll
// may wait.
void Round::write_inner_loop() {
  const FlatLoop& loop = plan_.loop;
  Node *start = code_.convert(Kind::Long, scalars_.of(loop.inner_start)),
       *limit = scalars_.of(loop.inner_limit);
  Node* distance = code_.compute(Subtract, code_.convert(Kind::Long, limit), start);
  scalars_.require(code_, {kBelow, code_.compute(Add, distance, tuning::kLongestInnerLoop),
                           code_.number(int64_t{2} * tuning::kLongestInnerLoop)});
  const ArenaVector<Node*> first = inner_values(0);
  scalars_.require(code_, enter_inner_iteration(first));

  BlockWriter& preheader = scalars_.before_inner_loop.emplace(code_);
  const NewLoop inner(code_, first);
  enter_inner_iteration(inner.phis());
  decide_exits(loop.inner);
  const ArenaVector<Node*> next = inner_values(1);
  Block& after = code_.fork(enter_inner_iteration(next), tuning::kVectorLoopChance);
  inner.close(preheader, code_, next);
  scalars_.before_inner_loop.reset();
  code_.block = &after;
}

// --- Results ---

void Round::carry(RoundVectors& part, const Variable& variable, Node*& carried) {
  const VectorType type = plan_.vector_of(plan_.types->of(variable.phi));
  Node* next = part.of(variable.phi->right(), type.lane);
  const VectorCode v = scalars_.entry.vectors_at(code_);
  carried = variable.role == Role::OrderedReduction
                ? reduce_in_order(v, variable.operation, type, carried, next)
                : v.blend(type, progress_.active, next, carried);
}

// A uniform group needs no shuffles: its first store, done for every element, stands for all.
void Round::prepare_store(RoundVectors& part, const Access& access) {
  const auto prepare = [&](RoundVectors& vectors, std::span<const Access* const> members) {
    ArenaVector<Node*> values;
    for (const Access* member : members)
      values.push_back(vectors.of(stored_value(*member->node), lane_for(access.node->type)));
    stores_.emplace_back(vectors.stream_for(*members.front(), scalars_.writer_for(access.node)),
                         std::move(values));
  };
  if (!access.is_group_uniform || progress_.active != nullptr) return prepare(part, access.group);
  const auto stride = static_cast<int>(access.stride);
  for (int i = 0; i < stride; i++) {
    RoundVectors elements(scalars_, progress_, part.first_lane() * stride + i * plan_.lanes,
                          RoundVectors::LanesAre::Elements);
    prepare(elements, std::span(access.group).first(1));
  }
}

// A group is stored in the place of its last member.
ArenaVector<Node*> Round::write() {
  decide_exits(plan_.loop.before);
  if (plan_.loop.inner_test != nullptr) write_inner_loop();
  decide_exits(plan_.loop.after);
  for (RoundVectors& part : parts_) {
    ArenaVector<Node*> next = progress_.carried;
    for (size_t i = 0; i < next.size(); i++) {
      if (plan_.variables.all[i].role != Role::Counter) carry(part, plan_.variables.all[i], next[i]);
    }
    for (const Access& access : plan_.accesses) {
      if (writes_memory(*access.node) && access.pattern == Access::Pattern::Stream &&
          &access == std::ranges::max(access.group))
        prepare_store(part, access);
    }
    progress_.carried = std::move(next);
  }
  for (const auto& [stream, values] : stores_) store_stream(scalars_.entry.vectors_at(code_), stream, values);
  return progress_.carried;
}

}  // namespace tamp::jit::optimizer
