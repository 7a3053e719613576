#include "jit/optimizer/graph/verification.h"

#include <fmt/core.h>

#include <algorithm>

#include "jit/optimizer/graph/printing.h"

namespace tamp::jit::optimizer {
namespace {

class Verifier {
 public:
  explicit Verifier(const Graph& graph) : graph_(graph), is_defined_(graph) {}

  std::string verify() {
    for (const Block* block : graph_.blocks) {
      check_edges(*block);
      for (const Node* phi : block->phis) define(*phi, *block);
      block->for_each_node([&](Node& node) {
        node.for_each_use([&](const Node* used) { check_use(node, *used, *block); });
        check_operands(node);
        define(node, *block);
      });
    }
    for (const Block* block : graph_.blocks) {
      for (const Node* phi : block->phis) check_phi(*phi, *block);
    }
    return fault_;
  }

 private:
  void require(bool holds, const Node& node, std::string_view otherwise) {
    if (!holds && fault_.empty()) fault_ = fmt::format("{}: {}", otherwise, node_text(node));
  }

  void define(const Node& node, const Block& block) {
    require(node.block == &block && std::exchange(is_defined_[&node], 1) == 0, node,
            "it is in the wrong block");
  }

  void check_use(const Node& user, const Node& used, const Block& place) {
    require(used.replacement == nullptr, user, "an input has been replaced");
    if (used.nature() != Nature::Floating)
      require(is_defined_[&used] != 0 && used.block->dominates(place), user,
              "an input does not come before it");
  }

  void check_phi(const Node& phi, const Block& block) {
    require(phi.inputs.size() == block.predecessors.size(), phi, "its inputs do not match the predecessors");
    for (size_t i = 0; i < std::min(phi.inputs.size(), block.predecessors.size()); i++) {
      check_use(phi, *phi.inputs[i], *block.predecessors[i]);
      require(phi.inputs[i]->kind == phi.kind, phi, "an input is of another kind");
    }
  }

  void check_operands(const Node& node) {
    if (node.has_test())
      require(node.left()->kind == node.right()->kind, node, "it compares different kinds");
    if (node.op >= Opcode::Add && node.op <= Opcode::Abs)
      require(node.left()->kind == node.kind, node, "it changes kind");
    if (node.is(Opcode::Guard) || node.is(Opcode::Deoptimize) || node.is(Opcode::Poll))
      require(node.state != nullptr, node, "it has no state");
  }

  void check_edges(const Block& block) {
    for (const Block* successor : block.successors) {
      require(std::ranges::count(successor->predecessors, &block) == 1, *block.end,
              "an edge goes only one way");
      require(block.successors.size() == 1 || successor->predecessors.size() == 1, *block.end,
              "an edge is critical");
      require(successor->index > block.index || successor->is_loop_header(), *block.end,
              "an edge leads backwards");
    }
  }

  const Graph& graph_;
  NodeMap<uint8_t> is_defined_;
  std::string fault_;
};

}  // namespace

std::string find_fault(const Graph& graph) { return Verifier(graph).verify(); }

}  // namespace tamp::jit::optimizer
