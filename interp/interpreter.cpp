// The ways into the interpreter: a call, and frames that compiled code hands back.
#include "interp/interpreter.h"

#include <algorithm>
#include <vector>

#include "interp/frame_roots.h"
#include "interp/frames.h"
#include "interp/handlers/handlers.h"
#include "interp/linking.h"
#include "interp/rebuilding.h"
#include "interp/tiering.h"
#include "runtime/base/check.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"

namespace tamp::interp {
namespace {

// The frames exist already, so they may use the slot stack's reserve.
bool has_room_for(const Thread& thread, std::span<const FrameImage> images) {
  const Slot* end = first_free_slot(thread) + kFrameSlots;
  for (const FrameImage& image : images) end += frame_slots(*image.method);
  return end <= thread.bounds.slots + thread.bounds.slot_bytes / sizeof(Slot);
}

class RegisterInterpreter final : public Interpreter {
 public:
  Result<Slot> run(Thread& thread, Method& method, const Slot* arguments) override {
    if (should_run_compiled(thread, method)) return tiers.compiler->run(thread, method, arguments);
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

    return execute(thread, boundary,
                   rebuild_frames(thread, boundary.operands(), images, resumption, returned));
  }

  void take_back(Thread& thread, std::span<const FrameImage> images, Resumption resumption,
                 Slot returned) override {
    CHECK(has_room_for(thread, images));
    Frame& taken_over = *thread.top_frame;
    thread.compiled_exit = nullptr;
    thread.top_frame = taken_over.caller;
    thread.handed_back = rebuild_frames(thread, locals_of(taken_over), images, resumption, returned);
  }

  void unlink_calls_to_replaced_methods() override { interp::unlink_calls_to_replaced_methods(); }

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
