#include "jit/optimizer/backend/lowering.h"

#include <algorithm>

#include "jit/code/null_traps.h"
#include "jit/optimizer/backend/bit_idioms.h"
#include "jit/optimizer/backend/liveness.h"
#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/optimizer/vector/instruction_set.h"
#include "runtime/base/options.h"
#include "runtime/meta/field.h"
#include "runtime/object/layout.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// --- What needs the facts ---

// An int's register has zeros on top, so only an index that is not negative can have a constant added to it
// in 64 bits.
void fold_displacement(Node& access) {
  constexpr int64_t kLargest = 1 << 24;
  const auto [base, offset] = Sum::of(access.right());
  if (base == nullptr || offset < -kLargest || offset > kLargest) return;
  if (base->kind == Kind::Int && !base->facts.is_non_negative()) return;
  access.inputs[1] = base;
  access.bits = offset;
}

void use_facts(Node& node) {
  if (node.is(LoadElement) || node.is(StoreElement) || node.is(LoadRaw) || node.is(StoreRaw))
    fold_displacement(node);
  if (node.is(Divide) || node.is(Remainder)) node.bits = node.left()->facts.is_non_negative() ? 1 : 0;
  node.has_non_null_operand = !node.inputs.empty() && node.left()->facts.non_null;
}

// A loop that is sure to end soon leaves the polling to the one around it.
void remove_needless_poll(const Loop& loop) {
  if (!loop.is_innermost || !has_poll(loop) || calls_per_iteration(loop) > 0) return;
  const bool is_short = std::ranges::any_of(loop.header->phis, [&](const Node* phi) {
    const Node* step = step_of(loop, *phi);
    return step != nullptr && (step->facts.low > 0 || step->facts.high < 0) && phi->kind == Kind::Int &&
           phi->facts.high - phi->facts.low <= tuning::kMaxUnpolledIterations;
  });
  if (is_short) loop.header->nodes.erase(loop.header->nodes.begin());
}

void remove_proofs(Graph& graph) {
  for (const Block* block : graph.blocks) {
    block->for_each_node([](Node& node) {
      if (node.is(Refine)) node.replacement = node.left();
      if (!node.inputs.empty() && node.inputs.back()->is_proof())
        node.inputs = node.inputs.first(node.inputs.size() - 1);
    });
  }
  remove_unused_nodes(graph);
}

// --- Within a block ---

void split_allocations(Graph& graph, Block& block) {
  for (Node* node : std::exchange(block.nodes, {})) {
    block.append(node);
    if (!node->is(New) || node->layout().is_box()) continue;
    const std::span<Node*> members = std::exchange(node->inputs, {});
    for (int i = 0; i < std::ssize(members); i++) {
      if (members[i]->is_zero()) continue;
      Node* store =
          block.append(graph.create_member_store(node, node->layout(), i, members[i], graph.null()));
      if (store->is(StoreElement)) store->inputs = store->inputs.first(3);
    }
  }
}

// A new object is young until the next safepoint, and a constant stays where it is until it is old.
void remove_write_barriers(Block& block) {
  const Node* young = nullptr;
  for (Node* node : block.nodes) {
    if (is_store(*node))
      node->needs_barrier = node->left() != young && !stored_value(*node)->is_constant();
    else if (node->nature() != Nature::Pure && !is_load(*node) && !node->is(Guard))
      young = node->is(New) && node->is_fresh() ? node : nullptr;
  }
}

// Whether the first instruction of the node reads or writes near the start of the object.
bool can_trap(const Node& node, const Node& null_check) {
  if (node.inputs.empty() || node.left() != null_check.left()) return false;
  if (node.is(LoadField) || node.is(StoreField)) return node.field().offset < kNullPageBytes;
  if (node.is(Guard)) return node.test.relation == Relation::HasClass && node.state == null_check.state;
  return node.is(ArrayLength) || node.is(GetClass);
}

bool is_null_check(const Node& node) {
  return node.is(Guard) && node.test == kNotEqual && node.left()->kind == Kind::Reference &&
         node.right()->is_zero();
}

// It lets null pass, but otherwise only compares the object's class.
bool is_simple_cast(const Node& node) {
  if (!node.is(Guard)) return false;
  return node.test == Test{Relation::IsNullOrHasClass} ||
         (node.test == Test{Relation::IsNullOrInstance} && has_no_subtypes(node.klass()));
}

// A fault costs microseconds, but happens once: the next compilation knows that a null has come.
void fuse_null_checks(Block& block) {
  for (size_t i = 0; i + 1 < block.nodes.size(); i++) {
    if (is_null_check(*block.nodes[i]) && block.nodes[i + 1]->assumption() != nullptr &&
        block.nodes[i]->state == block.nodes[i + 1]->state)
      std::swap(block.nodes[i], block.nodes[i + 1]);
    Node& first = *block.nodes[i];
    Node& second = *block.nodes[i + 1];
    if (is_null_check(first) && first.reason == ExitReason::NullCheck && can_trap(second, first)) {
      second.stands_for_null_check = true;
      second.state = first.state;
      block.nodes[i] = nullptr;
    } else if (is_simple_cast(first) && is_null_check(second) && second.left() == first.left() &&
               !first.state_is_past_failure && first.reason != ExitReason::HoistedGuard) {
      first.test = {Relation::HasClass};
      first.stands_for_null_check = true;
      block.nodes[++i] = nullptr;
    }
  }
  std::erase(block.nodes, nullptr);
}

// An exit can add a constant by itself, which spares an unrolled loop one sum for each copy of its body.
void leave_sums_to_exit(FrameState& state) {
  for (size_t i = 0; i < state.values.size(); i++) {
    const auto [base, offset] = Sum::of(state.values[i]);
    if (base == nullptr || offset == 0 || base->kind != Kind::Int || !base->is(Phi) ||
        !base->block->is_loop_header())
      continue;
    if (state.addends.empty()) state.addends = copy_to_arena<jint>(ArenaVector<jint>(state.values.size()));
    state.values[i] = base;
    state.addends[i] = static_cast<jint>(offset);
  }
}

// An inlined `boolean` method leaves its outcome in the state of the guard on it, where it is a constant.
void leave_outcome_to_exit(Node& guard) {
  const auto is_outcome = [&](const Node* value) {
    return value->is(Select) && value->test.relation == guard.test.relation && value->bits == guard.bits &&
           value->left() == guard.left() && value->right() == guard.right();
  };
  if (guard.reason != ExitReason::Unreached || std::ranges::none_of(guard.state->values, is_outcome)) return;
  guard.state = own_copy(*guard.state);
  guard.state->addends = copy_to_arena<jint>(guard.state->addends);
  guard.state_is_past_failure = true;
  for (Node*& value : guard.state->values) {
    if (is_outcome(value)) value = value->inputs[value->test == guard.test ? 3 : 2];
  }
}

// The step of a counter comes as late as it can, so that it may take over the counter's register.
void delay_steps(Block& block) {
  for (auto step = block.nodes.end(); step != block.nodes.begin();) {
    Node* const node = *--step;
    if (!node->is(Add) || !node->left()->is(Phi) || !node->right()->is_constant() || block.end->is(Catch))
      continue;
    const auto user = std::find_if(step + 1, block.nodes.end(), [&](Node* later) {
      bool uses = later->is(Call);
      later->for_each_use([&](const Node* used) { uses |= used == node; });
      return uses;
    });
    std::rotate(step, step + 1, user);
  }
}

// --- Memory operands ---

bool takes_memory_operand(const Node& user, const Node& load) {
  if (user.inputs.size() < 2 || user.stands_for_null_check) return false;
  const bool is_second = user.right() == &load;
  if (!is_second && user.left() != &load) return false;
  const Node& other = *user.inputs[is_second ? 0 : 1];
  if (user.is(Guard) || user.is(Branch))
    return load.is_integer() && (!other.is_constant() || other.integer() == static_cast<jint>(other.bits));
  if (other.is_constant() && !is_second) return false;
  return user.is(Add) || user.is(And) || user.is(Or) || user.is(Xor) ||
         (user.is(Multiply) && !other.is_constant()) ||
         (is_second && (user.is(Subtract) || (user.is(Divide) && user.is_floating())));
}

// A load whose only use comes right after it.
void make_memory_operands(Block& block, const NodeMap<int>& use_counts) {
  for (size_t i = 0; i < block.nodes.size(); i++) {
    Node& load = *block.nodes[i];
    Node& user = i + 1 < block.nodes.size() ? *block.nodes[i + 1] : *block.end;
    const bool loads_whole_value =
        load.is(ArrayLength) || (is_load(load) && load.kind != Kind::Reference && size_shift(load.type) >= 2);
    if (!loads_whole_value || use_counts.get(&load) != 1 || !takes_memory_operand(user, load)) continue;
    if (load.stands_for_null_check && (!user.is(Guard) || user.state != load.state)) continue;
    user.stands_for_null_check = load.stands_for_null_check;
    load.is_fused = true;
    block.nodes[i] = nullptr;
  }
  std::erase(block.nodes, nullptr);
}

// --- Masks ---

// A comparison that is made again by each user keeps its outcome out of the general registers.
void fuse_comparisons(Graph& graph, const Block& block) {
  for (Node* user : block.nodes) {
    if (!user->is(Blend) && !user->is(LoadVector) && !user->is(StoreVector)) continue;
    Node*& mask = user->is(Blend) ? user->inputs.front() : user->inputs.back();
    if (!mask->is(CompareLanes) || mask->block->loop != block.loop || !can_fuse(*mask, *user)) continue;
    mask = graph.create(*mask, mask->inputs);
    mask->is_fused = true;
  }
}

// --- Constants in loops ---

bool needs_register(const Node& user, const Node& input) {
  if (!input.is_constant() || input.is_zero()) return false;
  if (user.is(Broadcast)) return false;
  if (user.is(Min) || user.is(Max)) return true;
  if (input.kind == Kind::Int) return false;
  if (input.kind == Kind::Long)
    return input.integer() != static_cast<jint>(input.bits) && !user.is(Divide) && !user.is(Remainder);
  return true;
}

void keep_constants(Graph& graph, const Loop& loop) {
  ArenaVector<Node*> kept;
  for (const Block* block : loop.blocks) {
    if (is_cold(*block)) continue;
    block->for_each_node([&](Node& node) {
      for (Node*& input : node.inputs) {
        if (!needs_register(node, *input)) continue;
        const auto found = std::ranges::find(kept, input, &Node::left);
        input = found != kept.end()
                    ? *found
                    : kept.emplace_back(graph.create({.op = KeptConstant, .kind = input->kind}, {input}));
      }
    });
  }
  for (Node* constant : kept) loop.preheader().append(constant);
}

}  // namespace

void lower(Graph& graph) {
  for (const Block* block : graph.blocks) block->for_each_node(use_facts);
  for (const Loop* loop : graph.loops) remove_needless_poll(*loop);
  for (const Block* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (node->is(Guard)) leave_outcome_to_exit(*node);
      if (node->state != nullptr && block->loop != nullptr) leave_sums_to_exit(*node->state);
    }
  }
  for (const Block* block : graph.blocks) fuse_comparisons(graph, *block);
  for (const Block* block : graph.blocks) block->for_each_node(match_bit_idiom);
  remove_proofs(graph);
  for (Block* block : graph.blocks) {
    delay_steps(*block);
    split_allocations(graph, *block);
    remove_write_barriers(*block);
    if (options.jit.allows(Optimization::ImplicitNullChecks)) fuse_null_checks(*block);
  }
  for (const Loop* loop : graph.loops) {
    if (loop->is_innermost && calls_per_iteration(*loop) < tuning::kFrequentCallShare)
      keep_constants(graph, *loop);
  }
  const NodeMap<int> use_counts = count_uses(graph);
  for (Block* block : graph.blocks) make_memory_operands(*block, use_counts);
}

}  // namespace tamp::jit::optimizer
