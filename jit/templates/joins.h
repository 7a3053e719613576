// Where paths meet. A forward edge only takes a snapshot; its moves are emitted once all edges to the join
// are known, so a slot that is the same on all of them keeps its value, its register and its facts.
#pragma once

#include <span>

#include "jit/templates/virtual_frame.h"
#include "jit/x64/parallel_move.h"

namespace tamp::jit::templates {

struct Join;

struct Edge {
  Join* to;
  float frequency;
  Snapshot state;  // not taken while the virtual frame itself is still in this state
  Label label;     // what the jump goes to; made on demand
  Edge* next = nullptr;
};

struct Join {
  int rank = 0;  // joins are compiled in ascending order
  Edge* edges = nullptr;
  // Of a loop header once it is compiled: the state that back edges must bring, and where they jump.
  const Snapshot* loop_state = nullptr;
  Label loop_start;
};

// The state after a join. It follows `primary` where it can, so that edge needs few moves.
Snapshot merged_state(const Join& join, const Edge& primary);

// How a loop wants its header.
struct LoopRequest {
  std::span<const int> changing;    // slots that get a new value on each iteration
  std::span<const int> favourites;  // slots that deserve a register, the most deserving first
};
Snapshot loop_header_state(const Snapshot& entry, const LoopRequest& request);

ParallelMove moves_between(const Snapshot& from, const Snapshot& to, VirtualFrame& frame);

}  // namespace tamp::jit::templates
