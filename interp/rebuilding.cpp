#include "interp/rebuilding.h"

#include <algorithm>

#include "interp/handlers/handlers.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/metadata.h"

namespace tamp::interp {

// The position of a rebuilt frame that is inside a call. Its own translation of that call may expect operands
// to be in locals that compiled code has let die, so the return lands here and jumps to an entry.
struct Landing {
  Call call;
  Goto next;
  const Landing* older;
};

namespace {

Call& landing_for(const FrameImage& image) {
  Method& method = *image.method;
  TranslatedCode& code = TranslatedCode::of(method);
  for (const Landing* known = code.landings; known != nullptr; known = known->older)
    if (known->call.bci == image.bci) return const_cast<Call&>(known->call);
  const Bytecode bytecode = decode(method.code, image.bci);
  const int depth = static_cast<int>(image.operands.size());
  Landing& landing = *method.metadata().create<Landing>();
  landing.call.bci = image.bci;
  landing.call.result = operand_offset(depth);
  landing.call.result_slots =
      slot_count(return_type(method.constants().member_descriptor(bytecode.operand).text()));
  landing.next.bci = bytecode.next_bci;  // it polls, and by then the result has replaced the arguments
  landing.next.handler = goto_handler();
  landing.next.target = code.entry_at(bytecode.next_bci, depth + landing.call.result_slots);
  for (landing.older = code.landings; !code.landings.compare_exchange_weak(landing.older, &landing);) {
  }
  return landing.call;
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

Instruction* throw_in_top_frame(Thread& thread, int bci) {
  Instruction thrower;
  thrower.bci = bci;
  thread.top_frame->position = &thrower;
  return unwind(thread).ip;
}

}  // namespace

Instruction* rebuild_frames(Thread& thread, Slot* locals, std::span<const FrameImage> images,
                            Resumption resumption, Slot returned) {
  for (const FrameImage& image : images.first(images.size() - 1)) {
    locals = push_image(thread, locals, image);
    thread.top_frame->position = &landing_for(image);
  }
  const FrameImage& last = images.back();
  push_image(thread, locals, last);
  if (thread.pending_exception != nullptr) return throw_in_top_frame(thread, last.bci);
  TranslatedCode& code = TranslatedCode::of(*last.method);
  const int depth = static_cast<int>(last.operands.size());
  if (resumption == Resumption::AtEntry) return code.start();
  if (resumption == Resumption::AfterCall)
    return finish_call(*thread.top_frame, landing_for(last), returned).ip;
  // No method starts with monitorenter, which needs an operand.
  if (resumption == Resumption::AfterLock && last.bci != 0) return code.entry_at(last.bci + 1, depth - 1);
  return code.entry_at(last.bci, depth);
}

}  // namespace tamp::interp
