// Stacks of Places, merged into a tree, with what has been measured at each.
// Invariant: a node comes after its parent. Node 0 is the root, and has no place.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/inspect/places.h"

namespace tamp::inspect {

using Stack = std::vector<const Place*>;  // outermost first

struct Measure {
  int64_t amount = 0;  // nanoseconds or bytes
  int64_t samples = 0;
  double objects = 0;
  int64_t collected_bytes = 0, surviving_bytes = 0;  // that have met a collection, and have outlived it

  Measure& operator+=(const Measure& more);
};

class StackTree {
 public:
  struct Node {
    const Place* place;
    uint32_t parent;
    Measure own;  // without that of its children
  };

  // A full tree keeps only the two ends of a new stack, with `omitted` between them.
  uint32_t node_for(const Stack& stack, const Place& omitted);

  Measure& at(uint32_t node) { return nodes_[node].own; }
  std::span<const Node> nodes() const { return nodes_; }

  // Calls `visit` with each stack at which something has been measured, and its Measure.
  template <typename Visit>
  void for_each_stack(Visit visit) const {
    for (uint32_t node = 1; node < nodes_.size(); node++)
      if (nodes_[node].own.amount != 0) visit(stack_of(node), nodes_[node].own);
  }

 private:
  using Edge = std::pair<uint32_t, const Place*>;
  struct HashOfEdge {
    size_t operator()(const Edge& edge) const {
      return std::hash<const void*>()(edge.second) * 31 + edge.first;
    }
  };

  Stack stack_of(uint32_t node) const;
  uint32_t descend(const Stack& stack, size_t most_nodes);  // 0 if there is no room

  std::vector<Node> nodes_ = {{}};
  std::unordered_map<Edge, uint32_t, HashOfEdge> children_;
};

}  // namespace tamp::inspect
