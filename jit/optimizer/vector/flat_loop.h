// A copy of a loop's usual iteration as straight code, which is what lanes can run.
//
//   if (a[i] < 0) { b[i] = 0; x = 1; } else x = 2; if (rare) f();
//   becomes
//   c = a[i] < 0; b[i] = 0 if c; x = select(c, 1, 2); guard(!rare);
//
// Its guards are *exits*: an iteration that fails one is left to the loop itself. Its nodes are not in the
// graph.
#pragma once

#include <optional>

#include "jit/optimizer/graph/memory.h"

namespace tamp::jit::optimizer {

// What stands in the way of vectors, in words for the programmer.
struct Obstacle {
  const char* text;  // any advice follows a semicolon
  const Node* cause = nullptr;
};
using Refusal = std::optional<Obstacle>;

struct FlatLoop {
  explicit FlatLoop(const Graph& graph) : conditions(graph) {}

  // The phis of `before` are those of the loop's header, and those of `inner` belong to the one loop inside,
  // if there is one. Its stores have been moved behind it.
  Block& before = Graph::new_block();
  Block& inner = Graph::new_block();
  Block& after = Graph::new_block();
  Node* inner_test = nullptr;  // that loop goes on while it holds
  Node *inner_start = nullptr, *inner_limit = nullptr;
  // An access or an exit that has one counts only where that int is not zero.
  NodeMap<Node*> conditions;

  bool contains(const Node& node) const {
    return node.block == &before || node.block == &inner || node.block == &after;
  }
  ArenaVector<Node*> nodes() const;
};

// Paths that lanes cannot run always become exits, provided they are rare.
enum class RarePaths : uint8_t { Kept, Exits };
// `inner` is null, or the only loop inside.
Refusal flatten(Graph& graph, const Loop& loop, const Loop* inner, RarePaths rare_paths, FlatLoop& flat);

// The x of a floating-point `if (x > variable) variable = x`, or of the same for the least. Otherwise null.
Node* candidate_for_extreme(const FlatLoop& loop, const Node& node);

// As scalar code, if it ran where the program would not have come to it.
bool may_fault(const Node& node);
bool reads_memory(const Node& node);
bool writes_memory(const Node& node);
inline bool is_raw_access(const Node& node) { return node.is(Opcode::LoadRaw) || node.is(Opcode::StoreRaw); }
// Then the flat loop has given the load whatever the store has written.
bool is_forwarded(const Node& store, const Node& later_load);

}  // namespace tamp::jit::optimizer
