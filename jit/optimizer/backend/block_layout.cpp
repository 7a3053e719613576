#include "jit/optimizer/backend/block_layout.h"

#include "jit/optimizer/optimizer_tuning.h"

namespace tamp::jit::optimizer {

BlockLayout::BlockLayout(Assembler& assembler, const Graph& graph)
    : as_(assembler), targets_(graph.blocks.size()) {
  for (Target& target : targets_) target.label = as_.new_label();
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
void BlockLayout::begin(const Block& block, Section section) {
  if (section == Section::Hot && cold_) {
    close_jump(nullptr);
    cold_.reset();
  } else if (section == Section::Cold && !cold_) {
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
