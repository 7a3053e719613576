// What load elimination finds out about memory.
#pragma once

#include <algorithm>

#include "jit/optimizer/graph/memory.h"

namespace tamp::jit::optimizer {

struct Known {
  Address address;
  Node* value;
  bool is_final = false;   // no call can change it
  bool is_stored = false;  // on some path, and not only loaded
};

using Contents = ArenaVector<Known>;

inline const Known* find(const Contents& contents, const Address& address) {
  const auto found = std::ranges::find(contents, address, &Known::address);
  return found != contents.end() ? &*found : nullptr;
}

// The type of an element may rest on the check of its store, which the value knows nothing about.
inline bool can_stand_for(const Node& value, const Node& load) {
  return load.is(Opcode::LoadField) || value.is_zero() || value.facts.has_type_of(load.facts);
}

// Eliminates loads, and gives what is known at the end of each block.
ArenaVector<Contents> contents_after_blocks(Graph& graph);

}  // namespace tamp::jit::optimizer
