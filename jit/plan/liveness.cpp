#include "jit/plan/liveness.h"

#include "runtime/base/check.h"

namespace tamp::jit {
namespace {

struct LocalAccess {
  int bci;
  int local;
  bool reads;
};

// Walks a block backwards, from what is live after it to what is live before it.
LocalSet live_before(FlowGraph& graph, const Block& block, std::span<const LocalAccess> accesses) {
  LocalSet live;
  graph.for_each_target(block, [&](int target) { live.add_all(graph.blocks[target].live_in); });
  for (auto access = accesses.rbegin(); access != accesses.rend(); ++access) {
    graph.ends_local[access->bci] = !live.contains(access->local);
    if (access->reads) {
      live.add(access->local);
    } else if (block.dispatch == kNone || !graph.blocks[block.dispatch].live_in.contains(access->local)) {
      live.remove(access->local);
    }
  }
  return live;
}

}  // namespace

void find_live_locals(FlowGraph& graph) {
  std::vector<LocalAccess> accesses;
  accesses.reserve(graph.code.size());
  std::vector<size_t> first_access;
  first_access.reserve(graph.blocks.size() + 1);
  for (const Block& block : graph.blocks) {
    first_access.push_back(accesses.size());
    graph.for_each_bytecode(block, [&](const Bytecode& bytecode) {
      const bool reads = bytecode.loads_local() || bytecode.op == Op::iinc;
      if (reads || bytecode.stores_local()) accesses.push_back({bytecode.bci, bytecode.operand, reads});
    });
  }
  first_access.push_back(accesses.size());

  graph.ends_local.resize(graph.code.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = graph.blocks.size(); i-- > 0;) {
      const auto own = std::span(accesses).subspan(first_access[i], first_access[i + 1] - first_access[i]);
      changed |= graph.blocks[i].live_in.add_all(live_before(graph, graph.blocks[i], own));
    }
    changed &= !graph.loops.empty();  // without back edges one pass is exact
  }
}

// Verified code reads the local as the same kind on every path, so the first read that a search meets will
// do.
Kind kind_at_entry(const FlowGraph& graph, int local) {
  std::vector<bool> visited(graph.blocks.size());
  for (std::vector<int> work{0}; !work.empty();) {
    const int index = work.back();
    work.pop_back();
    const Block& block = graph.blocks[index];
    if (visited[index] || !block.live_in.contains(local)) continue;
    visited[index] = true;
    bool overwritten = false;
    for (int bci = block.start; bci < block.end && !overwritten;) {
      const Bytecode bytecode = decode(graph.code, bci);
      bci = bytecode.next_bci;
      if (bytecode.operand != local) continue;
      if (bytecode.loads_local()) return bytecode.local_kind();
      if (bytecode.op == Op::iinc) return Kind::Int;
      overwritten = bytecode.stores_local();
    }
    graph.for_each_target(block, [&](int target) {
      if (!overwritten || target == block.dispatch) work.push_back(target);
    });
  }
  UNREACHABLE();
}

}  // namespace tamp::jit
