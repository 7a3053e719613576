// Keeps a lock that a block releases only to take it again, as a row of calls on a StringBuffer does.
//
//   lock(x); a(); unlock(x); lock(x); b(); unlock(x);      becomes      lock(x); a(); b(); unlock(x);
//
// Nothing in between may have a state or throw, since the interpreter would not know that the lock is held.
#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/passes/passes.h"

namespace tamp::jit::optimizer {

bool merge_locks(Graph& graph) {
  bool has_changed = false;
  for (Block* block : graph.blocks) {
    Node** unlock = nullptr;
    for (Node*& node : block->nodes) {
      if (node->is(Opcode::Lock) && unlock != nullptr &&
          unrefined((*unlock)->left()) == unrefined(node->left())) {
        *std::exchange(unlock, nullptr) = node = nullptr;
      } else if (node->is(Opcode::Unlock)) {
        unlock = &node;
      } else if (node->nature() != Nature::Pure && !node->is(Opcode::Anchor) && !is_plain_access(*node)) {
        unlock = nullptr;
      }
    }
    has_changed |= std::erase(block->nodes, nullptr) != 0;
  }
  return has_changed;
}

}  // namespace tamp::jit::optimizer
