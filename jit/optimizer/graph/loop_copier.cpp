#include "jit/optimizer/graph/loop_copier.h"

#include <algorithm>

#include "jit/optimizer/graph/control_flow.h"

namespace tamp::jit::optimizer {

int code_size(const Loop& loop) {
  int size = 0;
  for (const Block* block : loop.blocks) {
    block->for_each_node([&](const Node& node) {
      size += node.is(Opcode::Anchor) || node.is(Opcode::Proof) || node.is(Opcode::Refine) ||
                      node.is(Opcode::Jump)
                  ? 0
                  : 1;
    });
  }
  return size;
}

ArenaVector<Node*> LoopCopier::Copy::next_values() const {
  ArenaVector<Node*> values;
  for (const Node* phi : loop_.header->phis) values.push_back(of(phi->inputs.back()));
  return values;
}

// Each exit gets a block of its own, since its target is about to have several predecessors.
LoopCopier::LoopCopier(Graph& graph, const Loop& loop) : graph_(graph), loop_(loop) {
  for (Block* block : loop.blocks) {
    for (Block*& successor : block->successors) {
      if (loop.contains(*successor)) continue;
      successor->predecessors.clear();
      successor = &exit_to(*successor, nullptr);
      successor->predecessors.push_back(block);
    }
  }
}

Block& LoopCopier::exit_to(Block& target, const Copy* copy) {
  Block& exit = Graph::new_block();
  exit.chance = target.chance;
  exit.finish(graph_.create({.op = Opcode::Jump}), {&target});
  exits_.push_back({&exit, copy});
  return exit;
}

Node* LoopCopier::copy_of(const Node& node, Copy& copy, Block& block) {
  Node* twin = copy.nodes_[&node] = graph_.copy_with_own_state(node);
  twin->block = &block;
  twin->for_each_use([&](Node*& used) { used = copy.of(used); });
  return twin;
}

const LoopCopier::Copy& LoopCopier::copy() {
  Copy& copy = copies_.emplace_back(graph_, loop_);
  for (size_t i = 0; i < loop_.blocks.size(); i++) copy.blocks_.push_back(&Graph::new_block());
  for (const Block* original : loop_.blocks) {
    Block& block = copy.of(*original);
    block.chance = original->chance;
    for (const Node* phi : original->phis) {
      Node* twin = block.phis.emplace_back(copy_of(*phi, copy, block));
      if (original == loop_.header) twin->inputs = {};
    }
    for (const Node* node : original->nodes) block.append(copy_of(*node, copy, block));
    block.finish(copy_of(*original->end, copy, block));
    if (original != loop_.header) {
      for (const Block* predecessor : original->predecessors)
        block.predecessors.push_back(&copy.of(*predecessor));
    }
    for (Block* successor : original->successors) {
      if (!loop_.contains(*successor))
        block.add_successor(exit_to(*successor->successors.front(), &copy));
      else if (successor != loop_.header)
        block.successors.push_back(&copy.of(*successor));
    }
  }
  return copy;
}

ArenaVector<Node*> LoopCopier::disconnect_preheader() {
  ArenaVector<Node*> values;
  for (const Node* phi : loop_.header->phis) values.push_back(phi->left());
  loop_.preheader().successors.clear();
  loop_.header->remove_predecessor(loop_.preheader());
  return values;
}

void LoopCopier::connect(Block& from, Block& header, std::span<Node* const> values) {
  from.successors = {&header};
  header.predecessors.insert(header.predecessors.begin(), &from);
  for (size_t i = 0; i < values.size(); i++) {
    std::span<Node*>& inputs = header.phis[i]->inputs;
    ArenaVector<Node*> more{values[i]};
    more.insert(more.end(), inputs.begin(), inputs.end());
    inputs = copy_to_arena<Node*>(more);
  }
}

// Paths from different copies can meet only in a block whose dominator is in the loop.
Node* LoopCopier::value_at(Block* block, Node* value) {
  if (!loop_.contains(*value)) return value;
  if (const auto exit = std::ranges::find(exits_, block, &Exit::block); exit != exits_.end())
    return exit->copy != nullptr ? exit->copy->of(value) : value;
  while (!loop_.contains(*block->dominator)) block = block->dominator;
  const auto known = std::ranges::find_if(
      merged_, [&](const Merged& merged) { return merged.block == block && merged.original == value; });
  if (known != merged_.end()) return known->value;

  Node* merged = nullptr;
  if (value->is_proof()) {
    merged = graph_.create({.op = Opcode::Anchor, .block = block});
  } else {
    ArenaVector<Node*> inputs;
    for (Block* predecessor : block->predecessors) inputs.push_back(value_at(predecessor, value));
    merged = graph_.create({.op = Opcode::Phi, .kind = value->kind, .block = block}, inputs);
  }
  return merged_.emplace_back(Merged{block, value, merged}).value;
}

// A state may be shared with nodes in the loop.
void LoopCopier::repair_uses(Block& block) {
  for (Node* phi : block.phis) {
    for (size_t i = 0; i < phi->inputs.size(); i++)
      phi->inputs[i] = value_at(block.predecessors[i], phi->inputs[i]);
  }
  block.for_each_node([&](Node& node) {
    const auto is_from_loop = [&](const Node* value) { return loop_.contains(*value); };
    if (node.state != nullptr && std::ranges::any_of(node.state->values, is_from_loop))
      node.state = own_copy(*node.state);
    node.for_each_use([&](Node*& used) { used = value_at(&block, used); });
  });
}

void LoopCopier::finish() {
  for (Block* block : graph_.blocks) {
    if (!loop_.contains(*block)) repair_uses(*block);
  }
  for (const Merged& merged : merged_) {
    ArenaVector<Node*>& list =
        merged.value->is(Opcode::Phi) ? merged.value->block->phis : merged.value->block->nodes;
    list.insert(list.begin(), merged.value);
  }
  analyze_control_flow(graph_);
}

}  // namespace tamp::jit::optimizer
