#include "runtime/tooling/jvmti/frames.h"

#include "runtime/classfile/slot_kinds.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/threads/virtual_threads.h"
#include "runtime/meta/attributes.h"
#include "runtime/tooling/jvmti/abi.h"
#include "runtime/vm/execution/slot_stack.h"
#include "runtime/vm/execution/tiers.h"

namespace tamp::jvmti {

bool is_hidden_from_agents(const Method& method) { return method.is_hidden && method.flags.is_native(); }

std::vector<Activation> frames_of(const Thread& thread, size_t most) {
  std::vector<Activation> frames;
  for (StackWalk walk(thread); !walk.done() && frames.size() < most; walk.next())
    if (!is_hidden_from_agents(*walk->method)) frames.push_back(*walk);
  return frames;
}

jlong location_of(const Activation& frame) { return frame.tier == Tier::Native ? -1 : frame.bci; }

// A method with subroutines has only its table of variables to go by.
std::vector<Kind> local_kinds(const Activation& frame) {
  const Method& method = *frame.method;
  if (!method.has_code()) return {};
  if (std::optional<SlotKinds> kinds = slot_kinds_at(method.code_and_context(), frame.bci))
    return kinds->locals;
  std::vector<Kind> kinds(method.max_locals, Kind::Void);
  for (int slot = 0; slot < method.max_locals; slot++) {
    if (const std::optional<LocalVariable> variable = local_variable(method, slot, frame.bci))
      kinds[slot] = kind_of(type_of(variable->descriptor.text().front()));
  }
  return kinds;
}

std::optional<Slot> read_local(const Activation& frame, int slot) {
  if (frame.callee != nullptr) return tiers.compiler->local_in_caller(*frame.callee, *frame.position, slot);
  const int slots = frame.tier == Tier::Native ? frame.method->argument_slots : frame.method->max_locals;
  return reinterpret_cast<const Slot*>(frame.frame)[slot - slots];
}

jint state_of(Object& java_thread) {
  static constexpr KnownField<bool> kIsInterrupted = {known::kThread, "interrupted"};
  const std::optional<ThreadStatus> status = status_of(java_thread);
  jint state = status ? static_cast<jint>(*status) : 0;
  const Thread* thread = thread_behind(java_thread);
  if (thread == nullptr) return state;
  if (thread->is_suspended) state |= JVMTI_THREAD_STATE_SUSPENDED;
  if (kIsInterrupted(java_thread)) state |= JVMTI_THREAD_STATE_INTERRUPTED;
  const Method* top = thread->top_frame->method;
  if (top != nullptr && top->jni != nullptr && !thread->is_in_java()) state |= JVMTI_THREAD_STATE_IN_NATIVE;
  return state;
}

}  // namespace tamp::jvmti
