#include "jit/optimizer/vector/loop_analysis.h"

#include <algorithm>
#include <ranges>

#include "jit/optimizer/graph/memory.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

bool is_element_access(const Node& node) { return node.is(LoadElement) || node.is(StoreElement); }

// Every path from the phi to its next value must apply the one operation, or leave the value as it is.
std::optional<Opcode> reduction_of(const Graph& graph, const Node& phi, std::span<Node* const> nodes) {
  NodeMap<uint8_t> is_partial(graph);
  is_partial[&phi] = 1;
  std::optional<Opcode> found;
  for (const Node* node : nodes) {
    const auto count =
        std::ranges::count_if(node->inputs, [&](const Node* input) { return is_partial[input] != 0; });
    if (count == 0) continue;
    is_partial[node] = 1;
    if (node->is(Select) && count == 2 && is_partial[node->inputs[2]] != 0 &&
        is_partial[node->inputs[3]] != 0)
      continue;
    const Opcode op = node->is(Subtract) && is_partial[node->left()] != 0 ? Add : node->op;
    const bool is_associative = op == Add || op == And || op == Or || op == Xor || op == Min || op == Max;
    if (count != 1 || !is_associative || !node->is_integer() || found.value_or(op) != op) return std::nullopt;
    found = op;
  }
  const auto is_carried = [&](const Node* other) {
    return (is_partial[other->right()] != 0) == (other == &phi);
  };
  return std::ranges::all_of(phi.block->phis, is_carried) ? found : std::nullopt;
}

// Working backwards from the stores and the reductions.
bool find_needed_nodes(const Graph& graph, const Loop& loop, ParallelLoop& parallel) {
  NodeMap<uint8_t> is_needed(graph);
  for (const Node* phi : loop.header->phis) is_needed[phi->right()] |= phi != parallel.counter.phi ? 1 : 0;
  for (const Block* block : std::views::reverse(loop.blocks)) {
    for (Node* node : std::views::reverse(block->nodes)) {
      if (node->is(Poll) || (node->nature() != Nature::Effect && is_needed[node] == 0)) continue;
      if (node->kind == Kind::Reference || (node->nature() != Nature::Pure && !is_element_access(*node)))
        return false;
      parallel.nodes.push_back(node);
      if (!is_element_access(*node)) {
        for (const Node* input : node->inputs) is_needed[input] |= input->is_proof() ? 0 : 1;
        continue;
      }
      const std::optional<Linear> index = Linear::of(node->right(), loop, *parallel.counter.phi);
      if (!index || index->scale != 1 || node->type == Type::Reference || loop.contains(*node->left()))
        return false;
      if (is_store(*node)) is_needed[stored_value(*node)] = 1;
      parallel.accesses.push_back({node, *index});
    }
  }
  std::ranges::reverse(parallel.nodes);
  std::ranges::reverse(parallel.accesses);
  parallel.uses_counter = is_needed[parallel.counter.phi] != 0;
  return true;
}

}  // namespace

std::optional<ParallelLoop> analyze_for_vectors(const Graph& graph, const Loop& loop) {
  const std::optional<Counter> counter = main_counter(loop);
  if (!counter || loop.blocks.size() != 2 || counter->phi->kind != Kind::Int) return std::nullopt;
  if (!counter->step->is_constant() || counter->step->integer() != 1) return std::nullopt;
  ParallelLoop parallel{*counter};
  if (!find_needed_nodes(graph, loop, parallel) || parallel.accesses.empty()) return std::nullopt;
  for (Node* phi : loop.header->phis) {
    if (phi == counter->phi) continue;
    const std::optional<Opcode> op = reduction_of(graph, *phi, parallel.nodes);
    if (!op) return std::nullopt;
    parallel.reductions.push_back({phi, *op});
  }
  return parallel;
}

}  // namespace tamp::jit::optimizer
