#include "jit/code/deoptimization.h"

#include <alloca.h>

#include <algorithm>

#include "jit/code/code_cache.h"
#include "jit/code/installation.h"
#include "jit/diagnostics/log.h"
#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "runtime/base/check.h"
#include "runtime/meta/field.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {
namespace {

void learn_from(CompiledCode& code, const Exit& exit) {
  Method& method = *exit.position->method;
  const int bci = exit.position->bci;
  const std::lock_guard guard(compiler_lock);
  if (code.is_discarded) return;
  discard(code);
  MethodProfile::of(method).note(bci,
                                 exit.reason == ExitReason::Unreached ? Note::Reached : Note::GuardFailed);
  if (exit.reason != ExitReason::NowResolved) JitRecord::of(method).wrong_guesses++;
  log_discard(code, *exit.position, describe(exit.reason));
}

void fill_slots(Thread& thread, const CompiledCode& code, const Exit& exit, MachineFrame& stub_frame,
                std::span<Slot> slots) {
  for (const ExitValue& step : code.exit_values.subspan(exit.first_value, exit.value_count)) {
    Slot& slot = slots[step.slot];
    const auto address = static_cast<uintptr_t>(step.index);
    switch (step.in) {
      case ExitValue::In::Register: slot = cell_of(stub_frame, step.index); break;
      case ExitValue::In::Cell: slot = cell_of(*stub_frame.caller, step.index); break;
      case ExitValue::In::Constant: slot = code.constants[step.index]; break;
      case ExitValue::In::Slot: slot = slots[step.index]; break;
      case ExitValue::In::NewObject:
        slot = Slot::of(&allocate_overdue(thread, *reinterpret_cast<Class*>(address)));
        break;
      case ExitValue::In::Field: {
        const Field& field = *reinterpret_cast<const Field*>(address);
        slots[exit.slot_count].store(field.type, *slot.as<Object*>(), field.offset);
      }
    }
  }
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

const char* describe(ExitReason reason) {
  switch (reason) {
    case ExitReason::Unreached: return "a new path was taken";
    case ExitReason::UnexpectedClass: return "a new class turned up";
    case ExitReason::Overridden: return "an inlined method was overridden";
    case ExitReason::NowResolved: return "its references are resolved now";
    case ExitReason::OutOfBounds: return "an index may be out of bounds";
    case ExitReason::NewTarget: return "a call site has a new target";
    case ExitReason::Stress: return "-Xjit:stress=guards";
  }
  UNREACHABLE();
}

Result<Slot> leave_to_interpreter(Thread& thread) {
  MachineFrame& stub_frame = *thread.compiled_exit;
  MachineFrame& frame = *stub_frame.caller;
  CompiledCode& code = *code_at(stub_frame.return_address);
  const Exit& exit = *code.exit_at(stub_frame.return_address);
  if (exit.reason != ExitReason::Stress) learn_from(code, exit);

  thread.compiled_exit = &frame;  // so that stack walks go on from its caller

  // No safepoint comes, and nothing fails, before the interpreter has its frames. So no handler is passed
  // over.
  const size_t count = exit.slot_count + exit.temporary_count;
  std::span slots(static_cast<Slot*>(alloca(count * sizeof(Slot))), count);
  std::fill(slots.begin(), slots.end(), Slot{});
  fill_slots(thread, code, exit, stub_frame, slots);

  FrameImage images[tuning::kMaxForcedInlineDepth + 1];
  return tiers.interpreter->resume(thread, split(slots.first(exit.slot_count), *exit.position, images));
}

}  // namespace tamp::jit
