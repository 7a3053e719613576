// What the tests on the way to a place have shown: narrower facts, and inequalities between ints. It follows
// a walk down the dominator tree, and forgets on the way back up.
#pragma once

#include <optional>

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

class Knowledge {
 public:
  explicit Knowledge(const Graph& graph) : known_(graph) {}

  // What is learnt from now on holds in this block and all that it dominates.
  void enter(Block& block);

  // Of a node that `has_test`.
  void learn_outcome(const Node& test, bool outcome);
  void learn_facts(Node* value, const Facts& facts);
  // value <= bound + offset, without wrapping round.
  void learn_at_most(Node* value, Node* bound, int64_t offset);

  Facts facts_of(Node* value) { return facts_of(value, kInferenceDepth); }
  std::optional<bool> decide(const Node& test);

  // The latest block that any answer since the last call has rested on; null if none has.
  Block* take_basis() { return std::exchange(basis_, nullptr); }

 private:
  static constexpr int kInferenceDepth = 2;

  // One thing about a value. Those about the same value form a list.
  struct Item {
    enum class Says : uint8_t { Facts, AtMost, Outcome };

    Says says;
    Facts facts;
    Node* bound;
    int64_t offset;
    const Node* test;
    bool holds;  // the test's relation, before any negation

    Node* value;
    Block* since;
    const Item* older;
  };

  void add(Node* value, Item item);
  void rely_on(const Item& item);
  Facts facts_of(Node* value, int depth);
  Sum exact_sum(Node* value);
  void learn_order(Node* lower, Node* upper, int gap);
  void learn_difference(Node* value, const Node* constant);
  bool is_at_most(Node* value, Node* bound, int64_t offset, int steps);
  bool is_made_at_most(const Node& value, Node* bound, int64_t offset, int steps);
  std::optional<bool> decide_order(Relation relation, Node* left, Node* right);

  NodeMap<const Item*> known_;
  ArenaVector<const Item*> items_;  // oldest first
  Block* block_ = nullptr;
  Block* basis_ = nullptr;
};

}  // namespace tamp::jit::optimizer
