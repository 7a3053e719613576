// Sends events to the agents that have enabled them.
#pragma once

#include <tuple>

#include "runtime/tooling/jvmti/tool_state.h"
#include "runtime/vm/tool_events.h"

namespace tamp::jvmti {

void start_sending_events();

// Each of these two begins its phase, and the third ends the last.
void announce_vm_start(Thread& thread);
void announce_vm_init(Thread& thread);
void announce_vm_death(Thread& thread);

void announce_data_dump_request(Thread& thread);

// Sends the ObjectFree events that are due.
void send_freed_objects(Thread& thread);
// Starts the thread that sends ObjectFree, unless it is running.
Result<void> start_reporting_freed_objects(Thread& thread);

// For a class that is being loaded, or is `redefined`. With `is_retransforming`, only agents that can are
// asked.
Transformation transform_class_file(Thread& thread, ClassLoader& loader, const ClassDefinition& definition,
                                    Class* redefined, bool is_retransforming);

// Code that an agent has put into a named module calls the agent's own classes, which are in unnamed ones.
void let_module_read_agents(Thread& thread, const Class& type);

// The agent's function for an event, if it wants that from this thread now.
void* callback_for(const Environment& env, const Thread& thread, int event);

template <typename Raw, typename Value>
Raw to_agent(Thread& thread, Value value) {
  if constexpr (std::is_same_v<Value, Object*>)
    return static_cast<Raw>(new_local_reference(thread, value));
  else if constexpr (std::is_same_v<Value, Class*>)
    return to_agent<Raw>(thread, value ? value->mirror : nullptr);
  else if constexpr (std::is_same_v<Value, Method*>)
    return value ? id_of(*value) : nullptr;
  else if constexpr (std::is_same_v<Value, Field*>)
    return reinterpret_cast<jfieldID>(value);
  else
    return value;
}

// A pending exception stays pending, and one that the agent leaves is dropped.
template <typename... Raw, typename... Values>
void call_agent(Environment& env, Thread& thread, void (*callback)(jvmtiEnv*, JNIEnv*, Raw...),
                Values... values) {
  const size_t references_before = thread.local_references.size();
  Object* pending = thread.take_exception();
  const bool was_reported = thread.is_exception_reported;
  const std::tuple<Raw...> arguments = {to_agent<Raw>(thread, values)...};
  {
    NativeCall call(thread);
    std::apply([&](Raw... raw) { callback(env.env(), call.env(), raw...); }, arguments);
  }
  thread.local_references.resize(references_before);
  thread.pending_exception = pending;
  thread.is_exception_reported = was_reported;
}

// `Callback` is the event's type in jvmti.h. Objects, classes, methods and fields are passed as pointers.
template <typename Callback, typename... Values>
void send(Thread& thread, int event, Values... values) {
  for_each_environment([&](Environment& env) {
    if (void* callback = callback_for(env, thread, event))
      call_agent(env, thread, reinterpret_cast<Callback>(callback), values...);
  });
}

// For what the thread itself does, which is the event's first argument.
template <typename Callback, typename... Values>
void send_about_thread(Thread& thread, int event, Values... values) {
  Object* subject = java_thread_of(thread);
  if (subject != nullptr && !thread.is_hidden_from_tools && phase == JVMTI_PHASE_LIVE)
    send<Callback>(thread, event, subject, values...);
}

}  // namespace tamp::jvmti
