#include "jit/optimizer/builder/branches.h"

#include <algorithm>

#include "jit/optimizer/builder/checks.h"
#include "jit/optimizer/builder/exceptions.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/plan/jit_tuning.h"

namespace tamp::jit::optimizer {
namespace {

// In the order of ifeq to ifle, and of if_icmpeq to if_icmple.
enum class Comparison : uint8_t { Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual, Count };

Comparison comparison_of(Op branch) {
  if (branch == Op::ifnull || branch == Op::ifnonnull) return static_cast<Comparison>(branch - Op::ifnull);
  return static_cast<Comparison>((branch - Op::ifeq) % static_cast<int>(Comparison::Count));
}

// NaN counts as `if_unordered`, which is 0 for integers.
Condition condition_for(Comparison comparison, Node* left, Node* right, int if_unordered) {
  constexpr Test kLessOrEqual{Relation::LessOrEqual};
  const Condition less =
      if_unordered < 0 ? !Condition{kLessOrEqual, right, left} : Condition{kLess, left, right};
  const Condition greater =
      if_unordered > 0 ? !Condition{kLessOrEqual, left, right} : Condition{kLess, right, left};
  switch (comparison) {
    case Comparison::Equal: return {kEqual, left, right};
    case Comparison::NotEqual: return {kNotEqual, left, right};
    case Comparison::Less: return less;
    case Comparison::GreaterOrEqual: return !less;
    case Comparison::Greater: return greater;
    default: return !greater;
  }
}

// The next bytecode, if it is in this block and tests an int against zero.
std::optional<Bytecode> following_branch(const Scope& scope) {
  if (scope.bytecode.next_bci == scope.block->end) return std::nullopt;
  const Bytecode next = decode(scope.method.code, scope.bytecode.next_bci);
  return is_between(next.op, Op::ifeq, Op::ifle) ? std::optional(next) : std::nullopt;
}

// The test that ends a loop stays a branch even if the loop has not ended yet, since it bounds the counter.
bool is_loop_test(const Scope& scope) {
  const std::span<const jit::Block> blocks = scope.flow.blocks;
  const jit::Block& first = blocks[scope.successor(0)];
  const jit::Block& second = blocks[scope.successor(1)];
  const bool leaves = std::min(first.loop_depth, second.loop_depth) < scope.block->loop_depth;
  return leaves && (scope.block->heads_loop != kNone || first.heads_loop != kNone);
}

// The interpreter sees only the first few iterations of a loop around a hot one, so a short profile says
// little.
float chance_of_loop_test(const Scope& scope, const BranchProfile& counts) {
  const bool stays_if_taken = scope.flow.blocks[scope.successor(0)].loop_depth >= scope.block->loop_depth;
  const auto ends = static_cast<float>(stays_if_taken ? counts.not_taken : counts.taken);
  const float total = static_cast<float>(counts.taken) + static_cast<float>(counts.not_taken);
  const float chance_of_end = std::max(ends, 1.0F) / (total + tuning::kUnseenIterations);
  return stays_if_taken ? 1 - chance_of_end : chance_of_end;
}

void go_on_where(Parser& p, const Condition& condition, Node* proof, int successor) {
  if (condition.test == Test{Relation::IsInstance}) {
    const Facts instance = Facts::instance_of(*reinterpret_cast<Class*>(condition.bits));
    p.refine(condition.left, proof != nullptr ? proof : p.anchor(), both(instance, {.non_null = true}));
  }
  p.jump_to_block(p.scope->successor(successor));
}

void branch(Parser& p, const Condition& taken, int bci) {
  const BranchProfile counts = p.scope->profile.branch_at(bci);
  const float total = static_cast<float>(counts.taken) + static_cast<float>(counts.not_taken);
  if (p.scope->speculates && total == 0) return p.deoptimize(ExitReason::Unreached);
  const std::optional<bool> usual = only_way_taken(p.scope->profile, bci);
  if (p.scope->speculates && usual && !is_loop_test(*p.scope)) {
    const Condition holds = *usual ? taken : !taken;
    return go_on_where(p, holds, p.guard(holds, ExitReason::Unreached), *usual ? 0 : 1);
  }
  float chance = (static_cast<float>(counts.taken) + 1) / (total + 2);
  if (is_loop_test(*p.scope)) chance = chance_of_loop_test(*p.scope, counts);
  if (const std::optional<float> counted = p.hints.chance_of_true(taken.left))
    chance = taken.test.is_negated ? *counted : 1 - *counted;
  const float miss_rate = options.jit.stress.branches ? 1 : counts.miss_rate();
  const auto [if_taken, otherwise] =
      p.fork(taken, std::clamp(chance, tuning::kLeastChance, 1 - tuning::kLeastChance), miss_rate);
  p.resume(if_taken);
  go_on_where(p, taken, nullptr, 0);
  p.resume(otherwise);
  go_on_where(p, !taken, nullptr, 1);
}

}  // namespace

std::optional<bool> only_way_taken(MethodProfile& profile, int bci) {
  const BranchProfile counts = profile.branch_at(bci);
  if (std::min(counts.taken, counts.not_taken) != 0) return std::nullopt;
  if (std::max(counts.taken, counts.not_taken) < tuning::kSamplesBeforePruning) return std::nullopt;
  return counts.taken != 0;
}

void parse_branch(Parser& p) {
  const Op op = p.bytecode().op;
  Node* right = info(op).pops.size() == 2 ? p.pop() : nullptr;
  Node* left = p.pop();
  if (right == nullptr) right = p.graph.constant(left->kind, 0);
  branch(p, condition_for(comparison_of(op), left, right, 0), p.bytecode().bci);
}

void parse_comparison(Parser& p) {
  const Op op = p.bytecode().op;
  const int if_unordered = op == Op::lcmp ? 0 : op == Op::fcmpg || op == Op::dcmpg ? 1 : -1;
  Node* right = p.pop();
  Node* left = p.pop();
  if (const std::optional<Bytecode> next = following_branch(*p.scope))
    return branch(p, condition_for(comparison_of(next->op), left, right, if_unordered), next->bci);
  p.push(p.add({.op = Opcode::Compare, .kind = Kind::Int, .bits = static_cast<uint64_t>(if_unordered)},
               {left, right}));
}

void parse_instance_of(Parser& p) {
  Node* object = p.pop();
  const Class* type = resolved_class(p.scope->method.version(), p.bytecode().operand);
  if (type == nullptr) {  // null passes without resolving the class
    p.guard({kEqual, object, p.graph.null()}, ExitReason::Unreached);
    return p.push(p.integer(0));
  }
  // Where several classes come, more tests of the object tend to follow, and one check for null serves them
  // all.
  const InlineCache& seen = p.scope->profile.cache_at(p.bytecode().bci);
  if (seen.state() > InlineCache::State::Monomorphic && !seen.has_seen_null && may_guess(p))
    object = check_null(p, object);
  const Condition is_instance = p.about_class(Relation::IsInstance, object, *type);
  const std::optional<Bytecode> next = following_branch(*p.scope);
  if (!next || (next->op != Op::ifeq && next->op != Op::ifne)) return p.push(p.truth_of(is_instance));
  branch(p, next->op == Op::ifne ? is_instance : !is_instance, next->bci);
}

void parse_switch(Parser& p) {
  const Scope& scope = *p.scope;
  const SwitchTable table(scope.method.code, p.bytecode().bci);
  Node* key = p.pop();
  if (key->is_constant()) {
    int found = 0;
    while (found < table.size() && table.key(found) != key->integer()) found++;
    return p.jump_to_block(scope.successor(found < table.size() ? found + 1 : 0));
  }

  // All the cases that have never been taken share one successor.
  ArenaVector<int> blocks;
  const auto successor_for = [&](int entry) {
    int block = scope.successor(entry);
    if (scope.speculates && !scope.profile.has(scope.flow.blocks[block].start, Note::Reached)) block = kNone;
    const auto index = static_cast<int>(std::ranges::find(blocks, block) - blocks.begin());
    if (index == std::ssize(blocks)) blocks.push_back(block);
    return index;
  };
  const int otherwise = successor_for(0);
  ArenaVector<Case> cases;
  for (int i = 0; i < table.size(); i++) {
    if (const int successor = successor_for(i + 1); successor != otherwise)
      cases.push_back({table.key(i), successor});
  }

  const auto taken = static_cast<float>(blocks.size() - std::ranges::count(blocks, kNone));
  ArenaVector<float> chances;
  for (const int block : blocks) chances.push_back(block != kNone ? 1 / taken : 0);
  const float frequency = p.frequency * std::max(1 / std::max(taken, 1.0F), tuning::kLeastCaseShare);
  p.state_before_bytecode();
  const uint64_t bits = bits_of(arena().create<std::span<const Case>>(copy_to_arena<Case>(cases)));
  const ArenaVector<Path> paths =
      blocks.size() > 1 ? p.split({.op = Opcode::Switch, .bits = bits}, {key}, chances) : Join{p.suspend()};
  for (size_t i = 0; i < blocks.size(); i++) {
    p.resume({paths[i].block, paths[i].slots, frequency});
    if (blocks[i] != kNone)
      p.jump_to_block(blocks[i]);
    else
      p.deoptimize(ExitReason::Unreached);
  }
}

void parse_return(Parser& p) {
  const Type type = p.scope->method.return_type;
  Node* result = type != Type::Void ? p.pop() : nullptr;
  if (kind_of(type) == Kind::Int)
    result = p.add({.op = Opcode::Narrow, .kind = Kind::Int, .type = type}, {result});
  unlock_if_synchronized(p);
  if (p.scope->caller == nullptr)
    return result != nullptr ? p.end_with({.op = Opcode::Return}, {result})
                             : p.end_with({.op = Opcode::Return});
  p.resize(p.scope->first_local);
  if (result != nullptr) p.push(result);
  p.jump(*p.scope->after_call);
}

}  // namespace tamp::jit::optimizer
