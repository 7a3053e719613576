// Takes a remainder from the quotient, where a block needs both.
//
//   digit = n % base; n = n / base;      becomes      q = n / base; digit = n - q * base; n = q;
#include <algorithm>
#include <bit>

#include "jit/optimizer/passes/passes.h"

namespace tamp::jit::optimizer {
namespace {

bool is_dear_remainder(const Node& node) {
  if (!node.is(Opcode::Remainder) || !node.is_integer()) return false;
  return !node.right()->is_constant() || !std::has_single_bit(node.right()->bits);
}

}  // namespace

// `simplify` then finds that the new division and the old are the same.
bool share_divisions(Graph& graph) {
  bool has_changed = false;
  ArenaVector<const Node*> divisions;
  for (Block* block : graph.blocks) {
    divisions.clear();
    std::ranges::copy_if(block->nodes, std::back_inserter(divisions),
                         [](const Node* node) { return node->is(Opcode::Divide); });
    if (divisions.empty()) continue;
    for (Node* node : std::exchange(block->nodes, {})) {
      const auto is_partner = [&](const Node* division) {
        return unrefined(division->left()) == unrefined(node->left()) && division->right() == node->right();
      };
      if (is_dear_remainder(*node) && std::ranges::any_of(divisions, is_partner)) {
        Node* quotient = block->append(graph.create(
            {.op = Opcode::Divide, .kind = node->kind, .position = node->position}, node->inputs));
        Node* product = block->append(
            graph.create({.op = Opcode::Multiply, .kind = node->kind, .position = node->position},
                         {quotient, node->right()}));
        node->op = Opcode::Subtract;
        node->inputs = node->inputs.first(2);
        node->inputs[1] = product;
        has_changed = true;
      }
      block->append(node);
    }
  }
  return has_changed;
}

}  // namespace tamp::jit::optimizer
