#include "jit/optimizer/vector/round_scalars.h"

#include "jit/optimizer/vector/overlap.h"

namespace tamp::jit::optimizer {

using enum Opcode;

BlockWriter& RoundScalars::writer_for(const Node* node) {
  const Motion motion = plan.motions.of(node);
  if (motion.is_invariant()) return entry.code;
  BlockWriter& writer = before_inner_loop && !motion.changes_in_inner_loop ? *before_inner_loop : code;
  if (node->position != nullptr) writer.position = node->position;
  return writer;
}

void RoundScalars::require(BlockWriter& writer, const Condition& condition) const {
  start.give_up(writer.at(writer.fork(condition, 1 - tuning::kExceptionChance)));
}

Node* RoundScalars::of(Node* node, int lane) {
  const Motion motion = plan.motions.of(node);
  if (motion.is_invariant()) return entry.first(node);
  if (motion.stride && lane != 0) {
    Node* first = of(node);
    return motion.is_shared() ? first : writer_for(node).compute(Add, first, lane * *motion.stride);
  }
  while (std::ssize(values_) <= lane) values_.emplace_back(code.graph);
  if (Node* known = values_[lane].get(node)) return known;

  Node* value = nullptr;
  if (const Variable* counter = plan.variables.of(node); counter != nullptr || motion.is_known_at_entry()) {
    Node* step =
        counter != nullptr ? counter->step : code.graph.integer(node->kind, motion.stride.value_or(0));
    Node* first = entry.first(node);
    const BlockWriter& writer = writer_for(node);
    Node* iteration = writer.compute(Add, writer.convert(node->kind, start.done), start.offset + lane);
    value = writer.compute(Add, first, writer.compute(Multiply, iteration, step));
  } else {
    ArenaVector<Node*> operands;
    for (Node* input : node->inputs) {
      if (!input->is_proof()) operands.push_back(of(input, lane));
    }
    BlockWriter& writer = writer_for(node);
    if (widens_counter(plan, *node)) require(writer, is_far_from_overflow(writer, operands.front()));
    if (reads_memory(*node)) avoid_stores(*node, operands.front());
    value = copy_scalar(writer, *node, operands);
  }
  return values_[lane][node] = value;
}

// The test goes where the array is known, which may be before the load.
void RoundScalars::avoid_stores(const Node& load, Node* base) {
  for (Node* stored : bases_to_avoid(plan, load)) {
    const Condition differs{kNotEqual, base, entry.first(stored)};
    if (plan.motions.of(load.left()).is_invariant())
      entry.require(differs);
    else
      require(writer_for(load.left()), differs);
  }
}

void RoundScalars::set(const Node* node, Node* value) {
  while (values_.size() > 1) values_.pop_back();
  if (values_.empty()) values_.emplace_back(code.graph);
  values_.front()[node] = value;
}

}  // namespace tamp::jit::optimizer
