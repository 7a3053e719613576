// What a loop passes from one iteration to the next, and how lanes can do without waiting for it.
#pragma once

#include "jit/optimizer/vector/motion.h"

namespace tamp::jit::optimizer {

struct Variable {
  enum class Role : uint8_t {
    Counter,    // it gains `step` each time
    Previous,   // it is whatever the iteration before has computed without it
    Reduction,  // each lane keeps a part of it, since the order of the terms does not matter
    // A floating-point sum or product. Lanes compute the terms, which are then taken one at a time.
    OrderedReduction,
  };

  Node* phi;
  Role role;
  Node* step = nullptr;  // null if the loop leaves it alone
  Opcode operation = Opcode::Add;
  uint64_t factor = 1;              // of a sum that is multiplied each time, as a polynomial hash is
  const Node* narrowing = nullptr;  // of a sum that keeps only its low bits

  bool is_reduction() const { return role >= Role::Reduction; }
};

struct Variables {
  explicit Variables(const Graph& graph) : is_partial(graph) {}

  ArenaVector<Variable> all;  // in the order of the phis
  // In a lane, such a node holds only part of a reduction, so its facts do not hold.
  NodeMap<uint8_t> is_partial;

  const Variable* of(const Node* phi) const;
  const Variable* ending_as(Node* next_value) const;
};

Refusal find_variables(Graph& graph, const FlatLoop& loop, const Motions& motions, Variables& variables);

}  // namespace tamp::jit::optimizer
