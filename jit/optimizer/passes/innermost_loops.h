// For the passes that copy loops, after each of which the whole graph must be analysed again.
#pragma once

#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/passes.h"

namespace tamp::jit::optimizer {

// Calls `change` with each innermost loop that there is at first, and that runs often enough to repay a copy.
inline bool change_innermost_loops(Graph& graph, bool (*change)(Graph&, const Loop&)) {
  ArenaVector<const Block*> headers;
  for (const Loop* loop : graph.loops) {
    if (loop->is_innermost && has_poll(*loop) && loop->header->frequency >= tuning::kLeastCopiedLoopFrequency)
      headers.push_back(loop->header);
  }
  int changes = 0;
  for (const Block* header : headers) {
    const bool still_exists = header->index >= 0 && header->end != nullptr && header->is_loop_header();
    if (!still_exists || changes == tuning::kMaxCopiedLoops || !change(graph, *header->loop)) continue;
    simplify(graph);
    changes++;
  }
  return changes != 0;
}

}  // namespace tamp::jit::optimizer
