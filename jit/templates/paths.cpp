#include "jit/templates/paths.h"

#include "jit/plan/jit_tuning.h"
#include "runtime/base/options.h"

namespace tamp::jit::templates {
namespace {

bool is_much_rarer(float frequency, float other) {
  return frequency < other * tuning::kOutOfLineShare && options.jit.allows(Optimization::BlockLayout);
}

float frequency_of(const Join& join) {
  float sum = 0;
  for (const Edge* edge = join.edges; edge != nullptr; edge = edge->next) sum += edge->frequency;
  return sum;
}

bool tests_for_zero(Op op) { return op == Op::ifeq || op == Op::ifne; }
bool is_return(Op op) { return info(op).flow == Flow::Return; }

// Which successor `ifeq` or `ifne` takes for a constant.
int successor_for(Op op, const Value& constant) { return (constant.bits == 0) == (op == Op::ifeq) ? 0 : 1; }

// Whether a block does so little that an edge can do it to its snapshot, and go on to where the block leads.
// That turns the 0 or 1 of an inlined `boolean` method back into a plain jump.
bool may_thread_through(const Scope& scope, const Block& block) {
  constexpr int kLongestThreadedBlock = 6;  // sipush, goto
  return block.end - block.start <= kLongestThreadedBlock && block.heads_loop == kNone &&
         !block.starts_iteration && !block.is_dispatch() && !scope.graph.is_irreducible &&
         options.jit.allows(Optimization::JumpThreading);
}

bool returns_as_it_is(const Scope& scope, const Snapshot& state) {
  if (scope.caller == nullptr || scope.is_synchronized()) return false;
  const Type type = scope.method.return_type;
  if (kind_of(type) != Kind::Int || type == Type::Int) return true;
  return state.top().facts->max <= 1;
}

Edge& primary_edge(const Join& join, const Edge* falling) {
  // The edge that falls into the join can do its moves in line, so one that jumps has the better claim.
  const auto claim = [&](const Edge* edge) {
    return edge->frequency * (edge == falling ? tuning::kRareEdgeShare : 1);
  };
  Edge* best = join.edges;
  for (Edge* edge = best->next; edge != nullptr; edge = edge->next) {
    if (claim(edge) > claim(best)) best = edge;
  }
  return *best;
}

}  // namespace

// Every loop counts as running the same number of times, so what follows it is as frequent as what led to it.
float Paths::frequency_towards(const Scope& scope, int block, float probability) const {
  const bool leaves_loop = scope.graph.blocks[block].loop_depth < scope.block->loop_depth;
  return leaves_loop ? frequency_ / tuning::kAssumedIterations : frequency_ * probability;
}

// --- Edges ---

Edge& Paths::edge_to(Join& join, const Snapshot& state, float frequency) {
  Edge* edge = arena().create(Edge{&join, frequency, state});
  if (join.loop_state == nullptr) edge->next = std::exchange(join.edges, edge);
  return *edge;
}

Edge& Paths::edge_to_block(const Scope& scope, int index, Snapshot state, float frequency) {
  const Block& block = scope.graph.blocks[index];
  if (may_thread_through(scope, block)) {
    Snapshot after = state;
    Bytecode step = decode(scope.method.code, block.start);
    if (step.op == Op::sipush || step.loads_local()) {
      Value* constant = step.op == Op::sipush ? frame_.int_constant(step.operand) : nullptr;
      after = state.with_pushed(constant != nullptr ? Held{constant, constant->facts}
                                                    : state.at(scope.first_local + step.operand));
      step = step.next_bci < block.end ? decode(scope.method.code, step.next_bci) : Bytecode{Op::goto_};
    }
    const std::span<const int> next = scope.graph.successors(block);
    if (step.op == Op::goto_) return edge_to_block(scope, next[0], after, frequency);
    if (is_return(step.op) && returns_as_it_is(scope, after)) return edge_to_caller(scope, after, frequency);
    if (tests_for_zero(step.op) && after.top().value->is_constant) {
      const int successor = next[successor_for(step.op, *after.top().value)];
      after.pop_int();
      return edge_to_block(scope, successor, after, frequency);
    }
  }
  state.drop_if([&](const Held& held) { return scope.is_dead_in(block, held.slot); });
  return edge_to(scope.joins[index], state, frequency);
}

// Pops an inlined method's frame, and leaves its result in place of the arguments.
Edge& Paths::edge_to_caller(const Scope& scope, Snapshot state, float frequency) {
  const int result_slots = slot_count(scope.method.return_type);
  state.pop_frame(scope.first_local, result_slots);

  const Scope& caller = *scope.caller;
  const Op next = caller.lookahead().op;
  if (result_slots == 1 && tests_for_zero(next) && state.top().value->is_constant &&
      options.jit.allows(Optimization::JumpThreading)) {
    const int successor = caller.successor(successor_for(next, *state.top().value));
    state.pop_int();
    return edge_to_block(caller, successor, state, frequency);
  }
  return edge_to(*scope.after_call, state, frequency);
}

Label Paths::label_of(Edge& edge) {
  if (edge.label.is_valid()) return edge.label;
  if (edge.to->loop_state == nullptr) return edge.label = as_.new_label();
  ParallelMove moves = back_edge_moves(edge);
  if (moves.empty()) return edge.to->loop_start;
  const ColdPath cold(as_, edge.label = as_.new_label());
  moves.emit(as_);
  as_.jmp(edge.to->loop_start);
  return edge.label;
}

ParallelMove Paths::back_edge_moves(const Edge& edge) {
  return moves_between(edge.state, *edge.to->loop_state, frame_);
}

// --- Jumps ---

void Paths::jump(Edge& edge) {
  is_reachable_ = false;
  if (edge.to->loop_state == nullptr) {
    open_edge_ = &edge;
    return;
  }
  back_edge_moves(edge).emit(as_);
  as_.jmp(edge.to->loop_start);
}

// If nothing else leads to the join, compiling simply goes on, and no snapshot is ever taken.
void Paths::jump(Join& join) {
  jump(edge_to(join, join.loop_state != nullptr ? frame_.snapshot() : Snapshot{}, frequency_));
}

void Paths::jump_to_block(const Scope& scope, int index) {
  Join& join = scope.joins[index];
  const bool is_next =
      scope.block == &scope.graph.blocks[index] || scope.block + 1 == &scope.graph.blocks[index];
  if ((is_next && join.edges == nullptr) || !may_thread_through(scope, scope.graph.blocks[index]))
    return jump(join);
  jump(edge_to_block(scope, index, frame_.snapshot(), frequency_));
}

// The edge that comes second may fall through, or do its moves in line. So that is a back edge that has
// moves, or else the one whose join comes next in the hot code.
void Paths::jump_either(CondCode condition, Edge& if_true, Edge& if_false) {
  const auto urgency = [&](const Edge& edge) {
    if (edge.to->loop_state == nullptr) return edge.to->rank;
    return back_edge_moves(edge).empty() ? INT32_MAX : INT32_MIN;
  };
  bool true_is_second = urgency(if_true) < urgency(if_false);
  if (if_true.to->loop_state == nullptr && if_false.to->loop_state == nullptr && !as_.is_out_of_line()) {
    if (is_much_rarer(if_true.frequency, if_false.frequency)) true_is_second = false;
    if (is_much_rarer(if_false.frequency, if_true.frequency)) true_is_second = true;
  }
  as_.j(true_is_second ? x86::negateCond(condition) : condition,
        label_of(true_is_second ? if_false : if_true));
  jump(true_is_second ? if_true : if_false);
}

void Paths::close_open_edge() {
  if (snapshot_open_edge() != nullptr) as_.jmp(label_of(*std::exchange(open_edge_, nullptr)));
}

// --- Joins ---

void Paths::enter(Join& join) {
  is_reachable_ = join.edges != nullptr;
  if (!is_reachable_) return;
  if (open_edge_ != nullptr && open_edge_->to != &join) close_open_edge();
  if (Edge& only = *join.edges; only.next == nullptr) {
    if (only.label.is_valid()) as_.bind(only.label);
    if (only.state.is_taken()) frame_.restore(only.state);
    frequency_ = only.frequency;
  } else {
    merge_edges(join, snapshot_open_edge());
  }
  frame_.release_registers();
  join.edges = nullptr;
  open_edge_ = nullptr;
}

void Paths::merge_edges(Join& join, const Edge* falling) {
  const Snapshot merged = merged_state(join, primary_edge(join, falling));
  frequency_ = frequency_of(join);

  const Label start = as_.new_label();
  ArenaVector<Label> without_moves;
  bool falls_through = falling != nullptr;
  if (falls_through) moves_between(falling->state, merged, frame_).emit(as_);
  for (const Edge* edge = join.edges; edge != nullptr; edge = edge->next) {
    if (!edge->label.is_valid()) continue;
    ParallelMove moves = moves_between(edge->state, merged, frame_);
    if (moves.empty()) {
      without_moves.push_back(edge->label);
    } else if (edge->frequency < tuning::kRareEdgeShare * frequency_) {
      const ColdPath cold(as_, edge->label);
      moves.emit(as_);
      as_.jmp(start);
    } else {
      if (std::exchange(falls_through, true)) as_.jmp(start);
      as_.bind(edge->label);
      moves.emit(as_);
    }
  }
  as_.bind(start);
  for (const Label label : without_moves) as_.bind(label);
  frame_.restore(merged);
}

bool Paths::is_rare(const Join& join) const {
  return open_edge_ != nullptr && !as_.is_out_of_line() &&
         is_much_rarer(frequency_of(join), open_edge_->frequency);
}

Edge* Paths::snapshot_open_edge() {
  if (open_edge_ != nullptr && !open_edge_->state.is_taken()) open_edge_->state = frame_.snapshot();
  return open_edge_;
}

}  // namespace tamp::jit::templates
