// Constant folding and algebra, one node at a time. The builder applies it to each new node, so that what is
// inlined next sees the result, and the passes apply it again when inputs have changed.
#pragma once

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

// Gives a constant or an existing node with the same value. Or else it gives `node` itself, with fresh facts
// and perhaps in a simpler form. A guard that cannot fail becomes a Proof.
Node* fold(Graph& graph, Node& node);

// Creates a node, and appends it to the block unless it folds away.
Node* append_folded(Graph& graph, Block& block, const Node& model, std::initializer_list<Node*> inputs);

}  // namespace tamp::jit::optimizer
