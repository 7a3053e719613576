// One method within a compilation: the outermost, or an inlined one. Only the walk changes it.
#pragma once

#include "jit/code/compiled_code.h"
#include "jit/plan/flow_graph.h"
#include "jit/templates/joins.h"
#include "runtime/meta/method.h"
#include "runtime/meta/profile.h"

namespace tamp::jit::templates {

struct Scope {
  Method& method;
  const FlowGraph& graph;
  MethodProfile& profile;
  const Scope* caller;
  Join* after_call;  // where an inlined method returns to
  int first_local;   // slot in the virtual frame
  int depth;
  bool speculates;  // the profile may be trusted: what it has never seen is left to the interpreter

  Join* joins = nullptr;   // one for each block
  Join* unwind = nullptr;  // where exceptions leave a synchronized method
  const Block* block = nullptr;
  Bytecode bytecode = {};
  mutable const Position* last_position = nullptr;

  bool is_synchronized() const { return method.flags.is_synchronized(); }
  int lock_slot() const { return first_local + method.max_locals; }
  int first_operand() const { return lock_slot() + (is_synchronized() ? 1 : 0); }
  bool is_local(int slot) const { return slot >= first_local && slot < lock_slot(); }
  bool is_dead_in(const Block& target, int slot) const {
    return is_local(slot) && !target.live_in.contains(slot - first_local);
  }
  int successor(int index) const { return graph.successors(*block)[index]; }

  // The next bytecode if it is in this block, or else a nop.
  Bytecode lookahead() const {
    return bytecode.next_bci < block->end ? decode(method.code, bytecode.next_bci) : Bytecode{Op::nop};
  }
};

}  // namespace tamp::jit::templates
