// The objects that escape analysis has not allocated, as they are at one place in the graph.
//
// An object's *name* is the New that would have made it, or a phi that merges such objects. Nothing here
// changes the graph, since the analysis may yet have to start again.
#pragma once

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

struct VirtualObject {
  Node* name = nullptr;  // null if there is no such object here
  const Layout* layout = nullptr;
  std::span<Node* const> members;  // values, or names. Copies of the object share the list
  int locks = 0;
  Node* allocated = nullptr;  // once it has escaped
  // A phi has taken over its identity, which is right only if nothing uses it under this name again.
  Node* merged_into = nullptr;

  bool is_virtual() const { return name != nullptr && allocated == nullptr; }
  bool has_shape_of(const VirtualObject& other) const;
  void set_member(size_t index, Node* value);
};

// What earlier rounds of the analysis have found that it must not assume.
struct EscapeLessons {
  struct InLoop {
    const Block* header;
    const Node* name;
    bool escapes = false;
    uint32_t changing_members = 0;
  };

  explicit EscapeLessons(const Graph& graph) : is_real_phi(graph) {}

  InLoop in_loop(const Block& header, const Node* name) const;
  void learn(const InLoop& lesson);
  void learn_real_phi(const Node* phi);

  NodeMap<uint8_t> is_real_phi;
  ArenaVector<InLoop> loops;
  bool has_learnt = false;  // in this round
};

// What the places in one round of the analysis share.
struct EscapeRound {
  EscapeRound(Graph& graph, EscapeLessons& lessons)
      : graph(graph), lessons(lessons), numbers(graph), aliases(graph) {}

  // The value, or the name, that a node has turned out to be.
  Node* resolve(Node* value) const { return aliases.get(value) != nullptr ? aliases.get(value) : value; }
  bool is_name(const Node* value) const { return numbers.get(value) != 0; }

  Graph& graph;
  EscapeLessons& lessons;
  NodeMap<int> numbers;  // of names, from 1
  NodeMap<Node*> aliases;
  int object_count = 0;
  int allocation_count = 0;
};

class VirtualObjects {
 public:
  explicit VirtualObjects(EscapeRound& round) : round_(&round) {}

  void add(const VirtualObject& object);
  std::span<VirtualObject> all() { return objects_; }
  // Each takes a resolved value. Null if that is no name, or no such object exists here.
  VirtualObject* find(const Node* name);
  VirtualObject* find_virtual(const Node* name);

  // The value that really exists. If it is a virtual object, that escapes, and `code` gains its allocation.
  Node* real(Node* value);
  // The same state, in terms of these objects. It is a copy if that is any different.
  FrameState* describe(FrameState* state);

  ArenaVector<Node*> code;  // the new nodes of the block

 private:
  struct CyclicMember {
    const VirtualObject* holder;
    int index;
  };

  VirtualObject* use(const Node* name);
  void allocate(VirtualObject& object, ArenaVector<CyclicMember>& cyclic);

  EscapeRound* round_;
  ArenaVector<VirtualObject> objects_;  // by number
};

}  // namespace tamp::jit::optimizer
