#include "jit/plan/loops.h"

#include <algorithm>
#include <utility>

#include "jit/plan/arena.h"
#include "jit/plan/jit_tuning.h"

namespace tamp::jit {
namespace {

using Predecessors = ArenaVector<ArenaVector<int>>;

int block_count(const FlowGraph& graph) { return static_cast<int>(graph.blocks.size()); }

bool has_back_edge(const FlowGraph& graph) {
  bool found = false;
  for (int i = 0; i < block_count(graph); i++) {
    graph.for_each_target(graph.blocks[i], [&](int target) { found |= target <= i; });
  }
  return found;
}

Predecessors find_predecessors(const FlowGraph& graph) {
  Predecessors predecessors(graph.blocks.size());
  for (int i = 0; i < block_count(graph); i++) {
    graph.for_each_target(graph.blocks[i], [&](int target) { predecessors[target].push_back(i); });
  }
  return predecessors;
}

bool contains(const Loop& loop, int block) {
  return std::binary_search(loop.blocks.begin(), loop.blocks.end(), block);
}

// A loop is the blocks that reach one of its back edges without passing its header.
void find_loops(FlowGraph& graph) {
  const Predecessors predecessors = find_predecessors(graph);
  ArenaVector<int> last_seen_from(graph.blocks.size(), kNone);
  graph.loops.clear();
  ArenaVector<int> work;
  for (int header = 0; header < block_count(graph); header++) {
    std::copy_if(predecessors[header].begin(), predecessors[header].end(), std::back_inserter(work),
                 [&](int from) { return from >= header; });
    if (work.empty()) continue;
    Loop& loop = graph.loops.emplace_back(Loop{.header = header, .blocks = {header}});
    last_seen_from[header] = header;
    while (!work.empty()) {
      const int block = work.back();
      work.pop_back();
      if (std::exchange(last_seen_from[block], header) == header) continue;
      graph.is_irreducible |= block < header;
      loop.blocks.push_back(block);
      work.insert(work.end(), predecessors[block].begin(), predecessors[block].end());
    }
    std::sort(loop.blocks.begin(), loop.blocks.end());
    loop.last_block = loop.blocks.back();
  }
  for (size_t i = 0; i + 1 < graph.loops.size(); i++) {
    for (size_t later = i + 1; later < graph.loops.size(); later++) {
      if (graph.loops[later].header > graph.loops[i].last_block) break;
      graph.loops[i].is_innermost &= !contains(graph.loops[i], graph.loops[later].header);
    }
  }
}

int copy_block(FlowGraph& graph, int index) {
  Block copy = graph.blocks[index];
  copy.first_successor = static_cast<int>(graph.edges.size());
  for (int i = 0; i < copy.successor_count; i++)
    graph.edges.push_back(graph.edges[graph.blocks[index].first_successor + i]);
  graph.blocks.push_back(std::move(copy));
  return block_count(graph) - 1;
}

// Seen from an entry at its header, an inner loop would merge with the loops around it. So the entry gets a
// copy of that loop in which to finish the present round.
void separate_entry_loop(FlowGraph& graph) {
  const int start = graph.blocks.front().start;
  int end = start;
  bool is_nested = false;
  for (const Block& block : graph.blocks) {
    is_nested |= block.start < start;
    const std::span<const int> next = graph.successors(block);
    if (std::count(next.begin(), next.end(), 0) != 0) end = std::max(end, block.end);
  }
  if (!is_nested || end == start) return;

  FlowGraph separated = graph;
  ArenaVector<int> copy_of(graph.blocks.size());
  for (int i = 0; i < block_count(graph); i++) {
    copy_of[i] = graph.blocks[i].start >= start && graph.blocks[i].start < end ? copy_block(separated, i) : i;
  }
  for (int& edge : std::span(separated.edges).subspan(graph.edges.size())) edge = copy_of[edge];
  separated.put_in_order(copy_of[0]);
  find_loops(separated);
  if (!separated.is_irreducible) graph = std::move(separated);
}

void rotate(FlowGraph& graph, const Loop& loop) {
  const int test = loop.header;
  const Block& header = graph.blocks[test];
  const std::span<const int> next = graph.successors(header);
  if (header.is_dispatch() || next.size() != 2 || header.end - header.start > tuning::kMaxRotatedTestBytes)
    return;
  if (next[0] == test || next[1] == test || contains(loop, next[0]) == contains(loop, next[1])) return;
  // An exception from the first test would then be a second way into the loop.
  if (header.dispatch != kNone && contains(loop, header.dispatch)) return;

  const int bottom_test = copy_block(graph, test);
  graph.blocks[test].loop_depth--;
  graph.blocks[test].starts_iteration = false;
  for (const int index : loop.blocks) {
    const auto first = graph.edges.begin() + graph.blocks[index].first_successor;
    std::replace(first, first + graph.blocks[index].successor_count, test, bottom_test);
  }
}

void describe(const FlowGraph& graph, Loop& loop) {
  constexpr int kInnerLoopWeight = 8;
  ArenaVector<int> weights;
  for (const int index : loop.blocks) {
    const Block& block = graph.blocks[index];
    const int weight = block.loop_depth > graph.blocks[loop.header].loop_depth ? kInnerLoopWeight : 1;
    graph.for_each_bytecode(block, [&](const Bytecode& bytecode) {
      const bool stores = bytecode.stores_local() || bytecode.op == Op::iinc;
      if (!stores && !bytecode.loads_local()) return;
      const int local = bytecode.operand;
      if (local >= std::ssize(weights)) weights.resize(local + 1);
      if (weights[local] == 0) loop.used.push_back(local);
      weights[local] += stores ? 2 * weight : weight;  // a carried value in memory delays the next iteration
      if (stores) loop.stored.add(local);
    });
  }
  std::stable_sort(loop.used.begin(), loop.used.end(), [&](int a, int b) { return weights[a] > weights[b]; });
}

}  // namespace

void plan_loops(FlowGraph& graph, LoopShape shape) {
  if (!has_back_edge(graph)) return;
  separate_entry_loop(graph);
  find_loops(graph);
  for (const Loop& loop : graph.loops)
    graph.blocks[loop.header].starts_iteration = !graph.blocks[loop.header].is_dispatch();
  if (!graph.is_irreducible) {
    for (const Loop& loop : graph.loops) {
      for (const int block : loop.blocks) graph.blocks[block].loop_depth++;
    }
    for (const Loop& loop : graph.loops) {
      if (loop.is_innermost && shape == LoopShape::Rotated) rotate(graph, loop);
    }
    graph.put_in_order(0);
    find_loops(graph);
  }
  for (size_t i = 0; i < graph.loops.size(); i++) {
    graph.blocks[graph.loops[i].header].heads_loop = static_cast<int>(i);
    describe(graph, graph.loops[i]);
  }
}

}  // namespace tamp::jit
