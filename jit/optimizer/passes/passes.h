// The passes over a graph. Each takes one whose control flow has been analysed and whose uses are up to date,
// and says whether it has changed anything. If so, `simplify` must run before the next. optimizer.cpp has
// their order.
#pragma once

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

void simplify(Graph& graph);
void remove_unused_nodes(Graph& graph);

bool eliminate_loads(Graph& graph);
bool eliminate_stores(Graph& graph);
bool drop_unread_traces(Graph& graph);
bool replace_scalars(Graph& graph);
bool renew_vector_boxes(Graph& graph);
// Into the objects and arrays that they really are. None may be left for lowering.
bool expand_vector_boxes(Graph& graph);
bool merge_locks(Graph& graph);
bool eliminate_fences(Graph& graph);

bool thread_jumps(Graph& graph);
bool propagate_branches(Graph& graph);
// It learns from guards too. After it, no node may leave a loop.
bool propagate_conditions(Graph& graph);

bool hoist_invariants(Graph& graph);
bool predicate_loops(Graph& graph);
bool carry_loads(Graph& graph);
bool unswitch_loops(Graph& graph);
bool unroll_short_loops(Graph& graph);
bool unroll_long_loops(Graph& graph);
bool share_divisions(Graph& graph);
bool unshare_sides(Graph& graph);
bool convert_switches(Graph& graph);
bool convert_cheap_branches(Graph& graph);
// It moves guards up, and makes stores that no later pass sees through.
bool convert_erratic_branches(Graph& graph);
bool prefetch_both_ways(Graph& graph);
bool vectorize_loops(Graph& graph);

}  // namespace tamp::jit::optimizer
