// The ways into the interpreter: a call, and frames that compiled code hands back.
#include "interp/interpreter.h"

#include <algorithm>
#include <vector>

#include "interp/frame_roots.h"
#include "interp/frames.h"
#include "interp/handlers/handlers.h"
#include "interp/tiering.h"
#include "runtime/base/check.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"

namespace tamp::interp {
namespace {

// The position of a resumed frame that is inside a call. Its own translation of that call may expect operands
// to be in locals that compiled code has let die, so the return lands here and jumps to an entry.
struct Landing {
  Call call;
  Goto next;
};

Landing landing_for(const FrameImage& image) {
  const Method& method = *image.method;
  const Bytecode bytecode = decode(method.code, image.bci);
  const Symbol descriptor = method.holder->constants->member_descriptor(bytecode.operand);
  const int depth = static_cast<int>(image.operands.size());

  Landing landing;
  landing.call.bci = image.bci;
  landing.call.result = operand_offset(depth);
  landing.call.result_slots = slot_count(return_type(descriptor.text()));
  landing.next.bci = bytecode.next_bci;  // it polls, and by then the result has replaced the arguments
  landing.next.handler = goto_handler();
  landing.next.target =
      TranslatedCode::of(*image.method).entry_at(bytecode.next_bci, depth + landing.call.result_slots);
  return landing;
}

// Returns where a callee's locals start.
Slot* push_image(Thread& thread, Slot* locals, const FrameImage& image) {
  Frame* frame = frame_above(locals, *image.method);
  std::fill(std::copy(image.locals.begin(), image.locals.end(), locals), locals + image.method->max_locals,
            Slot{});
  *frame = {.caller = thread.top_frame,
            .method = image.method,
            .locked = image.method->flags.is_synchronized() ? image.locked : nullptr};
  Slot* end = std::copy(image.operands.begin(), image.operands.end(), frame->operands());
  publish(thread, *frame);
  return end;
}

// The frames exist already, so they may use the slot stack's reserve.
bool has_room_for(const Thread& thread, std::span<const FrameImage> images) {
  const Slot* end = first_free_slot(thread) + kFrameSlots;
  for (const FrameImage& image : images) end += frame_slots(*image.method);
  return end <= thread.bounds.slots + thread.bounds.slot_bytes / sizeof(Slot);
}

class RegisterInterpreter final : public Interpreter {
 public:
  Result<Slot> run(Thread& thread, Method& method, const Slot* arguments) override {
    if (should_run_compiled(method)) return tiers.compiler->run(thread, method, arguments);
    TranslatedCode& code = TranslatedCode::of(method);
    Frame& boundary = prepare_boundary(thread);
    Slot* locals = boundary.operands();
    for (int i = 0; i < method.argument_slots; i++) locals[i] = arguments[i];
    push_frame(thread, &boundary, frame_above(locals, method), code);
    return execute(thread, boundary, code.start());
  }

  Result<Slot> resume(Thread& thread, std::span<const FrameImage> images, Resumption resumption,
                      Slot returned) override {
    CHECK(has_room_for(thread, images));
    const Boundary scope(thread, first_free_slot(thread));
    Frame& boundary = prepare_boundary(thread);

    std::vector<Landing> landings(images.size() - 1);
    Slot* locals = boundary.operands();
    for (size_t i = 0; i < landings.size(); i++) {
      locals = push_image(thread, locals, images[i]);
      landings[i] = landing_for(images[i]);
      thread.top_frame->position = &landings[i].call;
    }
    const FrameImage& last = images.back();
    push_image(thread, locals, last);
    if (thread.pending_exception != nullptr) {
      Instruction thrower;
      thrower.bci = last.bci;
      thread.top_frame->position = &thrower;
      return execute(thread, boundary, unwind(thread).ip);
    }
    if (resumption == Resumption::AtEntry)
      return execute(thread, boundary, TranslatedCode::of(*last.method).start());
    if (resumption == Resumption::AfterCall) {
      Landing landing = landing_for(last);
      return execute(thread, boundary, finish_call(*thread.top_frame, landing.call, returned).ip);
    }
    const int depth = static_cast<int>(last.operands.size());
    return execute(thread, boundary, TranslatedCode::of(*last.method).entry_at(last.bci, depth));
  }

  int bci_of(const Frame& frame) const override { return position_of(frame).bci; }

  void add_roots(Frame& frame, const Slot* slots_above, RootSet& roots) const override {
    add_frame_roots(frame, slots_above, roots);
  }
};

}  // namespace
}  // namespace tamp::interp

namespace tamp {

Interpreter& make_interpreter() {
  static constinit interp::RegisterInterpreter interpreter;
  return interpreter;
}

}  // namespace tamp
