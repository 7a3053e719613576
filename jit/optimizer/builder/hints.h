// Guesses at what a load will give, from what was last stored there or is there now. They tell a call in a
// shared helper which lambda it has been handed, before escape analysis has shown it. A guard checks each
// guess that is used, and later passes mostly prove that guard.
#pragma once

#include <optional>

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

class Hints {
 public:
  explicit Hints(const Graph& graph) : likely_(graph), is_stable_array_(graph) {}

  void note_store(Node* object, const Field& field, Node* value);
  Node* last_stored(Node* object, const Field& field) const;  // null if there is none

  void expect(const Node* load, Node* value) { likely_[load] = likely(value); }
  // The value itself, if nothing more is known.
  Node* likely(Node* value) const;

  // The library counts the outcomes of a method handle's test itself, since all such handles share their
  // code.
  void expect_outcome(const Node* boolean, float chance) { counted_ = {boolean, chance}; }
  std::optional<float> chance_of_true(const Node* boolean) const {
    return boolean == counted_.first ? std::optional(counted_.second) : std::nullopt;
  }

  // This is no guess: the elements of such a constant, once they are set, are constant too.
  void note_stable_array(const Node* array) { is_stable_array_[array] = 1; }
  bool is_stable_array(const Node* array) const { return is_stable_array_.get(array) != 0; }

 private:
  struct Store {
    const Node* object;
    const Field* field;
    Node* value;
  };

  ArenaVector<Store> stores_;
  std::pair<const Node*, float> counted_;
  NodeMap<Node*> likely_;
  NodeMap<uint8_t> is_stable_array_;
};

}  // namespace tamp::jit::optimizer
