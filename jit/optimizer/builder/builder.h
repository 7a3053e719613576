// The state of the walk that turns bytecode into a graph: the present block, and which node each local and
// operand holds there. The functions for each family of bytecodes work through this class.
//
// Invariant: popping leaves a slot's content in place, and a bytecode pushes only after its last guard. So a
// guard can still hand the whole bytecode to the interpreter.
#pragma once

#include "jit/optimizer/graph/block_writer.h"
#include "jit/plan/dependencies.h"
#include "jit/plan/flow_graph.h"
#include "jit/x64/notes.h"
#include "runtime/base/options.h"
#include "runtime/meta/method.h"
#include "runtime/meta/profile.h"

namespace tamp::jit::optimizer {

// A path that has been built as far as `block`, which has no end yet. That is null if it cannot run.
struct Path {
  Block* block = nullptr;
  std::span<Node* const> slots;
  float frequency = 0;
};

// The paths that lead to one place.
using Join = ArenaVector<Path>;

// One method within a compilation: the outermost, or an inlined one.
struct Scope {
  // What the walk knows about one block of bytecode.
  struct Target {
    Join paths;  // once it has been built, the back edges
    bool is_built = false;
    Block* loop_header = nullptr;
    ArenaVector<int> changing_slots;  // one for each phi there
  };

  Method& method;
  const FlowGraph& flow;
  MethodProfile& profile;
  Scope* caller;
  Join* after_call;  // where an inlined method returns to
  int first_local;
  int depth;
  bool speculates;  // the profile may be trusted: what it has never seen is left to the interpreter

  ArenaVector<Target> targets;
  ArenaVector<float> loop_entry_frequencies;  // by depth

  // The present bytecode.
  const jit::Block* block = nullptr;
  Bytecode bytecode = {};
  int slots_before = 0;
  const Position* position = nullptr;  // these two are made on demand
  FrameState* state_before = nullptr;

  bool is_synchronized() const { return method.flags.is_synchronized(); }
  int lock_slot() const { return first_local + method.max_locals; }
  int first_operand() const { return lock_slot() + (is_synchronized() ? 1 : 0); }
  int successor(int index) const { return flow.successors(*block)[index]; }
  bool has(Note event) const { return profile.has(bytecode.bci, event); }
};

// What the builder has done with the calls.
struct InliningRecord {
  ArenaVector<CallDecision> decisions;
  int inlined_bytes = 0;
};

class Builder {
 public:
  Builder(Graph& graph, Dependencies& dependencies, InliningRecord& inlining);

  // --- The present place ---
  bool is_reachable() const { return is_reachable_ && declined_because == nullptr; }
  bool is_too_large() const;
  Block& block() const { return *block_; }
  void begin_bytecode(const Bytecode& next);
  const Bytecode& bytecode() const { return scope->bytecode; }
  const Position* position() { return position_in(*scope); }

  // --- Slots ---
  int size() const { return size_; }
  void resize(int size);
  Node*& slot(int index) { return slots_[index]; }
  void push(Node* value);
  Node* pop();
  void shuffle(Op op);

  // --- Nodes ---
  BlockWriter writer() { return {graph, block_, position()}; }
  // Folds it, and appends it unless that gives another.
  Node* add(Node model, std::span<Node* const> inputs);
  Node* add(const Node& model, std::initializer_list<Node*> inputs = {}) {
    return add(model, std::span(inputs.begin(), inputs.end()));
  }
  Node* add(Opcode op, Kind kind, std::initializer_list<Node*> inputs) {
    return add({.op = op, .kind = kind}, inputs);
  }
  Node* integer(jint value) { return graph.integer(Kind::Int, value); }
  Node* constant(Kind kind, Slot value);
  Node* object(Object* constant_object) { return constant(Kind::Reference, Slot::of(constant_object)); }
  Node* select(const Condition& condition, Node* if_true, Node* if_false);
  Node* truth_of(const Condition& condition) { return select(condition, integer(1), integer(0)); }
  Condition about_class(Relation relation, Node* object, const Class& type) {
    return {{relation}, object, graph.null(), bits_of(&type)};
  }

  // --- Guards ---
  FrameState* state_before_bytecode();
  FrameState* state_of(int slot_count);
  // Gives the proof.
  Node* guard(const Condition& condition, ExitReason reason);
  Node* anchor() { return add({.op = Opcode::Anchor}); }
  // The value with more facts, which also takes its place in the slots.
  Node* refine(Node* value, Node* proof, const Facts& facts);
  // For a type that the way to this place has shown, so that no load from the object moves above it.
  Node* with_type(Node* value, const Facts& facts);
  void deoptimize(ExitReason reason);

  // --- Control flow. Those that give a Path or take none end the present one ---
  void end_with(Node model, std::initializer_list<Node*> inputs = {});
  Path suspend();
  // Ends the block, and gives a path to a new successor for each of `chances`.
  ArenaVector<Path> split(Node model, std::initializer_list<Node*> inputs, std::span<const float> chances);
  std::pair<Path, Path> fork(const Condition& condition, float chance_that_it_holds, float miss_rate = 0);
  void jump(Join& join);
  void resume(const Path& path);
  void enter(Join& join);

  static bool allows(Optimization optimization) { return options.jit.allows(optimization); }

  Graph& graph;
  Dependencies& dependencies;
  InliningRecord& inlining;
  Scope* scope = nullptr;
  float frequency = 1;
  const char* declined_because = nullptr;

 private:
  static const Position* position_in(Scope& scope);
  Node* merged_slot(const Join& join, int slot);
  void end_path();

  Block* block_;
  bool is_reachable_ = true;
  std::span<Node*> slots_;
  int size_ = 0;
  size_t state_values_ = 0;  // in all frame states
};

}  // namespace tamp::jit::optimizer
