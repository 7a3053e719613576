#include "runtime/inspect/stack_tree.h"

#include <algorithm>

#include "runtime/inspect/inspect_tuning.h"

namespace tamp::inspect {

Measure& Measure::operator+=(const Measure& more) {
  amount += more.amount;
  samples += more.samples;
  objects += more.objects;
  collected_bytes += more.collected_bytes;
  surviving_bytes += more.surviving_bytes;
  return *this;
}

uint32_t StackTree::node_for(const Stack& stack, const Place& omitted) {
  constexpr size_t kNodesForWholeStacks = tuning::kMostStackNodes / 4 * 3;
  if (const uint32_t node = descend(stack, kNodesForWholeStacks)) return node;

  const auto innermost = std::find_if(stack.rbegin(), stack.rend() - 1, std::mem_fn(&Place::is_frame));
  Stack ends = {stack.front(), &omitted};
  ends.insert(ends.end(), std::max(innermost.base() - 1, stack.begin() + 1), stack.end());
  if (const uint32_t node = descend(ends, tuning::kMostStackNodes)) return node;
  return descend({stack.front(), &omitted}, SIZE_MAX);
}

uint32_t StackTree::descend(const Stack& stack, size_t most_nodes) {
  uint32_t node = 0;
  for (const Place* place : stack) {
    auto child = children_.find({node, place});
    if (child == children_.end()) {
      if (nodes_.size() >= most_nodes) return 0;
      child = children_.try_emplace({node, place}, nodes_.size()).first;
      nodes_.push_back({place, node});
    }
    node = child->second;
  }
  return node;
}

Stack StackTree::stack_of(uint32_t node) const {
  Stack stack;
  for (; node != 0; node = nodes_[node].parent) stack.push_back(nodes_[node].place);
  std::ranges::reverse(stack);
  return stack;
}

}  // namespace tamp::inspect
