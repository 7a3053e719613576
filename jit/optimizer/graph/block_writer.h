// Appends folded nodes to a block, for the passes that write new code.
#pragma once

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

struct Condition {
  Test test;
  Node* left;
  Node* right;
  uint64_t bits = 0;

  Condition operator!() const { return {!test, left, right, bits}; }
};

struct BlockWriter {
  Graph& graph;
  Block* block;
  const Position* position;

  Node* add(Node model, std::span<Node* const> inputs) const;
  Node* add(const Node& model, std::initializer_list<Node*> inputs = {}) const {
    return add(model, std::span(inputs.begin(), inputs.end()));
  }
  Node* number(int64_t value) const { return graph.integer(Kind::Long, value); }
  // The result has the kind of the first operand.
  Node* compute(Opcode op, Node* left, Node* right) const {
    return add({.op = op, .kind = left->kind}, {left, right});
  }
  Node* compute(Opcode op, Node* left, int64_t right) const;
  Node* convert(Kind kind, Node* value) const {
    return value->kind == kind ? value : add({.op = Opcode::Convert, .kind = kind}, {value});
  }
  Node* select(const Condition& condition, Node* if_true, Node* if_false) const;

  // Goes on in a new block where the condition holds. Gives the block for the other case, which has no end.
  Block& fork(const Condition& condition, float chance_that_it_holds);
  void jump(Block& target) const;
  BlockWriter at(Block& other) const { return {graph, &other, position}; }
};

// A loop whose body is written before the edges to its header, so that its preheader can still grow. It has
// no poll.
class NewLoop {
 public:
  // The writer goes on in the header.
  NewLoop(BlockWriter& writer, std::span<Node* const> first_values);

  Block& header() const { return header_; }
  std::span<Node* const> phis() const { return header_.phis; }
  void close(const BlockWriter& preheader, const BlockWriter& latch,
             std::span<Node* const> next_values) const;

 private:
  Block& header_ = Graph::new_block();
};

// Gathers paths, and gives each of the values that they bring a phi.
class Confluence {
 public:
  // It ends the writer's block.
  void add(const BlockWriter& path, std::span<Node* const> values);
  bool is_reached() const { return !block_.predecessors.empty(); }
  // The writer goes on there.
  ArenaVector<Node*> enter(BlockWriter& writer);

 private:
  Block& block_ = Graph::new_block();
  ArenaVector<ArenaVector<Node*>> inputs_;  // by phi
};

}  // namespace tamp::jit::optimizer
