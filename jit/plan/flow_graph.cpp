#include "jit/plan/flow_graph.h"

#include <algorithm>
#include <utility>

#include "jit/plan/liveness.h"
#include "jit/plan/loops.h"
#include "runtime/classfile/covering_handlers.h"
#include "runtime/classfile/flow.h"
#include "runtime/vm/debugger.h"

namespace tamp::jit {
namespace {

class BlockFinder {
 public:
  BlockFinder(FlowGraph& graph, std::span<const ExceptionHandler> handlers, LocalAccesses& accesses)
      : graph_(graph), handlers_(handlers), accesses_(accesses), block_at_(graph.code.size() + 1, kNone) {}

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
  void mark(int bci) {
    if (std::exchange(block_at_[bci], 0) == kNone) starts_.push_back(bci);
  }

  void mark_starts(int entry_bci) {
    constexpr int kUsualBlocks = 32;
    starts_.reserve(kUsualBlocks);
    transfers_.reserve(kUsualBlocks);
    for (const int bci : {0, entry_bci, code_size()}) mark(bci);
    for (const ExceptionHandler& handler : handlers_) {
      for (const int bci : {handler.start, handler.end, handler.target}) mark(bci);
    }
    for (int bci = 0; bci < code_size();) {
      const Bytecode bytecode = decode(graph_.code, bci);
      bci = bytecode.next_bci;
      accesses_.consider(bytecode);
      if (bytecode.flow() == Flow::Next || bytecode.flow() == Flow::MayThrow) continue;
      graph_.has_subroutines |= bytecode.flow() == Flow::Subroutine;
      transfers_.push_back(bytecode);
      mark(bci);
      for_each_successor(graph_.code, bytecode, [&](int target) { mark(target); });
    }
  }

  // Edges hold a bci until every block has its number.
  void add_edge(Block& from, int bci) {
    if (from.successor_count++ == 0) from.first_successor = static_cast<int>(graph_.edges.size());
    graph_.edges.push_back(bci);
  }

  void create_blocks() {
    std::sort(starts_.begin(), starts_.end());
    graph_.blocks.reserve(starts_.size() + handlers_.size());
    graph_.edges.reserve(2 * starts_.size());
    auto transfer = transfers_.begin();
    for (size_t i = 0; i + 1 < starts_.size(); i++) {
      block_at_[starts_[i]] = static_cast<int>(i);
      Block& block = graph_.blocks.emplace_back(Block{.start = starts_[i], .end = starts_[i + 1]});
      if (transfer != transfers_.end() && transfer->next_bci == block.end)
        for_each_successor(graph_.code, *transfer++, [&](int target) { add_edge(block, target); });
      else
        add_edge(block, block.end);
    }
  }

  void create_dispatch_blocks() {
    const int code_blocks = static_cast<int>(graph_.blocks.size());
    CoveringHandlers covering(handlers_);
    // The handler of a synchronized block covers itself. If it shared the dispatch of the code before it, the
    // two would form a loop that can be entered at either.
    ArenaVector<uint8_t> is_handler(code_blocks);
    for (const ExceptionHandler& handler : handlers_) is_handler[block_at_[handler.target]] = 1;
    for (int i = 0; i < code_blocks; i++) {
      const int bci = graph_.blocks[i].start;
      if (!covering.move_to(bci) && i > 0 && is_handler[i] == 0) {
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
  LocalAccesses& accesses_;
  ArenaVector<int> block_at_;
  ArenaVector<int> starts_;
  ArenaVector<Bytecode> transfers_;  // the bytecodes that end a block by their nature
};

// What is visited first ends up last. So the order follows the bytecode, but that handlers come after the
// code they cover, and the ways out of a loop after its body.
ArenaVector<int> postorder(const FlowGraph& graph, int entry) {
  const auto comes_earlier = [&](int left, int right) {
    const Block& a = graph.blocks[left];
    const Block& b = graph.blocks[right];
    return a.loop_depth != b.loop_depth ? a.loop_depth > b.loop_depth : a.start < b.start;
  };
  ArenaVector<int> order;
  order.reserve(graph.blocks.size());
  ArenaVector<uint8_t> visited(graph.blocks.size());
  ArenaVector<int> work;  // a block to visit, or the complement of one to finish
  work.reserve(2 * graph.blocks.size());
  work.push_back(entry);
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
      for (const int successor : successors) work.push_back(successor);
      if (successors.size() == 2) {
        if (comes_earlier(successors[1], successors[0])) std::iter_swap(work.end() - 2, work.end() - 1);
      } else if (successors.size() > 2) {
        std::sort(work.end() - std::ssize(successors), work.end(), comes_earlier);
      }
      if (block.dispatch != kNone) work.push_back(block.dispatch);
    }
  }
  return order;
}

}  // namespace

FlowGraph::FlowGraph(Bytes code, std::span<const ExceptionHandler> handlers, int entry_bci, LoopShape shape)
    : code(code) {
  LocalAccesses accesses(code);
  const int entry = BlockFinder(*this, handlers, accesses).find(entry_bci);
  if (has_subroutines) return;
  put_in_order(entry);
  plan_loops(*this, shape);
  find_live_locals(*this, accesses);
}

FlowGraph::FlowGraph(const Method& method, int entry_bci, LoopShape shape)
    : FlowGraph(method.code, method.handlers, entry_bci, shape) {
  if (debugger != nullptr && !has_subroutines) keep_assigned_locals(*this, method);
}

void FlowGraph::put_in_order(int entry) {
  if (blocks.size() == 1) return;
  const ArenaVector<int> order = postorder(*this, entry);
  ArenaVector<int> new_index(blocks.size(), kNone);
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
  for (Block& block : blocks) renumber(block.dispatch);
}

}  // namespace tamp::jit
