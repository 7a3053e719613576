// The JVM's view of one traced frame. Slots do not say what they hold, so this follows the bytecodes that
// run. Invariant: it has a kind for each local and operand that the frame's next bytecode may read.
#pragma once

#include <string>
#include <vector>

#include "runtime/classfile/bytecode.h"
#include "runtime/meta/frame.h"

namespace tamp::interp {

class FrameView {
 public:
  explicit FrameView(Frame& frame);  // it holds just its arguments

  Frame& frame() const { return frame_; }
  const Method& method() const { return *frame_.method; }

  void apply(const Bytecode& completed);
  void enter_handler();

  // Counting values from the top of the stack, not slots.
  std::string operand_text(int depth) const;
  Slot slot_below_top(int slots) const { return frame_.operands()[stack_.size() - slots]; }
  // The variable that last had this slot, if its scope has ended at `bci`.
  std::string former_name(int local, int bci) const;

  // Before the bytecode at `bci`.
  std::string locals_text(int bci);
  std::string stack_text() const;

 private:
  struct Content {
    enum class Use : uint8_t { Nothing, Value, SecondHalf, ReturnAddress };
    Use use = Use::Nothing;
    Kind kind = Kind::Void;
  };

  void push(Kind kind);
  void pop(int slots) { stack_.resize(stack_.size() - slots); }
  void store(int local, int slots);
  std::string local_text(int local, int bci);
  static std::string content_text(Content content, Slot slot);

  Frame& frame_;
  std::vector<Content> locals_;
  std::vector<Content> stack_;
  std::vector<std::string> names_;  // the latest that each local has had
};

}  // namespace tamp::interp
