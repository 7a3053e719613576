// The values of the flat loop as vectors and masks, for one vector's worth of a round. Each is written when
// it is first needed.
#pragma once

#include "jit/optimizer/vector/round_scalars.h"
#include "jit/optimizer/vector/streams.h"

namespace tamp::jit::optimizer {

// What changes as a round goes on.
struct RoundProgress {
  ArenaVector<Node*> carried;  // by variable
  Node* active = nullptr;      // the mask of the lanes that run; null for all
};

class RoundVectors {
 public:
  // The lanes may instead be the neighbouring elements that a uniform group of stores covers.
  enum class LanesAre : uint8_t { Iterations, Elements };

  RoundVectors(RoundScalars& scalars, const RoundProgress& progress, int first_lane, LanesAre lanes_are)
      : plan_(scalars.plan),
        scalars_(scalars),
        progress_(progress),
        first_lane_(first_lane),
        lanes_are_(lanes_are),
        vectors_(scalars.code.graph),
        masks_(scalars.code.graph) {}

  int first_lane() const { return first_lane_; }
  Node* of(Node* node, LaneType lane);
  // For a phi of the inner loop; null makes it forget a value.
  void set(const Node* node, Node* vector);

  Stream stream_for(const Access& access, const BlockWriter& writer);
  Node* mask_of_test(const Node& tested, const VectorCode& v);
  // Null for all of them.
  Node* lanes_that_run(const Node& node, const BlockWriter& writer);

 private:
  Node* own_vector(Node* node);
  Node* variable_vector(const Variable& variable);
  Node* compute(Node& node, const VectorCode& v, VectorType type);
  Node* shift(Node& node, const VectorCode& v, VectorType type);
  Node* load(Node& node, const VectorCode& v);
  Node* mask(Node* condition);

  const LoopPlan& plan_;
  RoundScalars& scalars_;
  const RoundProgress& progress_;
  int first_lane_;
  LanesAre lanes_are_;
  NodeMap<Node*> vectors_, masks_;
};

}  // namespace tamp::jit::optimizer
