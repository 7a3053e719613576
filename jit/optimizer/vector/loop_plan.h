// Decides whether the iterations of a flat loop can run side by side, and how.
#pragma once

#include "jit/optimizer/vector/lane_types.h"
#include "runtime/object/layout.h"

namespace tamp::jit::optimizer {

struct Access {
  enum class Pattern : uint8_t {
    Fixed,      // the same place in every lane
    Stream,     // lanes a few elements apart in one array
    Scattered,  // scalar code loads each lane
  };

  Node* node;
  Pattern pattern;
  int64_t stride = 0;  // of a stream, in elements
  // The first stream that is a constant distance from this one. They share the code for their address.
  const Node* leader = nullptr;
  int64_t distance = 0;  // from it, in bytes
  // The stores that fill each other's gaps, from the lowest address up; otherwise only this one.
  ArenaVector<const Access*> group;
  // They all do the same with neighbouring elements, as in a loop that has been unrolled by hand.
  bool is_group_uniform = false;

  int size() const { return size_of(node->type); }
  // What one step of the index is in memory.
  Type unit() const { return is_raw_access(*node) ? Type::Byte : node->type; }
};

// How an exit is decided.
enum class ExitTest : uint8_t {
  AtEntry,   // nothing in it changes
  ByCount,   // its operands have strides, so it is known at the entry how many iterations will pass
  AtEnds,    // it holds in all lanes if it does in the first and the last
  EachLane,  // by scalar code
  InLanes,
};

struct LoopPlan {
  LoopPlan(const Graph& graph, const FlatLoop& loop) : loop(loop), motions(graph, loop), variables(graph) {}

  const FlatLoop& loop;
  const Motions motions;
  Variables variables;
  ArenaVector<Access> accesses;  // in the order of the program
  const LaneTypes* types = nullptr;

  int lanes = 0;
  int parts = 1;  // vectors for each value of a whole round, which share one pass through the inner loop
  int fewest_iterations = 0;  // that repay the entry
  int fewest_in_part = 0;     // that repay a partial round
  int operations = 0;         // in one round
  bool has_exits_in_lanes = false;
  bool has_partial_rounds = false;  // a mask can keep some of the lanes from running

  const Access& access_for(const Node* node) const {
    return *std::ranges::find(accesses, node, &Access::node);
  }
  int widest_round() const { return lanes * parts; }
  ExitTest test_for(const Node& exit) const;
  VectorType vector_of(LaneType lane) const { return {lane, static_cast<uint8_t>(lanes)}; }
};

// `iterations` is how many the profile expects.
Refusal make_plan(Graph& graph, float iterations, LoopPlan& plan);

}  // namespace tamp::jit::optimizer
