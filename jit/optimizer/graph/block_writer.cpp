#include "jit/optimizer/graph/block_writer.h"

#include "jit/optimizer/graph/folding.h"

namespace tamp::jit::optimizer {

Node* BlockWriter::add(Node model, std::span<Node* const> inputs) const {
  if (model.position == nullptr) model.position = position;
  Node* node = graph.create(model, inputs);
  Node* folded = fold(graph, *node);
  return folded == node ? block->append(node) : folded;
}

Node* BlockWriter::compute(Opcode op, Node* left, int64_t right) const {
  return compute(op, left, graph.integer(is_shift(op) ? Kind::Int : left->kind, right));
}

Node* BlockWriter::select(const Condition& condition, Node* if_true, Node* if_false) const {
  return add({.op = Opcode::Select, .kind = if_true->kind, .test = condition.test, .bits = condition.bits},
             {condition.left, condition.right, if_true, if_false});
}

Block& BlockWriter::fork(const Condition& condition, float chance_that_it_holds) {
  Block& holds = Graph::new_block();
  Block& fails = Graph::new_block();
  holds.chance = chance_that_it_holds;
  fails.chance = 1 - chance_that_it_holds;
  const Node model{
      .op = Opcode::Branch, .test = condition.test, .bits = condition.bits, .position = position};
  block->finish(graph.create(model, {condition.left, condition.right}), {&holds, &fails});
  block = &holds;
  return fails;
}

void BlockWriter::jump(Block& target) const {
  block->finish(graph.create({.op = Opcode::Jump, .position = position}), {&target});
}

NewLoop::NewLoop(BlockWriter& writer, std::span<Node* const> first_values) {
  writer.block = &header_;
  for (Node* value : first_values) {
    Node* const inputs[] = {value, value};
    writer.graph.add_phi(header_, value->kind, inputs);
  }
}

void NewLoop::close(const BlockWriter& preheader, const BlockWriter& latch,
                    std::span<Node* const> next_values) const {
  preheader.jump(header_);
  latch.jump(header_);
  for (size_t i = 0; i < next_values.size(); i++) header_.phis[i]->inputs[1] = next_values[i];
}

void Confluence::add(const BlockWriter& path, std::span<Node* const> values) {
  path.jump(block_);
  inputs_.resize(values.size());
  for (size_t i = 0; i < values.size(); i++) inputs_[i].push_back(values[i]);
}

ArenaVector<Node*> Confluence::enter(BlockWriter& writer) {
  writer.block = &block_;
  for (const ArenaVector<Node*>& inputs : inputs_) writer.graph.add_phi(block_, inputs.front()->kind, inputs);
  return block_.phis;
}

}  // namespace tamp::jit::optimizer
