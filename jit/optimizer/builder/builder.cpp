#include "jit/optimizer/builder/builder.h"

#include <algorithm>

#include "jit/optimizer/graph/folding.h"
#include "jit/optimizer/graph/inference.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/plan/jit_tuning.h"
#include "runtime/base/check.h"

namespace tamp::jit::optimizer {
namespace {

// Beyond a method's own: an appendix, an exception, and the lock of each inlined method.
constexpr int kSlotCapacity = tuning::kMaxCompiledSlots + 4 + tuning::kMaxForcedInlineDepth;

Node model_of(Opcode op, const Condition& condition) {
  return {.op = op, .test = condition.test, .bits = condition.bits};
}

bool is_refinement_of(Node* value, const Node* ancestor) {
  while (value != ancestor && value->is(Opcode::Refine)) value = value->left();
  return value == ancestor;
}

}  // namespace

Builder::Builder(Graph& graph, Dependencies& dependencies, InliningRecord& inlining)
    : graph(graph),
      dependencies(dependencies),
      inlining(inlining),
      block_(&graph.entry()),
      slots_(arena().allocate<Node*>(kSlotCapacity), kSlotCapacity) {}

bool Builder::is_too_large() const {
  return graph.node_count() > tuning::kMaxGraphNodes || state_values_ > tuning::kMaxStateValues;
}

void Builder::begin_bytecode(const Bytecode& next) {
  scope->bytecode = next;
  scope->slots_before = size_;
  scope->position = nullptr;
  scope->state_before = nullptr;
}

const Position* Builder::position_in(Scope& scope) {
  if (scope.position == nullptr) {
    const Position* outer = scope.caller != nullptr ? position_in(*scope.caller) : nullptr;
    scope.position = arena().create(Position{{&scope.method, scope.bytecode.bci, outer}, scope.first_local});
  }
  return scope.position;
}

// --- Slots ---

void Builder::resize(int size) {
  CHECK(size <= kSlotCapacity);
  while (size_ < size) slots_[size_++] = nullptr;
  size_ = size;
}

void Builder::push(Node* value) {
  const int first = size_;
  resize(first + slot_count(value->kind));
  slots_[first] = value;
}

Node* Builder::pop() {
  size_ -= slots_[size_ - 1] != nullptr ? 1 : 2;
  return slots_[size_];
}

void Builder::shuffle(Op op) {
  const OpInfo& effect = info(op);
  Node* popped[4];
  size_ -= static_cast<int>(effect.pops.size());
  std::copy_n(&slots_[size_], effect.pops.size(), popped);
  for (const char letter : effect.pushes) slots_[size_++] = popped[effect.pops.find(letter)];
}

// --- Nodes ---

Node* Builder::add(Node model, std::span<Node* const> inputs) {
  model.position = position();
  return writer().add(model, inputs);
}

Node* Builder::constant(Kind kind, Slot value) {
  if (kind == Kind::Reference && value.bits != 0) dependencies.add(*value.as<Object*>());
  return graph.constant(kind, value.bits);
}

Node* Builder::select(const Condition& condition, Node* if_true, Node* if_false) {
  return writer().select(condition, if_true, if_false);
}

// --- Guards ---

FrameState* Builder::state_of(int slot_count) {
  const std::span<Node*> all = slots_.first(slot_count);
  const size_t live = all.size() - std::ranges::count(all, nullptr);
  state_values_ += live;
  auto* slots = arena().allocate<uint16_t>(live);
  auto* values = arena().allocate<Node*>(live);
  for (int slot = 0, next = 0; slot < slot_count; slot++) {
    if (all[slot] == nullptr) continue;
    slots[next] = slot;
    values[next++] = all[slot];
  }
  return arena().create(FrameState{position(), slot_count, {slots, live}, {values, live}});
}

FrameState* Builder::state_before_bytecode() {
  if (scope->state_before == nullptr) scope->state_before = state_of(scope->slots_before);
  return scope->state_before;
}

Node* Builder::guard(const Condition& condition, ExitReason reason) {
  Node* proof = add(model_of(Opcode::Guard, condition), {condition.left, condition.right});
  if (!proof->is(Opcode::Guard)) return proof;
  proof->reason = reason;
  proof->state = state_before_bytecode();
  if (decide(*proof) == false) deoptimize(reason);
  return proof;
}

Node* Builder::refine(Node* value, Node* proof, const Facts& facts) {
  Node* refined = add({.op = Opcode::Refine, .kind = value->kind, .facts = facts}, {value, proof});
  if (refined == value) return value;
  const Node* original = unrefined(value);
  for (Node*& held : slots_.first(size_)) {
    if (held != nullptr && unrefined(held) == original && is_refinement_of(value, held)) held = refined;
  }
  return refined;
}

Node* Builder::with_type(Node* value, const Facts& facts) {
  const Facts type{.type = facts.type, .is_exact = facts.is_exact};
  return add({.op = Opcode::Refine, .kind = Kind::Reference, .facts = type}, {value, anchor()});
}

void Builder::deoptimize(ExitReason reason) {
  end_with({.op = Opcode::Deoptimize, .reason = reason, .state = state_before_bytecode()});
}

// --- Control flow ---

// The rest of the present bytecode goes into a block that nothing leads to.
void Builder::end_path() {
  block_ = &Graph::new_block();
  is_reachable_ = false;
}

void Builder::end_with(Node model, std::initializer_list<Node*> inputs) {
  model.position = position();
  block_->finish(graph.create(model, inputs));
  end_path();
}

Path Builder::suspend() {
  const Path path{is_reachable_ ? block_ : nullptr, copy_to_arena<Node*>(slots_.first(size_)), frequency};
  end_path();
  return path;
}

ArenaVector<Path> Builder::split(Node model, std::initializer_list<Node*> inputs,
                                 std::span<const float> chances) {
  const Path whole = suspend();
  ArenaVector<Path> paths(chances.size(), whole);
  if (whole.block == nullptr) return paths;
  model.position = position();
  whole.block->finish(graph.create(model, inputs));
  for (size_t i = 0; i < paths.size(); i++) {
    paths[i].block = &Graph::new_block();
    paths[i].block->chance = chances[i];
    paths[i].frequency *= chances[i];
    whole.block->add_successor(*paths[i].block);
  }
  return paths;
}

std::pair<Path, Path> Builder::fork(const Condition& condition, float chance_that_it_holds, float miss_rate) {
  Node& branch = *graph.create(model_of(Opcode::Branch, condition), {condition.left, condition.right});
  branch.misses_in_100 = static_cast<uint8_t>(100 * miss_rate);
  fold(graph, branch);
  if (const std::optional<bool> outcome = decide(branch)) {
    const Path only = suspend();
    const Path none{nullptr, only.slots};
    return *outcome ? std::pair(only, none) : std::pair(none, only);
  }
  const float chances[] = {chance_that_it_holds, 1 - chance_that_it_holds};
  const ArenaVector<Path> paths = split(branch, {branch.left(), branch.right()}, chances);
  return {paths[0], paths[1]};
}

void Builder::jump(Join& join) {
  if (is_reachable_) join.push_back(suspend());
}

void Builder::resume(const Path& path) {
  std::ranges::copy(path.slots, slots_.begin());
  size_ = static_cast<int>(path.slots.size());
  frequency = path.frequency;
  if (path.block == nullptr) return end_path();
  block_ = path.block;
  is_reachable_ = true;
}

// Paths that have only learnt different things about one value need no phi.
Node* Builder::merged_slot(const Join& join, int slot) {
  ArenaVector<Node*> inputs;
  for (const Path& path : join) {
    if (path.slots[slot] == nullptr) return nullptr;
    if (path.slots[slot] != join.front().slots[slot] && inputs.empty()) inputs.resize(join.size());
  }
  if (inputs.empty()) return join.front().slots[slot];
  std::ranges::transform(join, inputs.begin(), [&](const Path& path) { return path.slots[slot]; });
  const Facts facts = infer({.op = Opcode::Phi, .kind = inputs.front()->kind, .inputs = inputs});
  for (Node* common = inputs.front();; common = common->left()) {
    if (std::ranges::all_of(inputs, [&](Node* input) { return is_refinement_of(input, common); }))
      return common->facts.has_type_of(facts) ? common : with_type(common, facts);
    if (!common->is(Opcode::Refine)) break;
  }
  Node* phi = graph.add_phi(*block_, inputs.front()->kind, inputs);
  phi->facts = both(phi->facts, facts);
  return phi;
}

void Builder::enter(Join& join) {
  if (join.empty()) return end_path();
  resume(join.front());
  if (join.size() > 1) {
    block_ = &Graph::new_block();
    frequency = 0;
    for (const Path& path : join) {
      path.block->finish(graph.create({.op = Opcode::Jump}), {block_});
      frequency += path.frequency;
    }
    for (int slot = 0; slot < size_; slot++) slots_[slot] = merged_slot(join, slot);
  }
  join.clear();
}

}  // namespace tamp::jit::optimizer
