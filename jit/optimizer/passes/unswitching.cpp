// Gives each way of a branch that a small loop does not change a copy of that loop.
//
//   for (...) if (flag) a(); else b();      becomes      if (flag) for (...) a(); else for (...) b();
#include <algorithm>

#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/graph/loop_copier.h"
#include "jit/optimizer/passes/innermost_loops.h"

namespace tamp::jit::optimizer {
namespace {

bool unswitch(Graph& graph, const Loop& loop) {
  if (loop.iterations < tuning::kIterationsBeforeCopying || code_size(loop) > tuning::kMaxUnswitchedNodes)
    return false;
  const auto found = std::ranges::find_if(loop.blocks, [&](const Block* block) {
    const Node& end = *block->end;
    return end.is(Opcode::Branch) && !loop.contains(*end.left()) && !loop.contains(*end.right()) &&
           block->frequency >= loop.header->frequency * tuning::kLeastHoistedShare;
  });
  if (found == loop.blocks.end()) return false;
  Block& choice = **found;
  Block& preheader = loop.preheader();

  LoopCopier copier(graph, loop);
  const LoopCopier::Copy& copy = copier.copy();
  const ArenaVector<Node*> starts = copier.disconnect_preheader();
  LoopCopier::connect(copy.of(*loop.header->predecessors.front()), copy.of(*loop.header), copy.next_values());
  preheader.finish(graph.create(*choice.end, choice.end->inputs));
  for (const int way : {0, 1}) {
    Block& entry = Graph::new_block();
    entry.chance = choice.successors[way]->chance;
    entry.finish(graph.create({.op = Opcode::Jump}));
    preheader.add_successor(entry);
    LoopCopier::connect(entry, way == 0 ? *loop.header : copy.of(*loop.header), starts);
  }
  keep_only_successor(graph, copy.of(choice), 1);
  keep_only_successor(graph, choice, 0);
  copier.finish();
  return true;
}

}  // namespace

bool unswitch_loops(Graph& graph) { return change_innermost_loops(graph, unswitch); }

}  // namespace tamp::jit::optimizer
