// A round does all its loads, for all its lanes, and then all its stores. That differs from the order of the
// program only where a store overlaps another access, which these tests rule out.
#pragma once

#include "jit/optimizer/vector/entry.h"

namespace tamp::jit::optimizer {

// Finds those overlaps that are certain. It may lower the number of lanes to get round one.
Refusal check_overlaps(LoopPlan& plan);

// Gives a lower count, if a stream would otherwise come to a fixed place.
Node* stop_before_fixed_places(const LoopPlan& plan, Entry& entry, Node* count);
void require_separate_streams(const LoopPlan& plan, Entry& entry, Node* count);

// For a load whose place is not known at the entry: the arrays or objects from which its own must differ.
ArenaVector<Node*> bases_to_avoid(const LoopPlan& plan, const Node& load);

}  // namespace tamp::jit::optimizer
