#include "jit/plan/liveness.h"

#include <algorithm>
#include "runtime/base/check.h"
#include "runtime/classfile/slot_kinds.h"

namespace tamp::jit {
namespace {

// Walks a block backwards, from what is live after it to what is live before it.
LocalSet live_before(FlowGraph& graph, const Block& block, std::span<const LocalAccesses::Access> accesses) {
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

void find_live_locals(FlowGraph& graph, const LocalAccesses& accesses) {
  graph.ends_local.resize(graph.code.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (auto block = graph.blocks.rbegin(); block != graph.blocks.rend(); ++block)
      changed |= block->live_in.add_all(live_before(graph, *block, accesses.in(*block)));
    changed &= !graph.loops.empty();  // without back edges one pass is exact
  }
}

void keep_assigned_locals(FlowGraph& graph, const Method& method) {
  std::vector<int> starts;
  for (const Block& block : graph.blocks) starts.push_back(block.start);
  const std::map<int, SlotKinds> kinds = slot_kinds_at(method.code_and_context(), starts);
  for (Block& block : graph.blocks) {
    const auto known = kinds.find(block.start);
    for (int local = 0; local < method.max_locals && !block.is_dispatch() && known != kinds.end(); local++)
      if (known->second.locals[local] != Kind::Void) block.live_in.add(local);
  }
  for (Block& block : graph.blocks) {
    if (block.is_dispatch())
      for (const int handler : graph.successors(block)) block.live_in.add_all(graph.blocks[handler].live_in);
  }
  std::ranges::fill(graph.ends_local, false);
  graph.kinds_at_entry = kinds.at(starts.front()).locals;
}

// Verified code reads the local as the same kind on every path, so the first read that a search meets will
// do.
Kind kind_at_entry(const FlowGraph& graph, int local) {
  if (!graph.kinds_at_entry.empty()) return graph.kinds_at_entry[local];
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
