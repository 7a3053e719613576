// A method and all that is inlined into it, as basic blocks of nodes in the compilation's arena.
//
// Invariants, once `analyze_control_flow` has run: blocks are in reverse postorder and each loop's are
// contiguous; a block with several successors is the only predecessor of each; a loop's header has two
// predecessors, the preheader and then the latch.
#pragma once

#include <initializer_list>
#include <unordered_map>

#include "jit/optimizer/graph/node.h"
#include "jit/plan/arena.h"
#include "runtime/inspect/compilation_report.h"

namespace tamp::jit::optimizer {

struct Loop;

struct Block {
  ArenaVector<Node*> phis;
  ArenaVector<Node*> nodes;
  Node* end = nullptr;
  ArenaVector<Block*> predecessors;
  ArenaVector<Block*> successors;
  float chance = 1;  // that its predecessor comes here, if that has a choice

  // See control_flow.h.
  int index = 0;
  Block* dominator = nullptr;
  int first_dominated = 0, dominated_count = 0;  // numbers in a preorder of the dominator tree
  Loop* loop = nullptr;                          // the innermost around it
  float frequency = 0;                           // for each run of the method

  bool dominates(const Block& other) const {
    return static_cast<unsigned>(other.first_dominated - first_dominated) <
           static_cast<unsigned>(dominated_count);
  }
  bool is_loop_header() const;
  int index_of(const Block& predecessor) const;

  Node* append(Node* node) {
    node->block = this;
    nodes.push_back(node);
    return node;
  }
  void finish(Node* last, std::initializer_list<Block*> next = {});
  void add_successor(Block& next);
  // With the inputs of the phis for it.
  void remove_predecessor(const Block& predecessor);

  // The nodes and the end, but not the phis.
  template <typename Visit>
  void for_each_node(Visit visit) const {
    for (Node* node : nodes) visit(*node);
    visit(*end);
  }
};

struct Loop {
  Block* header;
  Loop* outer = nullptr;
  std::span<Block*> blocks;  // with those of inner loops
  bool is_innermost = true;
  float iterations = 1;  // each time that it is entered, as far as the profile says

  Block& preheader() const { return *header->predecessors[0]; }
  Block& latch() const { return *header->predecessors[1]; }
  bool contains(const Block& block) const {
    return static_cast<size_t>(block.index - header->index) < blocks.size();
  }
  bool contains(const Node& node) const { return node.block != nullptr && contains(*node.block); }
};

inline bool Block::is_loop_header() const { return loop != nullptr && loop->header == this; }

template <typename T>
std::span<T> copy_to_arena(std::span<const T> elements) {
  T* copy = arena().allocate<T>(elements.size());
  return {copy, std::uninitialized_copy(elements.begin(), elements.end(), copy)};
}

// For a `for`. Clang 14, which lints this, cannot read the standard library's views.
template <typename Elements>
auto backwards(Elements& elements) {
  struct Range {
    Elements& elements;
    auto begin() const { return elements.rbegin(); }
    auto end() const { return elements.rend(); }
  };
  return Range{elements};
}

class Graph {
 public:
  Graph(Method& method, int entry_bci) : method(method), entry_bci(entry_bci), blocks{&new_block()} {}

  // A copy of `model` with these inputs, that is in no block yet.
  Node* create(const Node& model, std::span<Node* const> inputs);
  Node* create(const Node& model, std::initializer_list<Node*> inputs = {}) {
    return create(model, std::span(inputs.begin(), inputs.end()));
  }
  Node* copy_with_own_state(const Node& node);
  Node* add_phi(Block& block, Kind kind, std::span<Node* const> inputs);
  // The store that gives a member of a new object its content.
  Node* create_member_store(Node* object, const Layout& layout, int member, Node* value, Node* proof);
  // It becomes one of `blocks` when the control flow is next analysed.
  static Block& new_block() { return *arena().create(Block{}); }

  Node* constant(Kind kind, uint64_t bits);
  Node* integer(Kind kind, int64_t value) {
    return constant(kind, kind == Kind::Int ? static_cast<uint32_t>(value) : value);
  }
  Node* null() { return constant(Kind::Reference, 0); }
  Node* unallocated(int number);

  // A lasting copy, which is the same for the same bytes.
  const uint8_t* shared_bytes(std::span<const uint8_t> bytes);

  const Layout* shared_layout(const Layout& vector_box);
  const Layout& instance_layout(Class& type);
  const Layout& array_layout(Class& type, int length);
  std::span<Node*> zeros_for(const Layout& layout);

  // Whether a guess about this place has proved wrong in earlier code for the method.
  bool has_failed(const Position& position) const;

  int node_count() const { return node_count_; }  // all ids are below it
  Block& entry() const { return *blocks.front(); }

  Method& method;
  const int entry_bci;
  ArenaVector<Block*> blocks;
  ArenaVector<Loop*> loops;  // each before the one around it
  bool uses_vector_api = false;
  std::vector<inspect::Remark> remarks;  // for the profiler

 private:
  template <typename T>
  using Table = std::unordered_map<uint64_t, T, std::hash<uint64_t>, std::equal_to<>,
                                   ArenaAllocator<std::pair<const uint64_t, T>>>;

  int node_count_ = 0;
  Table<Node*> constants_[static_cast<int>(Kind::Void)];
  ArenaVector<Node*> unallocated_;
  ArenaVector<std::span<const uint8_t>> shared_bytes_;
  Table<const Layout*> layouts_;
};

// A value for each node, which is `T{}` at first. It grows with the graph.
template <typename T>
class NodeMap {
 public:
  explicit NodeMap(const Graph& graph) : values_(graph.node_count()) {}

  T& operator[](const Node* node) {
    if (static_cast<size_t>(node->id) >= values_.size()) values_.resize(node->id + node->id / 2 + 1);
    return values_[node->id];
  }
  T get(const Node* node) const {
    return static_cast<size_t>(node->id) < values_.size() ? values_[node->id] : T{};
  }

 private:
  ArenaVector<T> values_;
};

// Nodes may share a state, so one that is to get other values needs this first.
FrameState* own_copy(const FrameState& state);
NodeMap<int> count_uses(const Graph& graph);

}  // namespace tamp::jit::optimizer
