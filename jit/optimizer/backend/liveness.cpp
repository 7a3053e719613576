#include "jit/optimizer/backend/liveness.h"

#include <algorithm>

#include "jit/optimizer/optimizer_tuning.h"
#include "runtime/base/options.h"

namespace tamp::jit::optimizer {
namespace {

// With each phi of the block's successor, and the value that it takes from this block.
template <typename Visit>
void for_each_phi_input(const Block& block, Visit visit) {
  if (block.successors.size() != 1 || block.successors.front()->phis.empty()) return;
  const Block& next = *block.successors.front();
  const int edge = next.index_of(block);
  for (Node* phi : next.phis) {
    if (is_value(*phi->inputs[edge])) visit(*phi, *phi->inputs[edge]);
  }
}

}  // namespace

bool is_cold(const Block& block) {
  if (block.predecessors.empty() || !options.jit.allows(Optimization::BlockLayout)) return false;
  if (block.end->is(Opcode::Deoptimize) && block.nodes.empty()) return true;
  return block.frequency <
         tuning::kColdBlockShare * (block.loop != nullptr ? block.loop->header->frequency : 1);
}

float calls_per_iteration(const Loop& loop) {
  float calls = 0;
  for (const Block* block : loop.blocks)
    calls += block->frequency * static_cast<float>(std::ranges::count(block->nodes, Opcode::Call, &Node::op));
  return calls / loop.header->frequency;
}

Liveness::Liveness(const Graph& graph) {
  number_values(graph);
  find_live_sets(graph);
  for (const Block* block : graph.blocks) find_lifetimes(*block);
}

// A phi is written on the edges to its block, and a header's nodes may be repeated at the end of its loop.
void Liveness::number_values(const Graph& graph) {
  int position = 0;
  for (const Block* block : graph.blocks) {
    blocks_.push_back({position});
    position += static_cast<int>(block->nodes.size()) + 1;
  }
  for (const Block* block : graph.blocks) {
    position = first_position(*block);
    const int least_end = block->is_loop_header() ? last_position(block->loop->latch()) : position;
    const auto add = [&](Node* node, int start) {
      has_vectors_ |= node->is_vector();
      node->id = static_cast<int>(lifetimes_.size());
      lifetimes_.push_back({node, start, std::max(start, least_end)});
    };
    for (Node* phi : block->phis) add(phi, last_position(*block->dominator));
    for (Node* node : block->nodes) {
      if (is_value(*node)) add(node, node->is(Opcode::Parameter) ? 0 : position);
      position++;
    }
  }
}

// One pass does it for all but back edges, and what is live at a header is live all through its loop.
void Liveness::find_live_sets(const Graph& graph) {
  for (const Block* block : backwards(graph.blocks)) {
    ValueSet live(value_count());
    for (const Block* successor : block->successors) {
      if (successor->index > block->index) live.add_all(live_in(*successor));
    }
    for_each_phi_input(*block, [&](const Node&, const Node& input) { live.add(input); });
    blocks_[block->index].live_out = live;
    const auto pass = [&](Node& node) {
      if (is_value(node)) live.remove(node);
      node.for_each_use([&](const Node* used) {
        if (is_value(*used)) live.add(*used);
      });
    };
    pass(*block->end);
    for (Node* node : backwards(block->nodes)) pass(*node);
    for (const Node* phi : block->phis) live.remove(*phi);
    blocks_[block->index].live_in = std::move(live);
  }
  for (const Block* block : graph.blocks) {
    if (block->loop == nullptr) continue;
    InBlock& sets = blocks_[block->index];
    if (const Loop* around = block->is_loop_header() ? block->loop->outer : block->loop)
      sets.live_in.add_all(live_in(*around->header));
    sets.live_out.add_all(live_in(*block->loop->header));
  }
}

void Liveness::find_lifetimes(const Block& block) {
  const bool is_warm = !is_cold(block);
  int position = first_position(block);
  const auto extend = [&](Lifetime& lifetime) { lifetime.end = std::max(lifetime.end, position); };
  block.for_each_node([&](Node& node) {
    node.for_each_use([&](const Node* used) {
      if (is_value(*used)) extend(lifetimes_[used->id]);
    });
    const bool is_shortcut = node.is(Opcode::Call) && node.callee().through == Callee::Through::Shortcut;
    if (is_shortcut && is_warm) shortcut_positions_.push_back(position);
    node.for_each_input([&](const Node* input) {
      if (is_value(*input) && is_warm) lifetimes_[input->id].uses.push_back(position);
    });
    for (int slot = 0; const Node* input : node.inputs) {
      if (is_value(*input) && is_warm) {
        Reg& wanted = lifetimes_[input->id].wanted_in;
        if (node.is(Opcode::Return)) wanted = kRax;
        if (node.is(Opcode::Call) && !is_shortcut && slot < kRegisterArguments && wanted == kNoRegister)
          wanted = kArgumentRegisters[slot];
      }
      slot += slot_count(input->kind);
    }
    position++;
  });
  position = last_position(block);
  live_out(block).for_each([&](int id) { extend(lifetimes_[id]); });
  for_each_phi_input(block, [&](const Node& phi, const Node& input) {
    Lifetime& lifetime = lifetimes_[input.id];
    if (is_warm) lifetime.uses.push_back(position);
    if (lifetime.phi == nullptr || block.successors.front()->index <= block.index) lifetime.phi = &phi;
  });
}

bool Liveness::outlives_shortcut(const Node& value) const {
  const auto next = std::ranges::upper_bound(shortcut_positions_, of(value).start);
  return next != shortcut_positions_.end() && *next < of(value).end;
}

}  // namespace tamp::jit::optimizer
