#include "jit/optimizer/optimizer.h"

#include <fmt/core.h>

#include "jit/code/code_keeper.h"
#include "jit/optimizer/backend/generator.h"
#include "jit/optimizer/backend/lowering.h"
#include "jit/optimizer/builder/parser.h"
#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/graph/printing.h"
#include "jit/optimizer/graph/verification.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/optimizer/remarks.h"
#include "runtime/base/check.h"
#include "runtime/base/log.h"
#include "runtime/meta/method_selection.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {
namespace optimizer {
namespace {

struct Pass {
  Optimization name;  // for -Xjit:disable
  bool (*run)(Graph& graph);
};

// A pass comes again where the ones between may have given it more to do.
// clang-format off
constexpr Pass kPasses[] = {
    {Optimization::LockElision,      eliminate_fences},
    {Optimization::KnownLoads,       eliminate_loads},
    {Optimization::EscapeAnalysis,   renew_vector_boxes},
    {Optimization::EscapeAnalysis,   drop_unread_traces},
    {Optimization::EscapeAnalysis,   replace_scalars},
    {Optimization::JumpThreading,    thread_jumps},
    {Optimization::ConditionalMoves, convert_switches},
    {Optimization::ConditionalMoves, unshare_sides},
    {Optimization::Conditions,       propagate_branches},
    {Optimization::Unrolling,        unroll_short_loops},
    {Optimization::EscapeAnalysis,   replace_scalars},
    {Optimization::LoopPeeling,      hoist_invariants},
    {Optimization::Unswitching,      unswitch_loops},
    {Optimization::LoopCarriedLoads, carry_loads},
    {Optimization::KnownLoads,       eliminate_loads},
    {Optimization::BoundsChecks,     predicate_loops},
    {Optimization::LoopPeeling,      hoist_invariants},
    {Optimization::Conditions,       propagate_conditions},
    {Optimization::ValueNumbering,   share_divisions},
    {Optimization::ConditionalMoves, convert_cheap_branches},
    {Optimization::Vectors,          vectorize_loops},
    {Optimization::Vectors,          expand_vector_boxes},
    {Optimization::ConditionalMoves, convert_erratic_branches},
    {Optimization::ConditionalMoves, prefetch_both_ways},
    {Optimization::Unrolling,        unroll_long_loops},
    {Optimization::LockElision,      merge_locks},
    {Optimization::KnownLoads,       eliminate_stores},
};
// clang-format on

void inspect_after(std::string_view step, const Graph& graph) {
  if (matches_any(options.jit.graph, graph.method))
    jit_log.write(
        fmt::format("\n=== {}  after {}\n{}", graph.method.qualified_name(), step, graph_text(graph)));
  if (!options.jit.stress.graph) return;
  if (const std::string fault = find_fault(graph); !fault.empty())
    fatal(fmt::format("the graph of {} is broken after {}: {}", graph.method.qualified_name(), step, fault));
}

Compilation optimize_graph(Graph& graph, CompiledCode& code, const InliningRecord& inlining) {
  analyze_control_flow(graph);
  simplify(graph);
  inspect_after("inlining", graph);
  for (const Pass& pass : kPasses) {
    if (!options.jit.allows(pass.name) || !pass.run(graph)) continue;
    simplify(graph);
    inspect_after(kOptimizationNames[static_cast<int>(pass.name)], graph);
  }
  if (inspect::is_recording()) remark_on_escapes(graph);
  lower(graph);
  inspect_after("lowering", graph);
  Compilation compilation = generate_code(graph, code, inlining.decisions);
  compilation.inlined_bytes = inlining.inlined_bytes;
  return compilation;
}

}  // namespace
}  // namespace optimizer

Compilation optimize(Thread& thread, Method& method, int entry_bci, Dependencies& dependencies) {
  optimizer::Graph graph(method, entry_bci);
  optimizer::InliningRecord inlining;
  optimizer::Parser parser(graph, dependencies, inlining);
  parser.parse_outermost_method();
  if (parser.declined_because != nullptr) return {.declined_because = parser.declined_because};
  CompiledCode& code = create_code(method, entry_bci, Tier::Optimizer);
  // From here on it reads only metadata, and what never changes in the objects that `dependencies` hold.
  const OutsideJava outside(thread);
  return optimizer::optimize_graph(graph, code, inlining);
}

}  // namespace tamp::jit
