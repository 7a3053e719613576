#include "jit/code/deoptimization.h"

#include <alloca.h>
#include <fmt/core.h>

#include <algorithm>

#include "jit/code/code_cache.h"
#include "jit/code/installation.h"
#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "runtime/base/check.h"
#include "runtime/base/options.h"
#include "runtime/object/profile.h"
#include "runtime/vm/thread.h"

namespace tamp::jit {
namespace {

const char* describe(ExitReason reason) {
  switch (reason) {
    case ExitReason::Unreached: return "a new path was taken";
    case ExitReason::UnexpectedClass: return "a new class turned up";
    case ExitReason::Overridden: return "an inlined method was overridden";
    case ExitReason::NowResolved: return "its references are resolved now";
    case ExitReason::OutOfBounds: return "an index was out of bounds";
  }
  UNREACHABLE();
}

void learn_from(CompiledCode& code, const Exit& exit) {
  Method& method = *exit.position->method;
  const int bci = exit.position->bci;
  const std::lock_guard guard(compiler_lock);
  if (code.is_discarded) return;
  discard(code);
  MethodProfile::of(method).note(bci,
                                 exit.reason == ExitReason::Unreached ? Note::Reached : Note::GuardFailed);
  if (exit.reason != ExitReason::NowResolved) JitRecord::of(method).wrong_guesses++;
  if (options.jit.verbose) {
    fmt::print(stderr, "[jit] discarded {}: {} at {} bci {}\n", code.method->qualified_name(),
               describe(exit.reason), method.qualified_name(), bci);
  }
}

Slot read(const ExitValue& value, const CompiledCode& code, MachineFrame& stub_frame) {
  switch (value.in) {
    case ExitValue::In::Register: return cell_of(stub_frame, value.index);
    case ExitValue::In::Cell: return cell_of(*stub_frame.caller, value.index);
    case ExitValue::In::Constant: return code.constants[value.index];
  }
  UNREACHABLE();
}

// Cuts the slots into one image for each method, filling `images` from its end.
std::span<FrameImage> split(std::span<Slot> slots, const Position& innermost, std::span<FrameImage> images) {
  size_t first = images.size();
  for (const Position* position = &innermost; position != nullptr; position = position->outer()) {
    Method& method = *position->method;
    const std::span<Slot> own = slots.subspan(position->first_slot);
    const bool has_lock = method.flags.is_synchronized();
    images[--first] = {.method = &method,
                       .bci = position->bci,
                       .locals = own.first(method.max_locals),
                       .operands = own.subspan(method.max_locals + (has_lock ? 1 : 0)),
                       .locked = has_lock ? own[method.max_locals].as<Object*>() : nullptr};
    slots = slots.first(position->first_slot);
  }
  return images.subspan(first);
}

}  // namespace

Result<Slot> leave_to_interpreter(Thread& thread) {
  MachineFrame& stub_frame = *thread.compiled_exit;
  MachineFrame& frame = *stub_frame.caller;
  CompiledCode& code = *code_at(stub_frame.return_address);
  const Exit& exit = *code.exit_at(stub_frame.return_address);
  learn_from(code, exit);

  // On the machine stack, where the collector sees them.
  const std::span slots(static_cast<Slot*>(alloca(exit.slot_count * sizeof(Slot))), exit.slot_count);
  std::fill(slots.begin(), slots.end(), Slot{});
  for (const ExitValue& value : code.exit_values.subspan(exit.first_value, exit.value_count)) {
    slots[value.slot] = read(value, code, stub_frame);
  }
  // The old frame stays on the stack until the activation ends, and must keep nothing alive.
  for (int reg = 0; reg < kRegisterCount; reg++) cell_of(stub_frame, reg) = {};
  for (int cell = 0; cell < code.cell_count; cell++) cell_of(frame, cell) = {};

  FrameImage images[tuning::kMaxForcedInlineDepth + 1];
  thread.compiled_exit = &frame;  // so that stack walks go on from its caller
  return tiers.interpreter->resume(thread, split(slots, *exit.position, images));
}

}  // namespace tamp::jit
