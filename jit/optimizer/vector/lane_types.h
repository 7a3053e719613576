// Gives each value of a flat loop the narrowest lanes that its range or its users allow, so that a register
// holds the most iterations.
//
//   c[i] = (byte) (a[i] * k >> 8);      needs only the low 16 bits of the product
//
// Invariant: a lane holds the whole value, or else all the low bits that any user needs.
#pragma once

#include "jit/optimizer/vector/variables.h"

namespace tamp::jit::optimizer {

// An int that is 1 or 0 by the outcome of some tests, and is therefore as good as a mask.
bool is_truth_value(const Node& node);
// Whether the test only asks if some truth values hold.
bool tests_truth_values(const Node& tested);

class LaneTypes {
 public:
  // Lanes must decide the exits in `tested`.
  LaneTypes(const Graph& graph, const FlatLoop& loop, const Motions& motions, const Variables& variables,
            std::span<Node* const> tested);

  LaneType of(const Node* value) const { return types_.get(value); }
  // In which the node's operands are compared.
  LaneType compared_by(const Node& tested) const;
  bool is_needed(const Node* value) const { return demands_.get(value) != 0 || is_mask_.get(value) != 0; }
  int widest_bytes() const { return widest_bytes_; }

 private:
  void demand(const Node* value, int bits);
  void demand_mask(const Node* condition);
  void demand_test(const Node& tested);
  void visit(const Node& node);
  LaneType visit_integer(const Node& node, int bits);
  LaneType visit_right_shift(const Node& node, int bits);
  LaneType whole(const Node& value) const;
  void assign(const Node& node, LaneType type);

  const FlatLoop& loop_;
  const Motions& motions_;
  const Variables& variables_;
  NodeMap<int> demands_;  // how many of its low bits are needed
  NodeMap<uint8_t> is_mask_;
  NodeMap<LaneType> types_;
  int widest_bytes_ = 1;
};

}  // namespace tamp::jit::optimizer
