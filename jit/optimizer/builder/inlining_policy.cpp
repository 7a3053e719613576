#include "jit/optimizer/builder/inlining_policy.h"

#include <algorithm>
#include <cmath>

#include "jit/optimizer/builder/branches.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/plan/callees.h"
#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "runtime/meta/method_selection.h"

namespace tamp::jit::optimizer {
namespace {

// Of the blocks that the profile has seen run.
int bytes_that_run(const FlowGraph& flow, MethodProfile& profile) {
  ArenaVector<uint8_t> runs(flow.blocks.size());
  runs.front() = 1;
  int bytes = 0;
  for (size_t index = 0; index < runs.size(); index++) {
    const jit::Block& block = flow.blocks[index];
    if (block.is_dispatch() || (runs[index] == 0 && !profile.has(block.start, Note::Reached))) continue;
    bytes += block.end - block.start;
    Bytecode last = {};
    flow.for_each_bytecode(block, [&](const Bytecode& bytecode) { last = bytecode; });
    if (last.flow() == Flow::Switch) continue;
    const std::span<const int> next = flow.successors(block);
    const std::optional<bool> taken =
        last.flow() == Flow::Branch ? only_way_taken(profile, last.bci) : std::nullopt;
    for (const int successor : taken ? next.subspan(*taken ? 0 : 1, 1) : next) runs[successor] = 1;
  }
  return bytes;
}

int recursions_of(const Scope* scope, const Method& callee) {
  int recursions = 0;
  for (; scope != nullptr; scope = scope->caller) recursions += &scope->method == &callee ? 1 : 0;
  return recursions;
}

InlineDecision weigh(Parser& p, Method& callee, std::span<Node* const> arguments, float frequency) {
  const int depth = p.scope->depth;
  const int recursions = callee.is_lambda_form ? 0 : recursions_of(p.scope, callee);
  int size = static_cast<int>(callee.code.size());
  if (depth >= tuning::kMaxForcedInlineDepth) return no("too deep");
  if (p.graph.node_count() > tuning::kMaxNodesForInlining) return no(kCallerIsTooLarge);
  if (recursions > 1 && (recursions > 2 || recursions * size > tuning::kBytesOfRecursiveInlines))
    return no("recursive");
  if (callee.force_inline) return yes("marked @ForceInline");
  if (matches_any(options.jit.always_inline, callee)) return yes("asked for by an option");
  if (size <= tuning::kAlwaysInlinedBytes) return yes("trivial");
  if (depth >= tuning::kMaxOptimizedInlineDepth && !callee.is_hidden) return no("too deep");
  if (size > 4 * tuning::kMostInlinedBytes) return no(kCalleeIsTooLarge);

  const bool passes_new_object = std::ranges::any_of(
      arguments, [&](Node* argument) { return unrefined(p.hints.likely(argument))->is_fresh(); });
  const float crowding = std::exp2(static_cast<float>(p.graph.node_count()) / tuning::kNodesPerDoubling);
  const float benefit = frequency * (passes_new_object ? tuning::kNewObjectBenefit : 1) / crowding;
  if (may_trust_profile(callee, p.graph.method) && !p.flow_of(callee).has_subroutines)
    size = bytes_that_run(p.flow_of(callee), MethodProfile::of(callee));
  if (size > tuning::kMostInlinedBytes) return no(kCalleeIsTooLarge);
  if (size > tuning::kAlwaysInlinedBytes && static_cast<float>(size) > benefit * tuning::kInlinedBytesPerCall)
    return no("too large for how often it is called");
  if (!passes_new_object && recursions == 0 &&
      JitRecord::of(callee).hot_code_bytes > tuning::kMaxInlinedOptimizedBytes)
    return no(kCalleeHasMuchCode);
  return yes(passes_new_object ? "is given a new object" : "hot");
}

}  // namespace

InlineDecision consider_inlining(Parser& p, Method& callee, std::span<Node* const> arguments,
                                 float frequency) {
  if (const char* reason = reason_not_to_inline(callee, p.size())) return no(reason);
  const InlineDecision decision = weigh(p, callee, arguments, frequency);
  if (!decision.inlines) return decision;
  const FlowGraph& flow = p.flow_of(callee);
  if (flow.has_subroutines) return no("uses jsr and ret");
  return flow.is_irreducible ? no("has a loop with two entries") : decision;
}

}  // namespace tamp::jit::optimizer
