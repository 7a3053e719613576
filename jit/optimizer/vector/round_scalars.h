// The scalar code of one round of a vector loop: values for a single lane, and the tests that give the round
// up. Each is written when it is first needed, at the outermost place where it is known.
#pragma once

#include <functional>

#include "jit/optimizer/vector/entry.h"

namespace tamp::jit::optimizer {

struct RoundStart {
  Node* done;  // iterations since the entry, and then `offset` more
  int offset;
  int parts;                       // see `LoopPlan`
  Node* count;                     // of the lanes that run; null for all
  std::span<Node* const> carried;  // by variable: see carried_values.h
  // Ends a path on which the round has been given up.
  std::function<void(const BlockWriter&)> give_up;
};

class RoundScalars {
 public:
  RoundScalars(const LoopPlan& plan, Entry& entry, BlockWriter& code, RoundStart start)
      : plan(plan), entry(entry), code(code), start(std::move(start)) {}

  BlockWriter& writer_for(const Node* node);
  void require(BlockWriter& writer, const Condition& condition) const;

  Node* of(Node* node, int lane = 0);
  // For a phi of the inner loop; null makes it forget a value.
  void set(const Node* node, Node* value);
  void avoid_stores(const Node& load, Node* base);

  const LoopPlan& plan;
  Entry& entry;
  BlockWriter& code;
  const RoundStart start;
  std::optional<BlockWriter> before_inner_loop;  // while that is being written

 private:
  ArenaVector<NodeMap<Node*>> values_;  // by lane
};

}  // namespace tamp::jit::optimizer
