// Each tier knows the references in its own frames. A caller's arguments belong to its callee from the moment
// that the callee has a frame, so they are roots only as far as the callee says.
#include "runtime/vm/threads/thread_roots.h"

#include "runtime/classfile/descriptor.h"
#include "runtime/vm/execution/slot_stack.h"
#include "runtime/vm/execution/tiers.h"

namespace tamp {
namespace {

// Where the slots of a frame begin. A native method has only its arguments.
const Slot* first_slot(const Frame& frame) {
  const Method* method = frame.method;
  const int slots = method == nullptr ? 0 : is_boundary(frame) ? method->argument_slots : method->max_locals;
  return reinterpret_cast<const Slot*>(&frame) - slots;
}

void add_native_arguments(const Frame& frame, RootSet& roots) {
  const Slot* argument = first_slot(frame);
  if (!frame.method->flags.is_static()) roots.add_object(argument++->as<Object*>());
  for (const std::string_view parameter : Parameters(frame.method->descriptor.text())) {
    const Type type = type_of(parameter.front());
    if (type == Type::Reference) roots.add_object(argument->as<Object*>());
    argument += slot_count(type);
  }
}

void add_java_frames(const Thread& thread, RootSet& roots) {
  const MachineFrame* compiled_above = thread.compiled_exit;
  const Slot* slots_above = first_free_slot(thread);
  for (Frame* frame = thread.top_frame; frame != nullptr; frame = frame->caller) {
    const bool calls_compiled_code = compiled_above != nullptr;
    if (calls_compiled_code) tiers.compiler->add_roots(*compiled_above, roots);
    roots.add_metadata(frame->method);
    if (is_boundary(*frame)) {
      if (frame->method != nullptr) add_native_arguments(*frame, roots);
    } else if (frame->position != nullptr) {
      tiers.interpreter->add_roots(*frame, calls_compiled_code ? nullptr : slots_above, roots);
    }
    compiled_above = is_boundary(*frame) ? frame->compiled_caller : nullptr;
    slots_above = first_slot(*frame);
  }
}

}  // namespace

void add_present_roots(const Thread& thread, RootSet& roots) {
  for (const Object* object : {thread.object, thread.java_thread, thread.scoped_value_cache,
                               thread.pending_exception, thread.awaited_monitor})
    roots.add_object(object);
  for (const LockStack::Entry entry : thread.locks.entries()) roots.add_object(entry.object());
  for (const Object* local : thread.local_references) {
    if (reinterpret_cast<uintptr_t>(local) % 2 == 0) roots.add_object(local);
  }
  add_java_frames(thread, roots);
  for (const RuntimeFrames* frames = thread.runtime_frames; frames != nullptr; frames = frames->older())
    frames->add_to(roots);
}

void add_thread_roots(Thread& thread, RootSet& roots, heap::Reach reach) {
  Activity activity = thread.activity;
  if (activity == Activity::Outside) thread.activity.compare_exchange_strong(activity, Activity::Dormant);
  const bool is_dormant = activity == Activity::Dormant;
  // Its objects are all old, but its C++ frames may also name a thread that has ended.
  if (is_dormant && reach == heap::Reach::Young && thread.runtime_frames == nullptr) return;
  if (!is_dormant) {
    thread.roots.clear();
    add_present_roots(thread, thread.roots);
  }
  roots.add_all(thread.roots);
  roots.add_object(thread.asynchronous_exception);
}

}  // namespace tamp
