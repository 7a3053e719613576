#include "jit/plan/inlining.h"

#include <algorithm>
#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "runtime/meta/method_selection.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/debugger.h"

namespace tamp::jit {
namespace {

int budget_for(int size, float frequency) {
  if (size > tuning::kSmallInlineBytes) return tuning::kInlineBudgetBytes;
  return frequency < tuning::kHotInlineFrequency ? tuning::kSmallInlineBudgetBytes
                                                 : tuning::kSmallHotInlineBudgetBytes;
}

InlineDecision weigh(const CallSite& site) {
  const Method& callee = site.callee;
  const int size = static_cast<int>(callee.code.size());
  if (site.depth >= tuning::kMaxForcedInlineDepth) return no("too deep");
  if (site.inlined.total + size > tuning::kMaxInlinedBytes) return no(kCallerIsTooLarge);
  if (site.recursions > tuning::kMaxRecursiveInlines && !callee.is_lambda_form) return no("recursive");
  if (callee.force_inline) return yes("marked @ForceInline");
  if (matches_any(options.jit.always_inline, callee)) return yes("asked for by an option");
  if (callee.holder->is_subtype_of(*library_layout.throwable_class) && callee.name == "<init>") {
    return no("constructs an exception");
  }
  if (size <= tuning::kTrivialInlineBytes) return yes("trivial");

  if (site.depth >= tuning::kMaxInlineDepth && !callee.is_hidden) return no("too deep");
  if (site.inlined.spent + size > budget_for(size, site.frequency)) return no(kCallerIsTooLarge);
  if (site.frequency < tuning::kSmallInlineFrequency) return no("rarely called here");
  if (const JitRecord* record = callee.jit;
      record != nullptr && record->hot_code_bytes > tuning::kMaxInlinedCodeBytes) {
    return no(kCalleeHasMuchCode);
  }
  if (size <= tuning::kSmallInlineBytes) return yes("small");
  if (size > tuning::kHotInlineBytes) return no(kCalleeIsTooLarge);
  if (callee.translated == nullptr) return no("has no profile");
  return site.frequency >= tuning::kHotInlineFrequency ? yes("hot")
                                                       : no("too large for how often it is called");
}

const char* reason_from_options(const Method& method) {
  if (matches_any(options.jit.exclude, method)) return "excluded by an option";
  return is_traced(method) ? "traced" : nullptr;
}

// A branch takes at least three bytes, so the code of most methods is too short to need counting.
const char* reason_for_size(const Method& method) {
  const size_t slots = method.max_locals + method.max_stack;
  const size_t most_branches = method.code.size() / 3;
  if (most_branches * method.code.size() <= tuning::kMaxBytesInLoops &&
      most_branches * slots <= tuning::kMaxSlotsTimesBranches)
    return nullptr;
  size_t branches = method.handlers.size();
  size_t bytes_in_loops = 0;
  for (int bci = 0; bci < std::ssize(method.code);) {
    const Bytecode bytecode = decode(method.code, bci);
    if (bytecode.flow() == Flow::Switch) branches += SwitchTable(method.code, bci).size();
    if (bytecode.flow() == Flow::Branch || bytecode.flow() == Flow::Jump) {
      branches++;
      bytes_in_loops += std::max(bci - bytecode.operand, 0);
    }
    bci = bytecode.next_bci;
  }
  if (bytes_in_loops > tuning::kMaxBytesInLoops) return "loops nested too deeply";
  return slots * branches > tuning::kMaxSlotsTimesBranches ? "too many branches for so many locals" : nullptr;
}

}  // namespace

const char* reason_to_interpret(const Method& method) {
  if (method.max_locals + method.max_stack > tuning::kMaxCompiledSlots) return "too many locals and operands";
  const char* reason = reason_for_size(method);
  return reason != nullptr ? reason : reason_from_options(method);
}

const char* reason_not_to_inline(const Method& callee, int slots_in_use) {
  if (!callee.has_code()) return callee.flags.is_native() ? "native" : "abstract";
  if (!options.jit.allows(Optimization::Inlining)) return "inlining is disabled";
  if (debugger != nullptr && debugger->must_interpret(callee)) return "a debugger follows it";
  if (callee.dont_inline) return "marked @DontInline";
  if (matches_any(options.jit.never_inline, callee)) return kInliningIsRuledOut;
  if (slots_in_use + callee.max_locals + callee.max_stack > tuning::kMaxCompiledSlots)
    return "too many locals and operands";
  return reason_from_options(callee);
}

InlineDecision decide_inlining(const CallSite& site) {
  Method& callee = site.callee;
  __builtin_prefetch(callee.jit);
  __builtin_prefetch(callee.code.data());
  __builtin_prefetch(callee.profile.load(std::memory_order_relaxed));
  if (const char* reason = reason_not_to_inline(callee, site.slots_in_use)) return no(reason);
  const InlineDecision decision = weigh(site);
  if (!decision.inlines) return decision;
  if (const char* reason = reason_for_size(callee)) return no(reason);
  const FlowGraph& graph = JitRecord::graph_of(callee);
  if (graph.has_subroutines) return no("uses jsr and ret");
  if (graph.is_irreducible) return no("has a loop with two entries");
  const bool is_free_choice = !callee.force_inline && !matches_any(options.jit.always_inline, callee);
  // Only the outermost method counts its loops, so a hot one would never reach the optimiser.
  if (is_free_choice && !graph.loops.empty()) return no("has a loop");
  return decision;
}

void InlinedBytes::add(const Method& callee) {
  const int size = static_cast<int>(callee.code.size());
  total += size;
  if (size > tuning::kTrivialInlineBytes && !callee.force_inline) spent += size;
}

}  // namespace tamp::jit
