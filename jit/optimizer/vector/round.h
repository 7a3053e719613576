// Writes one round of a vector loop: as many iterations of the flat loop as there are lanes.
//
// Invariant: nothing is stored until all exits have been decided, so a round can still be given up.
#pragma once

#include "jit/optimizer/vector/round_vectors.h"

namespace tamp::jit::optimizer {

class Round {
 public:
  Round(const LoopPlan& plan, Entry& entry, BlockWriter& code, RoundStart start);

  // Gives what it carries to the next round.
  ArenaVector<Node*> write();
  // Of the lanes that have run. Where a partial round comes to an exit, it does the iterations before that.
  Node* active_lanes() const { return progress_.active; }

 private:
  void decide_exits(const Block& block);
  void decide(const Node& exit);
  void decide_in_lanes(RoundVectors& part, const Node& exit);

  void write_inner_loop();
  Condition enter_inner_iteration(std::span<Node* const> values);
  ArenaVector<Node*> inner_values(int input);

  void carry(RoundVectors& part, const Variable& variable, Node*& carried);
  void prepare_store(RoundVectors& part, const Access& access);

  const LoopPlan& plan_;
  BlockWriter& code_;
  RoundScalars scalars_;
  RoundProgress progress_;
  ArenaVector<RoundVectors> parts_;
  ArenaVector<std::pair<Stream, ArenaVector<Node*>>> stores_;
};

}  // namespace tamp::jit::optimizer
