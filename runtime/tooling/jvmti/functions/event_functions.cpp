// JVMTI's functions for capabilities and events.

#include <cstring>

#include "runtime/base/java_version.h"
#include "runtime/base/options.h"
#include "runtime/tooling/jvmti/breakpoints.h"
#include "runtime/tooling/jvmti/debugging.h"
#include "runtime/tooling/jvmti/events.h"
#include "runtime/vm/threads/continuations.h"

namespace tamp::jvmti {
namespace {

using enum Capability;

// --- Capabilities ---

// Code is prepared for these from the start, so some agent must have asked for one while it was being loaded.
constexpr uint64_t kOfDebuggers = set_of(
    FieldModificationEvents, FieldAccessEvents, PopFrame, AccessLocalVariables, SingleStepEvents,
    ExceptionEvents, FramePopEvents, BreakpointEvents, MethodEntryEvents, MethodExitEvents, ForceEarlyReturn);
constexpr uint64_t kLacking =
    set_of(CompiledMethodLoadEvents, VmObjectAllocEvents, NativeMethodBindEvents, HeapExhaustionEvents,
           ThreadExhaustionEvents, EarlyVmStart, EarlyClassHookEvents, SampledObjectAllocEvents);

uint64_t potential_capabilities() {
  const uint64_t known = set_of(java_version >= 21 ? None : SupportVirtualThreads) - 1;
  const bool may_debug = debugger != nullptr || phase == JVMTI_PHASE_ONLOAD;
  return known & ~kLacking & ~(may_debug ? 0 : kOfDebuggers);
}

// The bits that this JDK's jvmti.h leaves unnamed may hold anything.
uint64_t read_set(const jvmtiCapabilities& capabilities) {
  uint64_t set = 0;
  std::memcpy(&set, &capabilities, sizeof set);
  return set & (set_of(java_version >= 21 ? None : SupportVirtualThreads) - 1);
}

Status write_set(jvmtiCapabilities& capabilities, uint64_t set) {
  capabilities = {};
  std::memcpy(&capabilities, &set, sizeof set);
  return kOk;
}

Status get_potential_capabilities(Environment& /*env*/, jvmtiCapabilities& set) {
  return write_set(set, potential_capabilities());
}
Status get_capabilities(Environment& env, jvmtiCapabilities& set) { return write_set(set, env.capabilities); }

Status add_capabilities(Environment& env, const jvmtiCapabilities& capabilities) {
  const uint64_t wanted = read_set(capabilities);
  if ((wanted & ~potential_capabilities()) != 0) return JVMTI_ERROR_NOT_AVAILABLE;
  if ((wanted & kOfDebuggers) != 0 && debugger == nullptr) prepare_for_debugging();
  if ((wanted & set_of(GetOwnedMonitorInfo, GetOwnedMonitorStackDepthInfo, GetMonitorInfo)) != 0)
    options.jit.disabled.add(Optimization::LockElision);
  env.capabilities |= wanted;
  return kOk;
}

Status relinquish_capabilities(Environment& env, const jvmtiCapabilities& capabilities) {
  env.capabilities &= ~read_set(capabilities);
  return kOk;
}

// --- Events ---

// Nothing if there is no such event.
std::optional<Capability> capability_for(int event) {
  switch (event) {
    case JVMTI_EVENT_VM_INIT ... JVMTI_EVENT_VM_START:
    case JVMTI_EVENT_DYNAMIC_CODE_GENERATED:
    case JVMTI_EVENT_DATA_DUMP_REQUEST:
    case JVMTI_EVENT_RESOURCE_EXHAUSTED: return None;
    case JVMTI_EVENT_EXCEPTION:
    case JVMTI_EVENT_EXCEPTION_CATCH: return ExceptionEvents;
    case JVMTI_EVENT_SINGLE_STEP: return SingleStepEvents;
    case JVMTI_EVENT_FRAME_POP: return FramePopEvents;
    case JVMTI_EVENT_BREAKPOINT: return BreakpointEvents;
    case JVMTI_EVENT_FIELD_ACCESS: return FieldAccessEvents;
    case JVMTI_EVENT_FIELD_MODIFICATION: return FieldModificationEvents;
    case JVMTI_EVENT_METHOD_ENTRY: return MethodEntryEvents;
    case JVMTI_EVENT_METHOD_EXIT: return MethodExitEvents;
    case JVMTI_EVENT_NATIVE_METHOD_BIND: return NativeMethodBindEvents;
    case JVMTI_EVENT_COMPILED_METHOD_LOAD:
    case JVMTI_EVENT_COMPILED_METHOD_UNLOAD: return CompiledMethodLoadEvents;
    case JVMTI_EVENT_MONITOR_WAIT ... JVMTI_EVENT_MONITOR_CONTENDED_ENTERED: return MonitorEvents;
    case JVMTI_EVENT_GARBAGE_COLLECTION_START:
    case JVMTI_EVENT_GARBAGE_COLLECTION_FINISH: return GarbageCollectionEvents;
    case JVMTI_EVENT_OBJECT_FREE: return ObjectFreeEvents;
    case JVMTI_EVENT_VM_OBJECT_ALLOC: return VmObjectAllocEvents;
    case JVMTI_EVENT_SAMPLED_OBJECT_ALLOC: return SampledObjectAllocEvents;
    case kVirtualThreadStart:
    case kVirtualThreadEnd: return SupportVirtualThreads;
    default: return std::nullopt;
  }
}

constexpr uint64_t kOnlyGlobal =
    event_set(JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_START, JVMTI_EVENT_VM_DEATH, JVMTI_EVENT_THREAD_START,
              kVirtualThreadStart, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, JVMTI_EVENT_DATA_DUMP_REQUEST);

void switch_event(uint64_t& events, int event, bool is_on) {
  events = is_on ? events | event_set(event) : events & ~event_set(event);
}

void update_all_threads() {
  if (debugger != nullptr && phase != JVMTI_PHASE_ONLOAD) for_each_stopped_stack(update_observation);
}

Status switch_for_thread(Call call, JavaThread target, int event, bool is_on) {
  if ((kOnlyGlobal & event_set(event)) != 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return with_thread(call, target, [&](Thread& thread) {
    switch_event(ToolState::of(thread).agents[&call.env].events, event, is_on);
    update_observation(thread);
    return kOk;
  });
}

Status report_freed_objects(Call call) { return call.status_of(start_reporting_freed_objects(call.thread)); }

Status flush_freed_objects(Call call) {
  send_freed_objects(call.thread);
  return kOk;
}

// The event is an int, since it may be one that the build's jvmti.h lacks.
Status set_notification_mode(Environment& env, jvmtiEventMode mode, int event, jthread thread) {
  if (phase == JVMTI_PHASE_LIVE && Thread::current_or_null == nullptr) return JVMTI_ERROR_UNATTACHED_THREAD;
  const std::optional<Capability> needed = capability_for(event);
  if (!needed) return JVMTI_ERROR_INVALID_EVENT_TYPE;
  const bool is_on = mode == JVMTI_ENABLE;
  if (is_on && !env.has(*needed)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  if (thread != nullptr) return when_live<switch_for_thread>(env.env(), thread, event, is_on);
  if (!is_on && event == JVMTI_EVENT_OBJECT_FREE) when_live<flush_freed_objects>(env.env());
  with_threads_stopped([&] {
    switch_event(env.events, event, is_on);
    update_all_threads();
  });
  const bool needs_thread = is_on && event == JVMTI_EVENT_OBJECT_FREE && phase == JVMTI_PHASE_LIVE;
  return needs_thread ? when_live<report_freed_objects>(env.env()) : kOk;
}

Status set_notification_mode_variadic(jvmtiEnv* env, jvmtiEventMode mode, int event, jthread thread, ...) {
  return on_load_or_live<set_notification_mode>(env, mode, event, thread);
}

// tamp tells agents of no generated code, so there is none to tell again.
Status generate_events(Call /*call*/, jvmtiEvent event) {
  if (event == JVMTI_EVENT_COMPILED_METHOD_LOAD) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  return event == JVMTI_EVENT_DYNAMIC_CODE_GENERATED ? kOk : JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

Status set_callbacks(Environment& env, const jvmtiEventCallbacks* given, jint bytes) {
  if (bytes < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const size_t count = given != nullptr ? bytes / sizeof(void*) : 0;
  for (size_t i = 0; i < kEventCount; i++)
    env.callbacks[i] = i < count ? reinterpret_cast<void* const*>(given)[i] : nullptr;
  return kOk;
}

Status dispose(Environment& env) {
  if (phase != JVMTI_PHASE_ONLOAD && Thread::current_or_null == nullptr) return JVMTI_ERROR_UNATTACHED_THREAD;
  with_threads_stopped([&] {
    env.is_disposed = true;
    env.tags.clear();
    if (debugger != nullptr && phase != JVMTI_PHASE_ONLOAD) clear_breakpoints_and_watches(env);
    update_all_threads();
  });
  return kOk;
}

// tamp has no extensions.
template <typename Info>
Status list_extensions(Environment& /*env*/, jint& count, Info*& list) {
  return give_list(count, list, std::span<Info>(), std::identity());
}

Status set_extension_callback(Environment& /*env*/, jint /*index*/, jvmtiExtensionEvent /*callback*/) {
  return JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

}  // namespace

void add_event_functions(FunctionTable& table) {
  jvmtiInterface_1_& named = table.named;
  named.GetPotentialCapabilities = on_load_or_live<get_potential_capabilities>;
  named.GetCapabilities = anywhere<get_capabilities>;
  named.AddCapabilities = on_load_or_live<add_capabilities>;
  named.RelinquishCapabilities = on_load_or_live<relinquish_capabilities>;
  table.set<decltype(set_notification_mode_variadic)>(2, set_notification_mode_variadic);
  named.SetEventCallbacks = on_load_or_live<set_callbacks>;
  named.GenerateEvents = when_live<generate_events>;
  named.DisposeEnvironment = anywhere<dispose>;
  named.GetExtensionFunctions = on_load_or_live<list_extensions<jvmtiExtensionFunctionInfo>>;
  named.GetExtensionEvents = on_load_or_live<list_extensions<jvmtiExtensionEventInfo>>;
  named.SetExtensionEventCallback = on_load_or_live<set_extension_callback>;
}

}  // namespace tamp::jvmti
