// Finds which locals are live: read again, on some path, before they are written.
#pragma once

#include "jit/plan/flow_graph.h"

namespace tamp::jit {

// Fills in `Block::live_in` and `FlowGraph::ends_local`. What a block's handlers read is live all through it.
void find_live_locals(FlowGraph& graph);

// What kind of value a local holds at the graph's entry, where it is live.
Kind kind_at_entry(const FlowGraph& graph, int local);

}  // namespace tamp::jit
