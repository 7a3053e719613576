#include "jit/optimizer/vector/variables.h"

#include "jit/optimizer/graph/inference.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;
using Role = Variable::Role;

// Follows one variable through an iteration.
class Chain {
 public:
  Chain(const Graph& graph, const FlatLoop& loop, Node& phi)
      : loop_(loop), phi_(phi), depends_(graph), factors_(graph) {
    depends_[&phi] = 1;
    for (const Block* block : {&loop.before, &loop.inner, &loop.after}) {
      // An inner loop may pass it on through any of its phis.
      for (Node* inner_phi : block == &loop.inner ? std::span(block->phis) : std::span<Node* const>()) {
        if (is_used_by_inner_loop()) add(*inner_phi);
      }
      for (Node* node : block->nodes) {
        if (uses_it(*node)) add(*node);
      }
    }
  }

  bool reaches(const Node* value) const { return depends_.get(value) != 0; }
  std::span<Node* const> nodes() const { return nodes_; }

  // Gives the node that makes it none.
  const Node* find_reduction(Variable& variable) {
    factors_[&phi_] = 1;
    for (const Node* node : nodes_) {
      if (!passes_on(*node) && !applies(*node, variable) && !narrows(*node, variable)) return node;
    }
    for (const Node* other : loop_.before.phis) {
      if (other != &phi_ && reaches(other->right())) return other->right();
    }
    variable.role = phi_.is_floating() && (variable.operation == Add || variable.operation == Multiply)
                        ? Role::OrderedReduction
                        : Role::Reduction;
    if (phi_.is_integer() && variable.operation == Add) variable.factor = factors_[phi_.right()];
    return has_operation_ ? nullptr : phi_.right();
  }

 private:
  void add(Node& node) {
    depends_[&node] = 1;
    nodes_.push_back(&node);
  }

  bool uses_it(const Node& node) const {
    const Node* condition = loop_.conditions.get(&node);
    return (condition != nullptr && reaches(condition)) ||
           std::ranges::any_of(node.inputs,
                               [&](const Node* input) { return !input->is_proof() && reaches(input); });
  }

  bool is_used_by_inner_loop() const {
    const auto uses = [&](const Node* node) { return uses_it(*node); };
    return std::ranges::any_of(loop_.inner.phis, uses) || std::ranges::any_of(loop_.inner.nodes, uses);
  }

  // For floating point, `factors_` instead counts the operations on the way, and there may be only one.
  bool passes_on(const Node& node) {
    if (node.is(Proof)) return true;
    if (writes_memory(node))
      return stored_value(node) == phi_.right() && (is_field_access(node) || !reaches(node.right()));
    if (node.is(Refine)) factors_[&node] = factors_.get(node.left());
    if (!node.is(Select)) return node.is(Refine);
    const uint64_t first = factors_.get(node.inputs[2]), second = factors_.get(node.inputs[3]);
    factors_[&node] = std::max(first, second);
    return !reaches(node.left()) && !reaches(node.right()) && reaches(node.inputs[2]) &&
           reaches(node.inputs[3]) && (first == second || node.is_floating());
  }

  // How many times the variable a sum, difference or multiple holds.
  std::optional<uint64_t> factor_of(const Node& node) const {
    const uint64_t left = factors_.get(node.left()), right = factors_.get(node.right());
    if (node.is(Add) || node.is(Subtract)) return node.is(Add) ? left + right : left - right;
    if (!node.right()->is_constant()) return std::nullopt;
    if (node.is(ShiftLeft)) return left << (node.right()->integer() & (width_of(node.kind) - 1));
    return node.is(Multiply) ? std::optional(left * node.right()->integer()) : std::nullopt;
  }

  bool applies(const Node& node, Variable& variable) {
    if (const Node* candidate = candidate_for_extreme(loop_, node);
        candidate != nullptr && !reaches(candidate))
      return &node == phi_.right() && !has_operation_ &&
             take_operation(candidate == node.right() ? Max : Min, variable);
    if (node.kind != phi_.kind || node.inputs.size() != 2 || node.nature() != Nature::Pure) return false;
    Opcode operation = node.is(Subtract) && reaches(node.left()) ? Add : node.op;
    const std::optional<uint64_t> factor = node.is_integer() ? factor_of(node) : std::nullopt;
    const uint64_t so_far = std::max(factors_.get(node.left()), factors_.get(node.right()));
    if (factor) {
      operation = Add;
      factors_[&node] = *factor;
    } else if (reaches(node.left()) == reaches(node.right())) {
      return false;
    } else if (node.is_floating() && (operation == Add || operation == Multiply)) {
      factors_[&node] = so_far + 1;
      if (so_far > 1) return false;
    } else if (operation == Multiply || operation == And || operation == Or || operation == Xor ||
               operation == Min || operation == Max) {
      factors_[&node] = so_far;
    } else {
      return false;
    }
    return take_operation(operation, variable);
  }

  bool take_operation(Opcode operation, Variable& variable) {
    if (std::exchange(has_operation_, true) && variable.operation != operation) return false;
    variable.operation = operation;
    return true;
  }

  bool narrows(const Node& node, Variable& variable) {
    const bool keeps_low_bits = node.is(Narrow) || (node.is(And) && node.right()->is_constant() &&
                                                    std::has_single_bit(node.right()->bits + 1));
    if (!keeps_low_bits || &node != phi_.right() || variable.operation == Min || variable.operation == Max)
      return false;
    factors_[&node] = factors_.get(node.left());
    variable.narrowing = &node;
    return true;
  }

  const FlatLoop& loop_;
  Node& phi_;
  NodeMap<uint8_t> depends_;
  NodeMap<uint64_t> factors_;
  ArenaVector<Node*> nodes_;
  bool has_operation_ = false;
};

// Such as `swap(a, b)`, in which each is the other's previous value.
bool has_cycle(std::span<const std::pair<const Node*, Chain>> previous) {
  ArenaVector<const std::pair<const Node*, Chain>*> open;
  for (const auto& entry : previous) open.push_back(&entry);
  while (!open.empty()) {
    const auto independent = std::ranges::find_if(open, [&](const auto* entry) {
      return std::ranges::none_of(
          open, [&](const auto* other) { return other->second.reaches(entry->first->right()); });
    });
    if (independent == open.end()) return true;
    open.erase(independent);
  }
  return false;
}

}  // namespace

const Variable* Variables::of(const Node* phi) const {
  const auto found = std::ranges::find(all, phi, &Variable::phi);
  return found != all.end() ? &*found : nullptr;
}

const Variable* Variables::ending_as(Node* next_value) const {
  const auto found = std::ranges::find_if(
      all, [&](const Variable& variable) { return variable.phi->right() == next_value; });
  return found != all.end() ? &*found : nullptr;
}

Refusal find_variables(Graph& graph, const FlatLoop& loop, const Motions& motions, Variables& variables) {
  constexpr const char* kDependent =
      "each iteration needs a result of the one before, and that is no plain sum or extreme; move the work "
      "that does not need it into a loop of its own";
  ArenaVector<std::pair<const Node*, Chain>> previous;
  for (Node* phi : loop.before.phis) {
    Variable& variable = variables.all.emplace_back(Variable{phi, Role::Counter, motions.long_step_of(*phi)});
    if (const std::optional<int64_t> stride = motions.of(phi).stride)
      variable.step = stride != 0 ? graph.integer(phi->kind, *stride) : nullptr;
    if (motions.of(phi).is_recomputable) continue;
    if (phi->kind == Kind::Reference)
      return Obstacle{"it goes from one object to the next, not along an array", phi->right()};
    Chain chain(graph, loop, *phi);
    if (!chain.reaches(phi->right())) {
      variable.role = Role::Previous;
      previous.emplace_back(phi, std::move(chain));
      continue;
    }
    if (const Node* culprit = chain.find_reduction(variable)) return Obstacle{kDependent, culprit};
    variables.is_partial[phi] = 1;
    for (const Node* node : chain.nodes()) variables.is_partial[node] = 1;
  }
  return has_cycle(previous) ? Refusal(Obstacle{kDependent}) : std::nullopt;
}

}  // namespace tamp::jit::optimizer
