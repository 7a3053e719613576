#include "jit/plan/flow_graph.h"

#include <algorithm>

#include "jit/plan/liveness.h"
#include "jit/plan/loops.h"
#include "runtime/classfile/covering_handlers.h"

namespace tamp::jit {
namespace {

// Calls `visit` with each bci that control can reach from a block's last bytecode, in successor order.
template <typename Visit>
void for_each_successor_bci(Bytes code, const Bytecode& last, Visit visit) {
  switch (last.flow()) {
    case Flow::Branch: visit(last.operand); [[fallthrough]];
    case Flow::Next:
    case Flow::MayThrow: return visit(last.next_bci);
    case Flow::Jump: return visit(last.operand);
    case Flow::Switch: {
      const SwitchTable table(code, last.bci);
      visit(table.default_target());
      for (int i = 0; i < table.size(); i++) visit(table.target(i));
      return;
    }
    case Flow::Subroutine:
    case Flow::Return:
    case Flow::Throw: return;
  }
}

class BlockFinder {
 public:
  BlockFinder(FlowGraph& graph, std::span<const ExceptionHandler> handlers)
      : graph_(graph), handlers_(handlers), block_at_(graph.code.size() + 1, kNone) {}

  // Returns the block that starts at `entry_bci`.
  int find(int entry_bci) {
    mark_starts(entry_bci);
    if (graph_.has_subroutines) return kNone;
    create_blocks();
    if (!handlers_.empty()) create_dispatch_blocks();
    for (int& edge : graph_.edges) edge = block_at_[edge];
    return block_at_[entry_bci];
  }

 private:
  int code_size() const { return static_cast<int>(graph_.code.size()); }
  void mark(int bci) { block_at_[bci] = 0; }

  void mark_starts(int entry_bci) {
    for (const int bci : {0, entry_bci, code_size()}) mark(bci);
    for (const ExceptionHandler& handler : handlers_) {
      for (const int bci : {handler.start, handler.end, handler.target}) mark(bci);
    }
    for (int bci = 0; bci < code_size();) {
      const Bytecode bytecode = decode(graph_.code, bci);
      bci = bytecode.next_bci;
      if (bytecode.flow() == Flow::Next || bytecode.flow() == Flow::MayThrow) continue;
      graph_.has_subroutines |= bytecode.flow() == Flow::Subroutine;
      mark(bci);
      for_each_successor_bci(graph_.code, bytecode, [&](int target) { mark(target); });
    }
  }

  // Edges hold a bci until every block has its number.
  void add_edge(Block& from, int bci) {
    if (from.successor_count++ == 0) from.first_successor = static_cast<int>(graph_.edges.size());
    graph_.edges.push_back(bci);
  }

  void create_blocks() {
    for (int start = 0; start < code_size();) {
      Bytecode last = decode(graph_.code, start);
      while (block_at_[last.next_bci] == kNone) last = decode(graph_.code, last.next_bci);
      block_at_[start] = static_cast<int>(graph_.blocks.size());
      Block& block = graph_.blocks.emplace_back(Block{.start = start, .end = last.next_bci});
      for_each_successor_bci(graph_.code, last, [&](int target) { add_edge(block, target); });
      start = last.next_bci;
    }
  }

  void create_dispatch_blocks() {
    const int code_blocks = static_cast<int>(graph_.blocks.size());
    CoveringHandlers covering(handlers_);
    for (int i = 0; i < code_blocks; i++) {
      const int bci = graph_.blocks[i].start;
      if (!covering.move_to(bci) && i > 0) {
        graph_.blocks[i].dispatch = graph_.blocks[i - 1].dispatch;
        continue;
      }
      Block dispatch{.start = bci, .end = bci};
      for (const size_t handler : covering.indices()) add_edge(dispatch, handlers_[handler].target);
      if (dispatch.successor_count == 0) continue;
      graph_.blocks[i].dispatch = static_cast<int>(graph_.blocks.size());
      graph_.blocks.push_back(std::move(dispatch));
    }
  }

  FlowGraph& graph_;
  std::span<const ExceptionHandler> handlers_;
  std::vector<int> block_at_;
};

// What is visited first ends up last. So the order follows the bytecode, but that handlers come after the
// code they cover, and the ways out of a loop after its body.
std::vector<int> postorder(const FlowGraph& graph, int entry) {
  const auto comes_earlier = [&](int left, int right) {
    const Block& a = graph.blocks[left];
    const Block& b = graph.blocks[right];
    return a.loop_depth != b.loop_depth ? a.loop_depth > b.loop_depth : a.start < b.start;
  };
  std::vector<int> order;
  order.reserve(graph.blocks.size());
  std::vector<bool> visited(graph.blocks.size());
  std::vector<int> work{entry};  // a block to visit, or the complement of one to finish
  while (!work.empty()) {
    const int index = work.back();
    work.pop_back();
    if (index < 0) {
      order.push_back(~index);
    } else if (!visited[index]) {
      visited[index] = true;
      work.push_back(~index);
      const Block& block = graph.blocks[index];
      const std::span<const int> successors = graph.successors(block);
      const auto added = work.insert(work.end(), successors.begin(), successors.end());
      std::sort(added, work.end(), comes_earlier);
      if (block.dispatch != kNone) work.push_back(block.dispatch);
    }
  }
  return order;
}

}  // namespace

FlowGraph::FlowGraph(Bytes code, std::span<const ExceptionHandler> handlers, int entry_bci) : code(code) {
  const int entry = BlockFinder(*this, handlers).find(entry_bci);
  if (has_subroutines) return;
  put_in_order(entry);
  plan_loops(*this);
  find_live_locals(*this);
}

void FlowGraph::put_in_order(int entry) {
  if (blocks.size() == 1) return;
  const std::vector<int> order = postorder(*this, entry);
  std::vector<int> new_index(blocks.size(), kNone);
  std::vector<Block> sorted;
  sorted.reserve(order.size());
  for (auto old = order.rbegin(); old != order.rend(); ++old) {
    new_index[*old] = static_cast<int>(sorted.size());
    sorted.push_back(std::move(blocks[*old]));
  }
  blocks = std::move(sorted);

  const auto renumber = [&](int& index) {
    if (index != kNone) index = new_index[index];
  };
  for (int& edge : edges) renumber(edge);
  for (Block& block : blocks) {
    renumber(block.dispatch);
    renumber(block.peeled_from);
  }
}

}  // namespace tamp::jit
