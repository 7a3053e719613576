#include "jit/code/deoptimization.h"

#include <alloca.h>

#include <algorithm>

#include <bit>
#include "jit/code/code_cache.h"
#include "jit/code/installation.h"
#include "jit/diagnostics/log.h"
#include "jit/plan/jit_record.h"
#include "runtime/base/arithmetic.h"
#include "runtime/base/check.h"
#include "runtime/meta/profile.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/slot_stack.h"
#include "runtime/vm/threads/monitors.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {
namespace {

void leave_notes(const CompiledCode& code, const Exit& exit) {
  using enum ExitReason;
  const auto note = [](const CodePosition& at, Note event) {
    MethodProfile::of(*at.method).note(at.bci, event);
  };
  switch (exit.reason) {
    case Unreached: return note(*exit.position, Note::Reached);
    case Subclassed: return;
    case UnexpectedClass:
    case Overridden:
    case NowResolved:
    case OutOfBounds:
    case NewTarget: return note(*exit.position, Note::GuardFailed);
    case NullCheck:
    case BoundsCheck:
    case DivisorCheck:
    case CastCheck:
    case StoreCheck: return note(*exit.position, Note::Threw);
    case Exception:
      for (const CodePosition* at = exit.position; at != nullptr; at = at->caller) note(*at, Note::Threw);
      return;
    case HoistedGuard:
    case WrongTypeHint:
      return JitRecord::of(*code.method)
          .add_failure(*reinterpret_cast<const Method*>(uintptr_t{exit.blamed_method}), exit.blamed_bci);
    case Stress:
    case Debugger:
    case AfterCall:
    case AtPoll:
    case AtEntry:
    case AfterLock:
    case AfterThrow: UNREACHABLE();
  }
}

// `culprit` may be null.
void learn_from(CompiledCode& code, const Exit& exit, const Object* culprit) {
  if (exit.reason >= ExitReason::Stress) return;
  const std::lock_guard guard(compiler_lock);
  leave_notes(code, exit);
  if (code.is_discarded) return;
  discard(code);
  if (exit.reason != ExitReason::NowResolved && !blames_other_position(exit.reason))
    JitRecord::of(*exit.position->method).wrong_guesses++;
  log_discard(code, *exit.position, describe(exit.reason), culprit != nullptr ? &culprit->type() : nullptr);
}

Object& rebuild_box(Thread& thread, const Slot* recipe_words, Slot value) {
  BoxRecipe::Words words;
  std::copy_n(recipe_words, words.size(), words.begin());
  const auto recipe = std::bit_cast<BoxRecipe>(words);
  const jlong number = recipe.value_type == Type::Long ? value.as<jlong>() : value.as<jint>();
  const uint64_t index = java::bits(java::sub(number, recipe.lowest_cached));
  if (recipe.cache != nullptr && index < static_cast<uint64_t>(recipe.cache->length))
    return *HeapRef(*recipe.cache, layout::kArrayElements + index * size_of(Type::Reference)).load();
  Object& box = allocate_overdue(thread, *recipe.box_class);
  value.store(recipe.value_type, box, recipe.value_offset);
  return box;
}

// What a step that needs no other slot leaves in its own, which held `earlier`.
Slot plain_value(const CompiledCode& code, const ExitValue& step, const MachineFrame& callee, Slot earlier) {
  switch (step.in) {
    case ExitValue::In::Register: return cell_of(callee, static_cast<int>(step.index));
    case ExitValue::In::Cell: return cell_of(*callee.caller, static_cast<int>(step.index));
    case ExitValue::In::Constant: return code.constants[step.index];
    default: return Slot::of(earlier.as<uint32_t>() + step.index);
  }
}

void fill_slots(Thread& thread, const CompiledCode& code, const Exit& exit, MachineFrame& stub_frame,
                std::span<Slot> slots) {
  using In = ExitValue::In;
  const Slot& carried = slots[exit.slot_count + Exit::kCarrier];
  for (const ExitValue& step : code.exit_values.subspan(exit.first_value, exit.value_count)) {
    Slot& slot = slots[step.slot];
    const auto* type = reinterpret_cast<const Class*>(uintptr_t{step.index});
    switch (step.in) {
      case In::Register:
      case In::Cell:
      case In::Constant:
      case In::Addend: slot = plain_value(code, step, stub_frame, slot); break;
      case In::Slot: slot = slots[step.index]; break;
      case In::NewObject: slot = Slot::of(&allocate_overdue(thread, *type)); break;
      case In::NewArray: slot = Slot::of(&allocate_overdue_array(thread, *type, carried.as<jint>())); break;
      case In::Box: slot = Slot::of(&rebuild_box(thread, &code.constants[step.index], carried)); break;
      case In::Field: carried.store(step.type, *slot.as<Object*>(), step.index); break;
      case In::Lock:
        for (uint32_t i = 0; i < step.index; i++) monitor_enter(thread, *slot.as<Object*>());
        break;
    }
  }
}

Resumption resumption_after(ExitReason reason) {
  switch (reason) {
    case ExitReason::AfterCall: return Resumption::AfterCall;
    case ExitReason::AtEntry: return Resumption::AtEntry;
    case ExitReason::AfterLock: return Resumption::AfterLock;
    default: return Resumption::BeforeBytecode;
  }
}

bool has_taken_over_top_frame(const Thread& thread, const MachineFrame& frame) {
  const Frame& top = *thread.top_frame;
  return code_at(frame.place_in_caller()) == nullptr && !is_boundary(top) && top.position == nullptr;
}

// Cuts the slots into one image for each method, outermost first.
void split(std::span<Slot> slots, const Position& innermost, std::span<FrameImage> images) {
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
}

}  // namespace

const char* describe(ExitReason reason) {
  switch (reason) {
    case ExitReason::Unreached: return "a new path was taken";
    case ExitReason::UnexpectedClass: return "a new class turned up";
    case ExitReason::Subclassed: return "a class got its first subclass";
    case ExitReason::Overridden: return "an inlined method was overridden";
    case ExitReason::NowResolved: return "its references are resolved now";
    case ExitReason::OutOfBounds: return "an index may be out of bounds";
    case ExitReason::NewTarget: return "a call site has a new target";
    case ExitReason::NullCheck: return "a null turned up";
    case ExitReason::BoundsCheck: return "an index was out of bounds";
    case ExitReason::DivisorCheck: return "a divisor was zero";
    case ExitReason::CastCheck: return "a cast failed";
    case ExitReason::StoreCheck: return "an array refused an element";
    case ExitReason::Exception: return "an exception was thrown";
    case ExitReason::HoistedGuard: return "a check that was moved out of a loop failed";
    case ExitReason::WrongTypeHint: return "a value had another class than expected";
    case ExitReason::Stress: return "-Xjit:stress=guards";
    case ExitReason::Debugger: return "a debugger must see an exception";
    case ExitReason::AfterCall:
    case ExitReason::AtPoll:
    case ExitReason::AtEntry:
    case ExitReason::AfterLock:
    case ExitReason::AfterThrow: return "it was asked to";
  }
  UNREACHABLE();
}

Result<Slot> leave_to_interpreter(Thread& thread) {
  MachineFrame& stub_frame = *thread.compiled_exit;
  MachineFrame& frame = *stub_frame.caller;
  CompiledCode& code = *code_at(stub_frame.return_address);
  const Exit& exit = *code.exit_at(stub_frame.return_address);

  if (exit.reason == ExitReason::AtEntry && thread.pending_exception != nullptr) return Thrown{};
  thread.compiled_exit = &frame;  // so that stack walks go on from its caller

  // No safepoint comes, and nothing fails, before the interpreter has its frames. So no handler is passed
  // over.
  const size_t count = exit.slot_count + exit.temporary_count;
  std::span slots(static_cast<Slot*>(alloca(count * sizeof(Slot))), count);
  std::fill(slots.begin(), slots.end(), Slot{});
  fill_slots(thread, code, exit, stub_frame, slots);
  learn_from(code, exit, slots[exit.slot_count + Exit::kCulprit].as<Object*>());

  const size_t depth = inlining_depth(*exit.position) + 1;
  const std::span images(static_cast<FrameImage*>(alloca(depth * sizeof(FrameImage))), depth);
  split(slots.first(exit.slot_count), *exit.position, images);
  CHECK(is_at_site(exit.reason) ||
        (thread.pending_exception != nullptr) == (exit.reason == ExitReason::Exception));
  const Slot returned = cell_of(stub_frame, kRax);
  if (!has_taken_over_top_frame(thread, frame))
    return tiers.interpreter->resume(thread, images, resumption_after(exit.reason), returned);
  tiers.interpreter->take_back(thread, images, resumption_after(exit.reason), returned);
  return Slot{};
}

std::optional<Slot> local_in_caller(const MachineFrame& callee, const Position& position, int local) {
  using In = ExitValue::In;
  const CompiledCode& code = *code_at(callee.place_in_caller());
  const Exit* exit = code.exit_at(callee.place_in_caller());
  if (exit == nullptr) return std::nullopt;
  std::optional<Slot> value;
  for (const ExitValue& step : code.exit_values.subspan(exit->first_value, exit->value_count)) {
    if (step.slot != position.first_slot + local) continue;
    if (step.in > In::Addend || step.in == In::Slot) return std::nullopt;  // the object does not exist yet
    value = plain_value(code, step, callee, value.value_or(Slot{}));
  }
  return value;
}

bool is_caller_opaque(const MachineFrame& callee) {
  const CompiledCode* code = code_at(callee.place_in_caller());
  return code != nullptr && code->exit_at(callee.place_in_caller()) == nullptr;
}

bool deoptimize_caller(const MachineFrame& callee) {
  if (is_caller_opaque(callee)) return false;
  callee.saved_address() = callee.place_in_caller();
  const_cast<MachineFrame&>(callee).return_address = MachineFrame::detour;
  return true;
}

}  // namespace tamp::jit
