// Rearranges two branches in a row, so that the processor has less to guess. Each function says whether it
// has changed the edges after `head`.
#pragma once

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

//   if (a && b) f();      becomes      if (a & b) f();
bool merge_tests(Graph& graph, Block& head);

// It leaves a diamond, where a search goes one way or the other.
//
//   if (a < b) f();           becomes      if (a == b) h();
//   else if (a > b) g();                   else if (a < b) f();
//   else h();                              else g();
bool test_equality_first(Graph& graph, Block& head);

}  // namespace tamp::jit::optimizer
