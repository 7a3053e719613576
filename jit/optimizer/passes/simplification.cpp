// Folds constants and branches, numbers values, and removes what nothing uses. It runs after every pass that
// has changed the graph.
//
//   x = a * b; y = a * b; if (x == y) f();      becomes      f();
#include <algorithm>
#include <bit>

#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/graph/folding.h"
#include "jit/optimizer/graph/inference.h"
#include "jit/optimizer/passes/passes.h"
#include "runtime/base/options.h"

namespace tamp::jit::optimizer {
namespace {

// Finds an earlier node that computes the same. A check that an object has passed does not make it another.
class ValueTable {
 public:
  explicit ValueTable(const Graph& graph) {
    size_t count = 1;
    for (const Block* block : graph.blocks) count += block->phis.size() + block->nodes.size();
    entries_.resize(std::bit_ceil(2 * count));
  }

  Node* find_or_add(Node& node) {
    for (size_t index = hash_of(node);; index++) {
      Node*& entry = entries_[index % entries_.size()];
      if (entry == nullptr) return entry = &node;
      if (are_equal(*entry, node) && entry->block->dominates(*node.block)) return entry;
    }
  }

 private:
  static Node* key_input(const Node& node, Node* input) {
    return node.is(Opcode::Refine) || node.is(Opcode::Phi) || node.is(Opcode::Select) ||
                   node.is(Opcode::Proof)
               ? input
               : unrefined(input);
  }

  static size_t hash_of(const Node& node) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    uint64_t hash = node.bits + static_cast<uint64_t>(node.op);
    for (Node* input : node.inputs) hash = (hash + key_input(node, input)->id) * kGoldenRatio;
    return hash >> UINT32_WIDTH;
  }

  static bool are_equal(const Node& a, const Node& b) {
    if (a.op != b.op || a.kind != b.kind || a.type != b.type || a.vector != b.vector || a.test != b.test ||
        a.bits != b.bits)
      return false;
    if ((a.is(Opcode::Phi) && a.block != b.block) || (a.is(Opcode::Refine) && a.facts != b.facts))
      return false;
    return std::ranges::equal(a.inputs, b.inputs,
                              [&](Node* x, Node* y) { return key_input(a, x) == key_input(b, y); });
  }

  ArenaVector<Node*> entries_;
};

// The one value that a phi merges, if there is only one.
Node* only_input(Node& phi) {
  Node* only = nullptr;
  for (Node*& input : phi.inputs) {
    input = current(input);
    if (input == only || unrefined(input) == &phi) continue;
    if (only != nullptr) return nullptr;
    only = input;
  }
  return only;
}

bool remove_redundant_phis(Graph& graph) {
  bool has_removed_any = false;
  for (bool has_removed = true; std::exchange(has_removed, false);) {
    for (Block* block : graph.blocks) {
      has_removed |= std::erase_if(block->phis, [](Node* phi) {
                       if (phi->replacement == nullptr) phi->replacement = only_input(*phi);
                       return phi->replacement != nullptr;
                     }) != 0;
    }
    has_removed_any |= has_removed;
  }
  return has_removed_any;
}

bool only_deoptimizes(const Block& block) {
  return block.nodes.empty() && block.end->is(Opcode::Deoptimize) && block.end->inputs.empty();
}

// One walk over the graph, which passes over the blocks that it cuts off.
class Sweep {
 public:
  explicit Sweep(Graph& graph) : graph_(graph), table_(graph), is_reached_(graph.blocks.size()) {}

  // Says whether it has changed any edge.
  bool run() {
    is_reached_.front() = 1;
    for (Block* block : graph_.blocks) {
      if (is_reached_[block->index] == 0) continue;
      simplify_phis(*block);
      simplify_nodes(*block);
      simplify_end(*block);
      for (const Block* successor : block->successors) is_reached_[successor->index] = 1;
    }
    return has_changed_edges_;
  }

 private:
  bool is_replaced(Node& node) {
    Node* same = fold(graph_, node);
    const bool is_shared = node.nature() == Nature::Pure || node.is(Opcode::Guard) || node.is(Opcode::Phi);
    if (same == &node && is_shared && numbers_values_) same = table_.find_or_add(node);
    if (same != &node) node.replacement = same;
    return same != &node;
  }

  void simplify_phis(Block& block) {
    for (size_t i = block.predecessors.size(); !block.is_loop_header() && i-- > 0;) {
      const Block& predecessor = *block.predecessors[i];
      if (is_reached_[predecessor.index] == 0) block.remove_predecessor(predecessor);
    }
    std::erase_if(block.phis, [&](Node* phi) {
      phi->replacement = only_input(*phi);
      update_uses(*phi);
      return phi->replacement != nullptr || is_replaced(*phi);
    });
  }

  // A guard that must fail ends its block.
  void simplify_nodes(Block& block) {
    Node* failing = nullptr;
    std::erase_if(block.nodes, [&](Node* node) {
      if (failing != nullptr) return true;
      update_uses(*node);
      if (is_replaced(*node)) return true;
      if (node->is(Opcode::Guard) && decide(*node) == false) failing = node;
      return failing != nullptr;
    });
    if (failing == nullptr) return;
    block.finish(graph_.create({.op = Opcode::Deoptimize,
                                .reason = failing->reason,
                                .state = failing->state,
                                .position = failing->position}));
    for (Block* successor : std::exchange(block.successors, {})) successor->remove_predecessor(block);
    has_changed_edges_ = true;
  }

  void simplify_end(Block& block) {
    Node& end = *block.end;
    update_uses(end);
    std::optional<int> only_successor;
    if (end.is(Opcode::Switch) && end.left()->is_constant()) {
      const auto found = std::ranges::find(end.cases(), end.left()->integer(), &Case::key);
      only_successor = found != end.cases().end() ? found->successor : 0;
    } else if (end.is(Opcode::Branch)) {
      fold(graph_, end);
      const std::optional<bool> outcome = decide(end);
      only_successor = outcome ? *outcome ? 0 : 1 : replace_by_guard(block);
    }
    if (!only_successor) return;
    keep_only_successor(graph_, block, *only_successor);
    has_changed_edges_ = true;
  }

  // A branch to nothing but an exit is a guard, unless it may be what bounds a loop's counter.
  std::optional<int> replace_by_guard(Block& block) {
    const int kept = only_deoptimizes(*block.successors[0]) ? 1 : 0;
    const Block& exit = *block.successors[1 - kept];
    if (!only_deoptimizes(exit) || block.is_loop_header()) return std::nullopt;
    if (block.loop != nullptr && block.loop->header->predecessors.back() == block.successors[kept])
      return std::nullopt;
    const Node& branch = *block.end;
    block.append(graph_.create({.op = Opcode::Guard,
                                .test = kept == 0 ? branch.test : !branch.test,
                                .reason = exit.end->reason,
                                .state_is_past_failure = true,
                                .bits = branch.bits,
                                .state = exit.end->state,
                                .position = exit.end->position},
                               branch.inputs));
    return kept;
  }

  Graph& graph_;
  ValueTable table_;
  ArenaVector<uint8_t> is_reached_;
  const bool numbers_values_ = options.jit.allows(Optimization::ValueNumbering);
  bool has_changed_edges_ = false;
};

}  // namespace

void remove_unused_nodes(Graph& graph) {
  NodeMap<uint8_t> is_used(graph);
  ArenaVector<Node*> work;
  const auto use = [&](Node* node) {
    if (std::exchange(is_used[node], 1) == 0) work.push_back(node);
  };
  for (const Block* block : graph.blocks) {
    block->for_each_node([&](Node& node) {
      if (node.nature() >= Nature::Effect) use(&node);
    });
  }
  while (!work.empty()) {
    Node* node = work.back();
    work.pop_back();
    node->for_each_use([&](Node*& used) { use(used = current(used)); });
  }
  const auto is_unused = [&](const Node* node) { return is_used[node] == 0; };
  for (Block* block : graph.blocks) {
    std::erase_if(block->phis, is_unused);
    std::erase_if(block->nodes, is_unused);
  }
}

void simplify(Graph& graph) {
  remove_redundant_phis(graph);
  for (bool is_unsettled = true; is_unsettled;) {
    is_unsettled = Sweep(graph).run();
    if (is_unsettled) analyze_control_flow(graph);
    is_unsettled |= remove_redundant_phis(graph);
  }
  remove_unused_nodes(graph);
}

}  // namespace tamp::jit::optimizer
