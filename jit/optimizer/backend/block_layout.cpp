#include "jit/optimizer/backend/block_layout.h"

#include "jit/optimizer/backend/liveness.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/plan/jit_tuning.h"
#include "runtime/base/options.h"

namespace tamp::jit::optimizer {
namespace {

// In line, the likely way has to jump over it. Out of line, it takes two jumps itself.
bool begins_detour(const Block& block) {
  const Block& from = *block.predecessors.front();
  if (block.predecessors.size() > 1 || !from.end->is(Opcode::Branch) || from.loop != block.loop) return false;
  const bool stay_in_loop = from.successors[0]->loop == from.successors[1]->loop;
  return stay_in_loop && block.chance < tuning::kRareEdgeShare;
}

}  // namespace

BlockLayout::BlockLayout(Assembler& assembler, const Graph& graph)
    : as_(assembler), targets_(graph.blocks.size()) {
  for (const Block* block : graph.blocks) {
    Target& target = targets_[block->index];
    target.label = as_.new_label();
    if (block->dominator == nullptr || !options.jit.allows(Optimization::BlockLayout)) continue;
    const Block& dominator = *block->dominator;
    const bool continues_detour = targets_[dominator.index].is_aside && dominator.loop == block->loop;
    target.is_aside = continues_detour || begins_detour(*block);
  }
}

const Block* BlockLayout::destination(const Block* block) const {
  while (block != nullptr && targets_[block->index].passes_to != nullptr)
    block = targets_[block->index].passes_to;
  return block;
}

Label BlockLayout::label_of(const Block& block) const { return targets_[destination(&block)->index].label; }

// If neither target comes next, the likelier takes the first of the two jumps.
void BlockLayout::close_jump(const Block* next) {
  auto [otherwise, if_true, condition] = std::exchange(open_jump(), {});
  if (if_true != nullptr) {
    if (destination(if_true) == next ||
        (destination(otherwise) != next && otherwise->chance > if_true->chance)) {
      std::swap(if_true, otherwise);
      condition = x86::negateCond(condition);
    }
    as_.j(condition, label_of(*if_true));
  }
  if (otherwise != nullptr && destination(otherwise) != next) as_.jmp(label_of(*otherwise));
}

// The slow paths of hot code come between two runs of cold blocks, so no jump stays open from one to the
// next.
void BlockLayout::begin(const Block& block) {
  const bool is_out_of_line = is_cold(block) || targets_[block.index].is_aside;
  if (!is_out_of_line && cold_) {
    close_jump(nullptr);
    cold_.reset();
  } else if (is_out_of_line && !cold_) {
    cold_.emplace(as_);
  }
  close_jump(&block);
  Target& target = targets_[block.index];
  if (target.is_aligned) as_.align(asmjit::AlignMode::kCode, tuning::kOptimizedLoopAlignment);
  as_.bind(target.label);
  for (const Label alias : target.aliases) as_.bind(alias);
  target.is_bound = true;
}

void BlockLayout::pass_over(const Block& block, const Block& next) {
  Target& skipped = targets_[block.index];
  Target& target = targets_[destination(&next)->index];
  skipped.passes_to = &next;
  skipped.aliases.push_back(skipped.label);
  for (const Label alias : skipped.aliases) {
    if (target.is_bound)
      as_.bind_with(alias, target.label);
    else
      target.aliases.push_back(alias);
  }
}

void BlockLayout::finish() {
  close_jump(nullptr);
  cold_.reset();
  close_jump(nullptr);
}

}  // namespace tamp::jit::optimizer
