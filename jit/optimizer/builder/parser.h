// The walk over a method's blocks and bytecodes, which builds its graph and inlines its calls on the way.
#pragma once

#include <memory>

#include "jit/optimizer/builder/builder.h"
#include "jit/optimizer/builder/hints.h"

namespace tamp::jit::optimizer {

class Parser : public Builder {
 public:
  using Builder::Builder;

  // It reads objects, so the thread is inside Java. It may set `declined_because`.
  void parse_outermost_method();
  // The arguments have been popped. Each return leads to `after`, with its result pushed.
  void parse_inlined_method(Method& callee, std::span<Node* const> arguments, Join& after);

  // To a block of the present scope.
  void jump_to_block(int index);
  const FlowGraph& flow_of(Method& method);

  Hints hints{graph};

 private:
  Scope make_scope(Method& method, const FlowGraph& flow, Join* after_call);
  void receive_arguments();
  void receive_interpreted_frame();
  void parse_blocks();
  void begin_loop(Scope::Target& target, const jit::Loop& loop);
  void close_loop(Scope::Target& target);
  void thread_jumps(Join& join, int bci);
  void parse_from(int bci);
  void parse_bytecode();
  void invoke();

  ArenaVector<std::pair<const Method*, std::unique_ptr<FlowGraph>>> flows_;
};

}  // namespace tamp::jit::optimizer
