// Follows the two chains of frames that runtime/meta/frame.h describes.
#include "runtime/vm/execution/stack_walk.h"

#include "runtime/vm/execution/slot_stack.h"

namespace tamp {

StackWalk::StackWalk(const Thread& thread) : machine_frame_(thread.compiled_exit), frame_(thread.top_frame) {
  next();
}

void StackWalk::next() {
  while (!next_compiled()) {
    if (!frame_) {
      current_ = {};
      return;
    }
    const Frame& frame = *std::exchange(frame_, frame_->caller);
    if (is_boundary(frame)) {
      machine_frame_ = frame.compiled_caller;
      current_ = {frame.method, 0, Tier::Native, nullptr, &frame};
      if (frame.method && !frame.method->is_selection_failure) return;
    } else if (frame.position) {
      current_ = {frame.method, tiers.interpreter->bci_of(frame), Tier::Interpreted, nullptr, &frame};
      return;
    }
  }
}

bool StackWalk::next_compiled() {
  if (!position_ && machine_frame_) {
    callee_ = machine_frame_;
    position_ = tiers.compiler->position_at(callee_->place_in_caller());
    machine_frame_ = position_ ? machine_frame_->caller : nullptr;
  }
  if (!position_) return false;
  current_ = {position_->method, position_->bci, position_->caller ? Tier::Inlined : Tier::Compiled,
              callee_,           nullptr,        position_};
  position_ = position_->caller;
  return true;
}

}  // namespace tamp
