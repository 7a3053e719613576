// The control flow of a compilation: whether the present place can be reached and how often, the jumps that
// leave it, and the joins at which compiling goes on.
//
// Invariant: the last jump stays *open*, and is not emitted until it is clear that its target does not come
// next.
#pragma once

#include "jit/templates/scope.h"

namespace tamp::jit::templates {

class Paths {
 public:
  Paths(Assembler& assembler, VirtualFrame& frame) : as_(assembler), frame_(frame) {}

  // --- The present place ---

  bool is_reachable() const { return is_reachable_; }
  // After an instruction that does not go on to the next.
  void end() { is_reachable_ = false; }
  // How often it runs for each call of the method being compiled.
  float frequency() const { return frequency_; }
  void set_frequency(float frequency) { frequency_ = frequency; }
  // Of an edge from the scope's present block.
  float frequency_towards(const Scope& scope, int block, float probability) const;

  // --- Edges ---

  Edge& edge_to(Join& join, const Snapshot& state, float frequency);
  // These two may lead further on, past blocks that only push, test or return. They may change `state`.
  Edge& edge_to_block(const Scope& scope, int index, Snapshot state, float frequency);
  Edge& edge_to_caller(const Scope& scope, Snapshot state, float frequency);
  Label label_of(Edge& edge);
  ParallelMove back_edge_moves(const Edge& edge);

  // --- Jumps: each ends the present path ---

  void jump(Edge& edge);
  void jump(Join& join);
  void jump_to_block(const Scope& scope, int index);
  void jump_either(CondCode condition, Edge& if_true, Edge& if_false);
  void close_open_edge();

  // --- Joins ---

  // Makes the join the present place, which is unreachable if no edge leads there.
  void enter(Join& join);
  // Whether its code should give way to that of the open edge's target.
  bool is_rare(const Join& join) const;
  // Runs `compile` in a cold path, after which the open edge is still open.
  template <typename Compile>
  void out_of_line(Compile compile);

 private:
  // Gives the open edge its snapshot, and returns it.
  Edge* snapshot_open_edge();
  void merge_edges(Join& join, const Edge* falling);

  Assembler& as_;
  VirtualFrame& frame_;
  bool is_reachable_ = true;
  float frequency_ = 1;
  Edge* open_edge_ = nullptr;
};

template <typename Compile>
void Paths::out_of_line(Compile compile) {
  Edge* const parked = snapshot_open_edge();
  open_edge_ = nullptr;
  const ColdPath cold(as_);
  compile();
  close_open_edge();
  open_edge_ = parked;
}

}  // namespace tamp::jit::templates
