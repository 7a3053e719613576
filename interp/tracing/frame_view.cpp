#include "interp/tracing/frame_view.h"

#include <fmt/core.h>

#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/flow.h"
#include "runtime/inspect/bytecode_text.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/vm/execution/slot_stack.h"

namespace tamp::interp {

FrameView::FrameView(Frame& frame)
    : frame_(frame), locals_(frame.method->max_locals), names_(frame.method->max_locals) {
  if (!method().flags.is_static()) push(Kind::Reference);
  for (const std::string_view parameter : Parameters(method().descriptor.text()))
    push(kind_of(type_of(parameter[0])));
  store(0, static_cast<int>(stack_.size()));
}

// --- Following the bytecodes ---

void FrameView::push(Kind kind) {
  if (slot_count(kind) > 0) stack_.push_back({Content::Use::Value, kind});
  if (slot_count(kind) > 1) stack_.push_back({Content::Use::SecondHalf});
}

// Overwriting either half of a long or double ends all of it (JVMS 2.6.1).
void FrameView::store(int local, int slots) {
  const auto is_second_half = [&](size_t at) {
    return at < locals_.size() && locals_[at].use == Content::Use::SecondHalf;
  };
  if (is_second_half(local)) locals_[local - 1] = {};
  if (is_second_half(local + slots)) locals_[local + slots] = {};
  for (int i = 0; i < slots; i++) {
    locals_[local + i] = stack_[stack_.size() - slots + i];
    names_[local + i].clear();
  }
  pop(slots);
}

void FrameView::apply(const Bytecode& completed) {
  if (completed.stores_local()) {
    store(completed.operand, slot_count(completed.local_kind()));
  } else if (completed.op == Op::jsr) {
    stack_.push_back({Content::Use::ReturnAddress});
  } else if (is_shuffle(completed.op)) {
    shuffle(completed.op, stack_);
  } else {
    const StackEffect effect = stack_effect(completed, method().constants());
    pop(effect.popped_slots);
    push(effect.pushed);
  }
}

void FrameView::enter_handler() {
  stack_.clear();
  push(Kind::Reference);
}

// --- Text ---

std::string FrameView::content_text(Content content, Slot slot) {
  if (content.use == Content::Use::ReturnAddress) return fmt::format("return address {}", slot.as<jint>());
  return inspect::value_text(content.kind, slot);
}

std::string FrameView::operand_text(int depth) const {
  size_t at = stack_.size();
  for (int values = 0; values <= depth; values++)
    at -= stack_[at - 1].use == Content::Use::SecondHalf ? 2 : 1;
  return content_text(stack_[at], frame_.operands()[at]);
}

std::string FrameView::former_name(int local, int bci) const {
  return inspect::local_name(method(), local, bci).empty() ? names_[local] : "";
}

std::string FrameView::local_text(int local, int bci) {
  const Content content = locals_[local];
  if (content.use == Content::Use::Nothing) return fmt::format("[{}] unset", local);
  const std::string slots =
      slot_count(content.kind) == 2 ? fmt::format("[{}-{}]", local, local + 1) : fmt::format("[{}]", local);
  const std::string value = content_text(content, locals_of(frame_)[local]);
  if (const std::string name = inspect::local_name(method(), local, bci); !name.empty())
    return fmt::format("{} {} = {}", slots, names_[local] = name, value);
  if (names_[local].empty()) return fmt::format("{} {}", slots, value);
  return fmt::format("{} {} (left by {})", slots, value, names_[local]);
}

std::string FrameView::locals_text(int bci) {
  std::string text;
  for (int local = 0; local < method().max_locals; local++) {
    if (locals_[local].use != Content::Use::SecondHalf)
      text += (text.empty() ? "" : "  ") + local_text(local, bci);
  }
  return text.empty() ? "none" : text;
}

std::string FrameView::stack_text() const {
  std::string text;
  for (size_t at = 0; at < stack_.size(); at++) {
    if (stack_[at].use == Content::Use::SecondHalf)
      text += " (2 slots)";
    else
      text += (at == 0 ? "" : ", ") + content_text(stack_[at], frame_.operands()[at]);
  }
  return fmt::format("[{}]", text);
}

}  // namespace tamp::interp
