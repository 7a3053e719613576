#include "runtime/inspect/sampling/stack_capture.h"

#include <unwind.h>

#include "runtime/inspect/compilation_report.h"
#include "runtime/vm/execution/slot_stack.h"
#include "runtime/vm/threads/continuations.h"

namespace tamp::inspect {
namespace {

constexpr uint8_t kPushRbp = 0x55, kRet = 0xc3;
constexpr int kDwarfRbp = 6;
constexpr int kFramelessStubWords = 3;  // what a stub without a frame may push, with its return address

// Where the return address is, in words above rsp, while rbp is still or again the caller's; otherwise -1.
int return_address_outside_frame(const uint8_t* pc, const void* const* rsp, const MachineFrame* rbp) {
  if (*pc == kPushRbp || *pc == kRet) return 0;
  return rsp[0] == rbp && pc[-1] == kPushRbp ? 1 : -1;
}

// Generated code has no unwinding tables, so unwinding ends at its first frame, if there is one near.
struct LastUnwound {
  const void* interrupted_pc;
  const void* pc = nullptr;
  const MachineFrame* frame = nullptr;
  int depth = 0;  // 1 at the interrupted frame

  static _Unwind_Reason_Code visit(_Unwind_Context* context, void* untyped) {
    auto& last = *static_cast<LastUnwound*>(untyped);
    last.pc = reinterpret_cast<const void*>(_Unwind_GetIP(context));
    if (last.depth == 0 && last.pc != last.interrupted_pc) return _URC_NO_REASON;  // the handler's own
    last.frame = reinterpret_cast<const MachineFrame*>(_Unwind_GetGR(context, kDwarfRbp));
    return ++last.depth < tuning::kUnwoundFrames ? _URC_NO_REASON : _URC_NORMAL_STOP;
  }
};

}  // namespace

void StackCapture::add(Step step) {
  if (is_full()) {
    steps_[size_ - 1] = {Step::Kind::Omitted};
  } else {
    steps_[size_++] = step;
  }
}

// False in the moment between a continuation's becoming the current thread and the switch to its stack.
bool StackCapture::find_stack_end(const Thread& thread) {
  stack_end_ = thread.continuation != nullptr ? stack_end_around(*thread.continuation, this)
                                              : thread.machine_stack_end;
  return stack_end_ != nullptr;
}

void StackCapture::add_java_stack(const mcontext_t* interrupted) {
  const Thread& thread = Thread::current();
  if (!find_stack_end(thread)) return;
  const Frame* top = thread.top_frame;
  const size_t size_before = size_;
  if (thread.compiled_exit != nullptr) {
    const bool is_being_handed_over = is_boundary(*top) && top->compiled_caller == thread.compiled_exit;
    if (!is_being_handed_over) add_machine_frames(thread.compiled_exit);
  } else if (interrupted != nullptr && tiers.compiler != nullptr && !(top->method && is_boundary(*top))) {
    add_running_code(*interrupted);
  }
  const bool is_in_compiled_code = size_ != size_before;
  if (interrupted != nullptr && !is_in_compiled_code && !is_boundary(*top) &&
      thread.running_shortcut != nullptr)
    add({Step::Kind::Interpreted, thread.running_shortcut});

  for (const Frame* frame = top; frame != nullptr; frame = frame->caller) {
    if (is_full()) return add({Step::Kind::Omitted});
    if (is_boundary(*frame)) {
      if (frame->method != nullptr) add({Step::Kind::Native, frame->method});
      add_machine_frames(frame->compiled_caller);
    } else if (frame->position != nullptr ||
               (frame == top && !is_in_compiled_code)) {  // the running frame may have saved none
      add({Step::Kind::Interpreted, frame->method});
    }
  }
}

// The thread is in a compiled method, in a stub, in C++ that compiled code has called directly, or else in
// the interpreter, which adds nothing here.
void StackCapture::add_running_code(const mcontext_t& interrupted) {
  const auto* pc = reinterpret_cast<const uint8_t*>(interrupted.gregs[REG_RIP]);
  const auto* rsp = reinterpret_cast<const void* const*>(interrupted.gregs[REG_RSP]);
  const auto* rbp = reinterpret_cast<const MachineFrame*>(interrupted.gregs[REG_RBP]);
  if (jit_queries.is_compiled(pc)) {
    add({Step::Kind::Compiled, pc});
    const int word = return_address_outside_frame(pc, rsp, rbp);
    if (word >= 0 && !jit_queries.is_compiled(rsp[word])) return;
    if (word >= 0) add_compiled_caller(rsp[word]);
    return add_machine_frames(rbp);
  }

  LastUnwound last = {pc};
  _Unwind_Backtrace(LastUnwound::visit, &last);
  if (jit_queries.is_compiled(last.pc)) {
    add_compiled_caller(last.pc);
    add_machine_frames(last.frame);
  } else if (last.depth == 1) {  // a stub
    for (int word = 0; word < kFramelessStubWords && rsp + word < static_cast<const void*>(rbp); word++) {
      if (!jit_queries.is_compiled(rsp[word])) continue;
      add_compiled_caller(rsp[word]);
      break;
    }
    add_machine_frames(rbp);
  }
}

// The byte before a return address belongs to the call.
void StackCapture::add_compiled_caller(const void* return_address) {
  add({Step::Kind::Compiled, static_cast<const uint8_t*>(return_address) - 1});
}

void StackCapture::add_machine_frames(const MachineFrame* frame) {
  for (const void* callee = this; is_on_stack(frame, callee) && !is_full(); frame = frame->caller) {
    if (!jit_queries.is_compiled(frame->place_in_caller())) return;
    add_compiled_caller(frame->place_in_caller());
    callee = frame;
  }
}

bool StackCapture::is_on_stack(const MachineFrame* frame, const void* above) const {
  return frame > above && frame <= static_cast<const MachineFrame*>(stack_end_) - 1;
}

}  // namespace tamp::inspect
