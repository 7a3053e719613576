#include "jit/optimizer/graph/control_flow.h"

#include <algorithm>

#include "jit/optimizer/optimizer_tuning.h"
#include "runtime/base/check.h"

namespace tamp::jit::optimizer {
namespace {

constexpr int kUnreached = -1, kReached = -2;

void number(ArenaVector<Block*>& blocks) {
  for (int i = 0; i < std::ssize(blocks); i++) blocks[i]->index = i;
}

// --- Order ---

// A new block has no mark yet, so the first search only clears those that it finds.
void mark_all_unreached(Graph& graph) {
  for (Block* block : graph.blocks) block->index = kUnreached;
  for (size_t i = 0; i < graph.blocks.size(); i++) {
    for (Block* successor : graph.blocks[i]->successors) {
      if (std::exchange(successor->index, kUnreached) != kUnreached) graph.blocks.push_back(successor);
    }
  }
}

// What the search visits last comes first, so it keeps the likeliest successor for the end.
ArenaVector<Block*> reverse_postorder(Block& entry) {
  struct Step {
    Block* block;
    bool is_finished;
  };
  ArenaVector<Block*> order;
  for (ArenaVector<Step> work{{&entry, false}}; !work.empty();) {
    const auto [block, is_finished] = work.back();
    work.pop_back();
    if (is_finished) {
      order.push_back(block);
    } else if (std::exchange(block->index, kReached) == kUnreached) {
      work.push_back({block, true});
      for (Block* successor : block->successors) work.push_back({successor, false});
      std::sort(work.end() - std::ssize(block->successors), work.end(),
                [](const Step& a, const Step& b) { return a.block->chance > b.block->chance; });
    }
  }
  std::ranges::reverse(order);
  return order;
}

void drop_unreached_blocks(Graph& graph) {
  mark_all_unreached(graph);
  ArenaVector<Block*> reached = reverse_postorder(graph.entry());
  for (Block* block : reached) {
    for (size_t i = block->predecessors.size(); i-- > 0;) {
      if (block->predecessors[i]->index != kReached) block->remove_predecessor(*block->predecessors[i]);
    }
  }
  graph.blocks = std::move(reached);
}

void absorb_successor(Block& block) {
  Block& next = *block.successors.front();
  for (Node* phi : next.phis) {
    if (phi->replacement == nullptr) phi->replacement = phi->left();
  }
  for (Node* node : next.nodes) {
    if (!node->is(Opcode::Poll)) block.append(node);  // its loop is none any more
  }
  block.finish(std::exchange(next.end, nullptr));
  block.successors = std::move(next.successors);
  for (Block* successor : block.successors) std::ranges::replace(successor->predecessors, &next, &block);
}

void join_chains(Graph& graph) {
  for (Block* block : graph.blocks) {
    while (block->end != nullptr && block->end->is(Opcode::Jump) &&
           block->successors.front()->predecessors.size() == 1)
      absorb_successor(*block);
  }
  std::erase_if(graph.blocks, [](const Block* block) { return block->end == nullptr; });
}

// --- Loops ---

Loop* outermost_around(const Block& block) {
  Loop* loop = block.loop;
  while (loop != nullptr && loop->outer != nullptr) loop = loop->outer;
  return loop;
}

// A loop is the blocks that reach its latch without passing its header. Inner ones are found first.
void find_loops(Graph& graph) {
  graph.loops.clear();
  for (Block* block : graph.blocks) block->loop = nullptr;
  ArenaVector<Block*> work;
  for (Block* header : backwards(graph.blocks)) {
    if (header->predecessors.empty() || header->predecessors.back()->index < header->index) continue;
    CHECK(header->predecessors.size() == 2);
    Loop* loop = header->loop = graph.loops.emplace_back(arena().create(Loop{header}));
    for (work.push_back(&loop->latch()); !work.empty();) {
      Block* block = work.back();
      work.pop_back();
      CHECK(block->index >= header->index);
      if (Loop* inner = outermost_around(*block); inner == nullptr) {
        block->loop = loop;
        work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
      } else if (inner != loop) {
        inner->outer = loop;
        loop->is_innermost = false;
        work.push_back(&inner->preheader());
      }
    }
  }
}

// Each loop takes as many places as it has blocks, where its header comes. Otherwise the order stays.
void gather_loops(Graph& graph) {
  ArenaVector<int> sizes(graph.blocks.size()), next_place(graph.blocks.size());  // by header
  for (const Block* block : graph.blocks) {
    for (const Loop* loop = block->loop; loop != nullptr; loop = loop->outer) sizes[loop->header->index]++;
  }
  ArenaVector<Block*> order(graph.blocks.size());
  int next_outside = 0;
  const auto next_in = [&](const Loop* loop) -> int& {
    return loop != nullptr ? next_place[loop->header->index] : next_outside;
  };
  for (Block* block : graph.blocks) {
    if (block->is_loop_header()) {
      int& first = next_in(block->loop->outer);
      block->loop->blocks = std::span(order).subspan(first, sizes[block->index]);
      next_in(block->loop) = std::exchange(first, first + sizes[block->index]);
    }
    order[next_in(block->loop)++] = block;
  }
  graph.blocks = std::move(order);
}

// --- Dominators ---

// In a graph whose loops have one entry each, the forward edges decide.
void find_dominators(Graph& graph) {
  for (Block* block : graph.blocks) {
    Block* dominator = nullptr;
    for (Block* other : block->predecessors) {
      if (other->index >= block->index) continue;
      while (dominator != nullptr && dominator != other) {
        Block*& later = dominator->index > other->index ? dominator : other;
        later = later->dominator;
      }
      dominator = other;
    }
    block->dominator = dominator;
    block->dominated_count = 1;
  }
  for (const Block* block : backwards(graph.blocks)) {
    if (block->dominator != nullptr) block->dominator->dominated_count += block->dominated_count;
  }
  ArenaVector<int> next_number(graph.blocks.size());
  for (Block* block : graph.blocks) {
    block->first_dominated = 0;
    if (block->dominator != nullptr) {
      int& next = next_number[block->dominator->index];
      block->first_dominated = std::exchange(next, next + block->dominated_count);
    }
    next_number[block->index] = block->first_dominated + 1;
  }
}

// --- Frequencies ---

void spread_frequency(std::span<Block* const> blocks) {
  blocks.front()->frequency = 1;
  for (Block* block : blocks.subspan(1)) {
    const Block& first = *block->predecessors.front();
    if (block->is_loop_header()) {
      block->frequency = first.frequency * block->loop->iterations;
    } else if (first.successors.size() > 1) {
      block->frequency = first.frequency * block->chance;
    } else {
      block->frequency = 0;
      for (const Block* predecessor : block->predecessors) block->frequency += predecessor->frequency;
    }
  }
}

void estimate_frequencies(Graph& graph) {
  for (Loop* loop : graph.loops) {
    spread_frequency(loop->blocks);
    loop->iterations = 1 / std::max(1 - loop->latch().frequency, tuning::kLeastChance);
  }
  spread_frequency(graph.blocks);
}

}  // namespace

void analyze_control_flow(Graph& graph) {
  drop_unreached_blocks(graph);
  join_chains(graph);
  number(graph.blocks);
  find_loops(graph);
  gather_loops(graph);
  number(graph.blocks);
  find_dominators(graph);
  estimate_frequencies(graph);
}

void keep_only_successor(Graph& graph, Block& block, int kept) {
  block.successors = {block.successors[kept]};
  block.finish(graph.create({.op = Opcode::Jump, .position = block.end->position}));
}

}  // namespace tamp::jit::optimizer
