// What becomes of virtual objects where paths meet.
//
// An object stays virtual if it is so on every path, with a phi for each member that differs. A phi of
// virtual objects of one shape becomes a virtual object itself. A loop's header assumes that nothing escapes
// or changes in the loop, but for what earlier rounds have learnt, and its latch checks that.
#pragma once

#include "jit/optimizer/passes/virtual_objects.h"

namespace tamp::jit::optimizer {

// A block as one round of escape analysis has made it.
struct RewrittenBlock {
  explicit RewrittenBlock(EscapeRound& round) : objects(round), at_header(round) {}

  // Of a loop: a phi for a member that changes.
  struct MemberPhi {
    Node* name;
    int member;
    Node* phi;
  };

  VirtualObjects objects;  // at its end
  ArenaVector<Node*> phis;
  ArenaVector<std::pair<Node**, Node*>> phi_inputs;  // that are to change
  VirtualObjects at_header;
  ArenaVector<MemberPhi> member_phis;
};

// `blocks` is by index. These may add allocations to the block's predecessors.
void merge_objects(EscapeRound& round, Block& join, std::span<RewrittenBlock> blocks);
void begin_loop(EscapeRound& round, Block& header, std::span<RewrittenBlock> blocks);
void end_loop(EscapeRound& round, Block& header, std::span<RewrittenBlock> blocks);

}  // namespace tamp::jit::optimizer
