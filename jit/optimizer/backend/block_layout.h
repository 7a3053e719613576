// The labels of blocks and the jumps between them. Cold blocks, and unlikely detours, go to a section of
// their own.
//
// Invariant: the last jump of each section stays *open*, and is not emitted until it is clear which block
// comes next there. So a block that turns out to need no code costs no jump either.
#pragma once

#include <optional>

#include "jit/optimizer/graph/graph.h"
#include "jit/x64/assembler.h"

namespace tamp::jit::optimizer {

class BlockLayout {
 public:
  BlockLayout(Assembler& assembler, const Graph& graph);

  void begin(const Block& block);
  // In place of `begin`, for a block without code: what leads there goes on to `next`.
  void pass_over(const Block& block, const Block& next);
  void align(const Block& block) { targets_[block.index].is_aligned = true; }
  void finish();

  Label label_of(const Block& block) const;
  void jump(const Block& to) { open_jump() = {&to}; }
  void branch(CondCode condition, const Block& if_true, const Block& if_false) {
    open_jump() = {&if_false, &if_true, condition};
  }

 private:
  struct Target {
    Label label;
    ArenaVector<Label> aliases;  // of blocks that have been passed over
    const Block* passes_to = nullptr;
    bool is_bound = false, is_aligned = false, is_aside = false;
  };

  struct OpenJump {
    const Block* otherwise = nullptr;
    const Block* if_true = nullptr;
    CondCode condition = {};
  };

  OpenJump& open_jump() { return open_jumps_[cold_ ? 1 : 0]; }
  const Block* destination(const Block* block) const;
  void close_jump(const Block* next);

  Assembler& as_;
  ArenaVector<Target> targets_;
  OpenJump open_jumps_[2];
  std::optional<ColdPath> cold_;
};

}  // namespace tamp::jit::optimizer
