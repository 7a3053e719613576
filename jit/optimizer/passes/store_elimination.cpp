// Removes a store that a later one in its block overwrites before anything can have seen it.
//
//   p.x = 1; p.y = 2; p.x = 3;      becomes      p.y = 2; p.x = 3;
#include <algorithm>

#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/passes.h"

namespace tamp::jit::optimizer {

bool eliminate_stores(Graph& graph) {
  bool has_changed = false;
  ArenaVector<Address> overwritten;
  for (Block* block : graph.blocks) {
    overwritten.clear();
    for (Node*& node : backwards(block->nodes)) {
      if (node->nature() == Nature::Pure || node->is(Opcode::Anchor)) continue;
      if (!is_plain_access(*node) || std::ssize(overwritten) > tuning::kMaxKnownLoads) {
        overwritten.clear();
      } else if (const Address address = Address::of(*node); is_load(*node)) {
        std::erase_if(overwritten, [&](const Address& later) { return later.may_alias(address); });
      } else if (std::ranges::count(overwritten, address) == 0) {
        overwritten.push_back(address);
      } else {
        node = nullptr;
      }
    }
    has_changed |= std::erase(block->nodes, nullptr) != 0;
  }
  return has_changed;
}

}  // namespace tamp::jit::optimizer
