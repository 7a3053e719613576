// Templates that compare, branch, switch and return.

#include <algorithm>

#include "jit/plan/jit_tuning.h"
#include "jit/templates/bytecodes/templates.h"
#include "jit/x64/emit/control.h"
#include "runtime/base/arithmetic.h"

namespace tamp::jit::templates {
namespace {

// In the order of ifeq to ifle, and of if_icmpeq to if_icmple.
constexpr CondCode kSignedConditions[] = {CondCode::kEqual,    CondCode::kNotEqual, CondCode::kSignedLT,
                                          CondCode::kSignedGE, CondCode::kSignedGT, CondCode::kSignedLE};

CondCode signed_condition(Op branch) {
  if (branch == Op::ifnull || branch == Op::ifnonnull) return kSignedConditions[branch - Op::ifnull];
  return kSignedConditions[(branch - Op::ifeq) % std::size(kSignedConditions)];
}

bool holds(CondCode condition, int64_t left, int64_t right) {
  switch (condition) {
    case CondCode::kEqual: return left == right;
    case CondCode::kNotEqual: return left != right;
    case CondCode::kSignedLT: return left < right;
    case CondCode::kSignedGE: return left >= right;
    case CondCode::kSignedGT: return left > right;
    default: return left <= right;
  }
}

// The outcome of a comparison, if what is known about its operands settles it.
std::optional<bool> known_outcome(CondCode condition, const Value& left, const Value& right) {
  if (left.is_constant && right.is_constant) return holds(condition, left.integer(), right.integer());
  if (&left == &right) return holds(condition, 0, 0);
  if (right.is_null() && left.facts->non_null) return holds(condition, 1, 0);
  if (left.kind != Kind::Int) return std::nullopt;
  if (same_limit(left.facts->below, &right)) return holds(condition, 0, 1);
  if (!right.is_constant || !left.facts->is_non_negative()) return std::nullopt;
  const int64_t limit = right.integer();
  const bool at_least = holds(condition, 0, limit);
  const bool is_inside = limit >= 0 && limit <= left.facts->max;
  if (at_least != holds(condition, left.facts->max, limit)) return std::nullopt;
  if (is_inside && at_least != holds(condition, limit, limit)) return std::nullopt;
  return at_least;
}

// What is known about an int once it has been found to stand in this relation to another.
Facts refined(Facts facts, CondCode relation, const Value& other) {
  const int64_t highest = other.facts->is_non_negative() ? other.facts->max : INT32_MAX;
  if (relation == CondCode::kSignedLT) facts.below = &other;
  if (relation == CondCode::kSignedLT || relation == CondCode::kSignedLE) {
    const int64_t bound = std::max<int64_t>(highest - (relation == CondCode::kSignedLT ? 1 : 0), 0);
    if (facts.is_non_negative()) facts.max = std::min(facts.max, static_cast<uint32_t>(bound));
  } else if (relation != CondCode::kNotEqual && other.facts->is_non_negative()) {
    facts.max = std::min<uint32_t>(facts.max, INT32_MAX);
  }
  return facts;
}

Condition compare_integers(Context& c, CondCode relation, Value* left, Value* right, int operands) {
  Condition condition{relation, operands, left, *left->facts, *left->facts};
  if (left->kind == Kind::Int) {
    condition.if_true = refined(*left->facts, relation, *right);
    condition.if_false = refined(*left->facts, x86::negateCond(relation), *right);
  } else if (right->is_null()) {
    (relation == CondCode::kEqual ? condition.if_false : condition.if_true).non_null = true;
  }

  if (left->is_constant) {
    std::swap(left, right);
    condition.holds = x86::reverseCond(relation);
  }
  const Gp first = c.frame.load_gp(left);
  if (right->is_zero())
    c.as.test(first, first);
  else
    c.as.emit(Inst::kIdCmp, first, c.frame.operand(right));
  return condition;
}

// Where both edges lead to one join and differ in a single integer or reference, as after `a < b ? a : b`, a
// conditional move replaces the branch. Says whether it has.
bool select(Context& c, CondCode condition, Edge& taken, Edge& not_taken) {
  Join& join = *taken.to;
  if (not_taken.to != &join || join.loop_state != nullptr || !allows(Optimization::ConditionalMoves))
    return false;
  const std::span<Held> if_taken = taken.state.held;
  const std::span<Held> otherwise = not_taken.state.held;
  if (if_taken.size() != otherwise.size()) return false;
  int chosen = kNone;
  RegisterSet in_use = 0;
  for (int i = 0; i < std::ssize(if_taken); i++) {
    const Held& first = if_taken[i];
    const Held& second = otherwise[i];
    if (first.slot != second.slot) return false;
    in_use |= first.place.registers() | second.place.registers();
    if (same_value(first.value, second.value)) continue;
    if (chosen != kNone || first.value->is_floating()) return false;
    chosen = i;
  }
  if (chosen == kNone || (kGeneralRegisters & ~in_use) == 0) return false;

  const Reg result = preferred_register(kGeneralRegisters & ~in_use);
  const auto load = [&](InstId instruction, const Gp& to, const Held& from) {  // keeps the flags
    if (from.value->is_constant) c.as.mov(kScratch, from.value->bits);
    if (from.value->is_constant)
      c.as.emit(instruction, to, kScratch);
    else if (from.place.in_register())
      c.as.emit(instruction, to, gp64(from.place.reg));
    else
      c.as.emit(instruction, to, cell_address(from.place.cell));
  };
  load(Inst::kIdMov, gp64(result), otherwise[chosen]);
  load(Inst::cmovccFromCond(condition), gp64(result), if_taken[chosen]);

  for (size_t i = 0; i < otherwise.size(); i++) {
    if (otherwise[i].facts != if_taken[i].facts)
      otherwise[i].facts = arena().create(common_facts(*otherwise[i].facts, *if_taken[i].facts));
  }
  otherwise[chosen].value = arena().create(Value{.kind = otherwise[chosen].value->kind});
  otherwise[chosen].place = {.reg = result};
  not_taken.frequency += taken.frequency;
  not_taken.next = taken.next;  // they are the last two that the join has gained
  c.paths.jump(not_taken);
  return true;
}

// In the order of a block's successors.
enum class Way : uint8_t { Taken, NotTaken };

int target_of(const Scope& scope, Way way) { return scope.successor(static_cast<int>(way)); }

void assume(Context& c, const Condition& condition, Way way) {
  if (condition.subject != nullptr)
    c.frame.learn(condition.subject, way == Way::Taken ? condition.if_true : condition.if_false);
}

void go(Context& c, Way way, int operands) {
  c.frame.pop(operands);
  c.paths.jump_to_block(c.scope(), target_of(c.scope(), way));
}

// The other way is left to the interpreter.
void branch_one_way(Context& c, const Condition& condition, Way way) {
  const CondCode usual = way == Way::Taken ? condition.holds : x86::negateCond(condition.holds);
  const int target = target_of(c.scope(), way);
  const Label unusual = c.guard_failure(ExitReason::Unreached);
  assume(c, condition, way);
  if (c.scope().joins[target].loop_state == nullptr) {
    c.as.j(x86::negateCond(usual), unusual);
    return go(c, way, condition.operands);
  }
  // A loop that has not yet been seen to end: its back edge should still be the only jump.
  c.frame.pop(condition.operands);
  Edge& back = c.paths.edge_to_block(c.scope(), target, c.frame.snapshot(), c.paths.frequency());
  if (c.paths.back_edge_moves(back).empty()) {
    c.as.j(usual, c.paths.label_of(back));
    c.as.jmp(unusual);
    c.paths.end();
  } else {
    c.as.j(x86::negateCond(usual), unusual);
    c.paths.jump(back);
  }
}

void branch_both_ways(Context& c, const Condition& condition, float chance) {
  c.frame.pop(condition.operands);
  const auto edge = [&](Way way, float probability) -> Edge& {
    assume(c, condition, way);
    const int target = target_of(c.scope(), way);
    return c.paths.edge_to_block(c.scope(), target, c.frame.snapshot(),
                                 c.paths.frequency_towards(c.scope(), target, probability));
  };
  Edge& taken = edge(Way::Taken, chance);
  Edge& not_taken = edge(Way::NotTaken, 1 - chance);
  const bool is_unpredictable = std::min(chance, 1 - chance) > tuning::kUnpredictableShare;
  if (is_unpredictable && select(c, condition.holds, taken, not_taken)) return;
  c.paths.jump_either(condition.holds, taken, not_taken);
}

void branch(Context& c, const Condition& condition, int branch_bci) {
  const BranchProfile counts = c.scope().profile.branch_at(branch_bci);
  const float total = static_cast<float>(counts.taken) + static_cast<float>(counts.not_taken);
  if (c.scope().speculates) {
    if (total == 0) return c.deoptimize(ExitReason::Unreached);
    if (total >= tuning::kSamplesBeforePruning && (counts.taken == 0 || counts.not_taken == 0))
      return branch_one_way(c, condition, counts.taken != 0 ? Way::Taken : Way::NotTaken);
  }
  branch_both_ways(c, condition, (static_cast<float>(counts.taken) + 1) / (total + 2));
}

// Nearly always a branch follows, and the two become one. `compare` tests a relation between the operands.
template <typename Compare>
void three_way_compare(Context& c, Compare compare) {
  if (const Op next = c.scope().lookahead().op; is_between(next, Op::ifeq, Op::ifle))
    return fuse_with_branch(c, compare(signed_condition(next)));
  const Reg result = c.frame.temporary();
  emit::three_way_result(c.as, result, compare(CondCode::kSignedGT).holds);
  c.frame.replace(2, Kind::Int, result);
}

}  // namespace

void compare_and_branch(Context& c) {
  const Op op = c.bytecode().op;
  const int operands = static_cast<int>(info(op).pops.size());
  Value* left = c.frame.top(operands - 1);
  Value* right = operands == 2 ? c.frame.top() : c.frame.constant(left->kind, 0);
  const CondCode relation = signed_condition(op);
  if (const auto is_taken = known_outcome(relation, *left, *right))
    return go(c, *is_taken ? Way::Taken : Way::NotTaken, operands);
  branch(c, compare_integers(c, relation, left, right, operands), c.bytecode().bci);
}

void compare_longs(Context& c) {
  Value* left = c.frame.top(1);
  Value* right = c.frame.top();
  if (left->is_constant && right->is_constant)
    return c.frame.replace(2, c.frame.int_constant(java::compare(left->integer(), right->integer())));
  three_way_compare(c, [&](CondCode relation) { return compare_integers(c, relation, left, right, 2); });
}

void compare_floating(Context& c, emit::IfUnordered if_unordered) {
  three_way_compare(c, [&](CondCode relation) {
    const asmjit::Operand left = c.frame.register_or_memory(c.frame.top(1));
    const asmjit::Operand right = c.frame.register_or_memory(c.frame.top());
    return Condition{emit::compare_floating(c.as, c.frame.top()->kind, relation, if_unordered, left, right),
                     2};
  });
}

void fuse_with_branch(Context& c, const Condition& condition) {
  c.journal.fused_branch(c.scope());
  branch(c, condition, c.bytecode().next_bci);
}

void switch_on_key(Context& c) {
  const Scope& scope = c.scope();
  const SwitchTable table(scope.method.code, scope.bytecode.bci);
  const std::span<const int> blocks = scope.graph.successors(*scope.block);
  if (const Value* key = c.frame.top(); key->is_constant) {
    int found = 0;
    while (found < table.size() && table.key(found) != key->integer()) found++;
    c.frame.pop();
    return c.paths.jump_to_block(scope, blocks[found < table.size() ? found + 1 : 0]);
  }

  const Reg key = c.frame.load(c.frame.top());
  const Reg spare = c.frame.temporary();
  const Label unreached = scope.speculates ? c.guard_failure(ExitReason::Unreached) : Label();
  c.frame.pop();
  const float share = std::max(1.0F / static_cast<float>(blocks.size()), tuning::kLeastCaseShare);
  ArenaVector<Label> labels(scope.graph.blocks.size());
  const auto label_of = [&](int block) {
    if (scope.speculates && !scope.profile.has(scope.graph.blocks[block].start, Note::Reached))
      return unreached;
    if (!labels[block].is_valid())
      labels[block] = c.paths.label_of(c.paths.edge_to_block(scope, block, c.frame.snapshot(),
                                                             c.paths.frequency_towards(scope, block, share)));
    return labels[block];
  };
  const Label otherwise = label_of(blocks[0]);
  ArenaVector<emit::SwitchCase> cases(table.size());
  for (int i = 0; i < table.size(); i++) cases[i] = {table.key(i), label_of(blocks[i + 1])};
  emit::switch_on(c.as, key, spare, cases, otherwise);
  c.paths.end();
}

void return_from_method(Context& c) {
  const Scope& scope = c.scope();
  const Type type = scope.method.return_type;
  if (kind_of(type) == Kind::Int) narrow(c, type);
  unlock_if_synchronized(c);

  if (scope.caller == nullptr) {
    if (type == Type::Void)
      c.as.move_immediate(kRax, 0);
    else
      c.frame.copy_to(kRax, c.frame.top());
    emit::return_to_caller(c.as);
    c.paths.end();
  } else if (type != Type::Void && c.frame.top()->is_constant) {
    c.paths.jump(c.paths.edge_to_caller(scope, c.frame.snapshot(), c.paths.frequency()));
  } else {
    const int result_slots = slot_count(type);
    if (result_slots > 0) c.frame.set(scope.first_local, c.frame.top());
    if (result_slots > 1) c.frame.set(scope.first_local + 1, nullptr);
    c.frame.resize(scope.first_local + result_slots);
    c.paths.jump(*scope.after_call);
  }
}

}  // namespace tamp::jit::templates
