// Fresh samples of CPU time, merged into a tree. It never allocates, so a signal handler may add to it.
// Invariant: a node comes after its parent. Node 0 is the root.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/base/check.h"
#include "runtime/base/system/machine.h"
#include "runtime/inspect/inspect_tuning.h"

namespace tamp::inspect {

// One level of a stack, before anything has been looked up.
struct Step {
  enum class Kind : uint8_t { Thread, Interpreted, Native, Compiled, Compiling, Collecting, Omitted };

  Kind kind;
  // The thread's name; the Method if it is interpreted or native; an address inside a compiled instruction.
  const void* place;

  bool operator==(const Step&) const = default;
};

class CallTree {
 public:
  struct Node {
    Step step;
    uint32_t parent, first_child, next_sibling;
    uint32_t samples;  // like `nanos`, without those of the children
    int64_t nanos;
  };

  CallTree() : nodes_(static_cast<Node*>(map_lazily(tuning::kCallTreeNodes * sizeof(Node)))) {
    if (nodes_ == nullptr) fatal("cannot reserve memory for the profiler");
  }

  // `stack` starts with the innermost step. A full tree answers with the last caller that it knows.
  Node& node_for(Step thread, std::span<const Step> stack) {
    uint32_t node = child_of(0, thread);
    for (auto step = stack.rbegin(); step != stack.rend(); ++step) node = child_of(node, *step);
    return nodes_[node];
  }

  void clear() {
    nodes_[0] = {};
    size_ = 1;
  }

  std::span<const Node> nodes() const { return {nodes_, size_}; }

 private:
  uint32_t child_of(uint32_t parent, Step step) {
    for (uint32_t child = nodes_[parent].first_child; child != 0; child = nodes_[child].next_sibling)
      if (nodes_[child].step == step) return child;
    if (size_ == tuning::kCallTreeNodes) return parent;
    nodes_[size_] = {.step = step, .parent = parent, .next_sibling = nodes_[parent].first_child};
    return nodes_[parent].first_child = size_++;
  }

  Node* nodes_;
  uint32_t size_ = 1;
};

}  // namespace tamp::inspect
