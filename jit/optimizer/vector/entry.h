// The code before the vector loops: what they share, and the tests that say how many iterations they may do.
#pragma once

#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/vector/loop_plan.h"
#include "jit/optimizer/vector/vector_code.h"

namespace tamp::jit::optimizer {

// The same operation as a node of the flat loop, on other operands. Its proof is the place where it is
// written.
Node* copy_scalar(const BlockWriter& code, const Node& node, std::span<Node* const> operands);
// That the value can take all the steps of one run, and be subtracted from another, without wrapping round.
Condition is_far_from_overflow(const BlockWriter& code, Node* value);
inline bool widens_counter(const LoopPlan& plan, const Node& node) {
  return node.is(Opcode::Convert) && node.kind == Kind::Long &&
         plan.motions.of(&node).stride.value_or(0) != 0;
}

// Its block stays open until the loops have been written, so that they can still add to it.
class Entry {
 public:
  // `starts` has the present value of each variable.
  Entry(const LoopPlan& plan, const BlockWriter& writer, std::span<Node* const> starts);

  // The value in the first iteration, of a node that `is_known_at_entry` or of a variable.
  Node* first(Node* node);
  void require(const Condition& condition, int iterations_before_retry = tuning::kIterationsBeforeRetry);
  // Gives how many iterations will pass those exits that can be decided here, up to a limit.
  Node* count_iterations(int limit);

  // Their constants go here.
  VectorCode vectors_at(const BlockWriter& writer) { return {writer, code, is_possible}; }

  BlockWriter code;
  bool is_possible = true;  // see `VectorCode`
  // The paths that fail a test. Each brings how many scalar iterations should run before the next try.
  Confluence refusals;

 private:
  void require_facts(Node* object, const Facts& facts);
  Node* iterations_while_less(Node* left, Node* right, int slack, Node* count);
  Node* iterations_before(const Node& exit, Node* count);

  const LoopPlan& plan_;
  NodeMap<Node*> firsts_;
};

// In bytes from the start of its object, in the first iteration.
Node* first_offset(Entry& entry, const Access& access);

}  // namespace tamp::jit::optimizer
