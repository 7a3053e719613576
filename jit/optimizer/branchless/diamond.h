// A branch whose two sides are one block each and meet again, and the way to turn it into straight code.
#pragma once

#include <optional>

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

class Diamond {
 public:
  // A phi to which the sides bring different values.
  struct Choice {
    Node* phi;
    Node* if_taken;
    Node* otherwise;
  };

  static std::optional<Diamond> after(Graph& graph, Block& head);

  const Block& head() const { return head_; }
  Block& taken() const { return *head_.successors[0]; }
  Block& other() const { return *head_.successors[1]; }
  ArenaVector<Choice> choices() const;
  // How many places both sides store to first, and how many stores they have besides.
  size_t common_stores() const;
  size_t conditional_stores() const;
  // As `if (x < best[k]) best[k] = x;` does. Such a store gets rarer than it was for the profile.
  bool keeps_extreme() const;

  // It declines if something on a side would not be safe on the other way.
  bool try_to_flatten() const;

 private:
  Diamond(Graph& graph, Block& head) : graph_(graph), head_(head) {}

  const Node& branch() const { return *head_.end; }
  Block& join() const { return *taken().successors.front(); }
  Node* select(Node* if_taken, Node* otherwise) const;
  void append_conditional_store(const Node& store, Test test) const;
  void append_stores() const;

  Graph& graph_;
  Block& head_;
};

}  // namespace tamp::jit::optimizer
