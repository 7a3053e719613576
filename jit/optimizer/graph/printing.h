// A graph as text, for -Xjit:graph.
#pragma once

#include <string>

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

std::string graph_text(const Graph& graph);
std::string node_text(const Node& node);

}  // namespace tamp::jit::optimizer
