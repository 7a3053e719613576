#include "runtime/tooling/jvmti/events.h"

#include "runtime/base/system/futex.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/heap/heap.h"
#include "runtime/meta/class_loader.h"
#include "runtime/tooling/agents.h"
#include "runtime/tooling/jvmti/suspension.h"
#include "runtime/vm/tool_events.h"

namespace tamp::jvmti {
namespace {

constexpr KnownClass kModules = {"jdk/internal/module/Modules"};
constexpr KnownMethod kTransformedByAgent = {kModules, "transformedByAgent", "(Ljava/lang/Module;)V"};

// For the events that carry no JNIEnv, and are never enabled for one thread.
template <typename... Values>
void send_plainly(Environment& env, int event, Values... values) {
  void* callback = env.callbacks[event - kFirstEvent];
  if (callback != nullptr && (env.events & event_set(event)) != 0 && phase == JVMTI_PHASE_LIVE)
    reinterpret_cast<void (*)(jvmtiEnv*, Values...)>(callback)(env.env(), values...);
}

// --- Collections ---

std::atomic<uint32_t> collections = 0;  // a futex
std::atomic<bool> reports_freed_objects = false;

void announce_collection(bool has_ended) {
  for_each_environment([&](Environment& env) {
    send_plainly(env,
                 has_ended ? JVMTI_EVENT_GARBAGE_COLLECTION_FINISH : JVMTI_EVENT_GARBAGE_COLLECTION_START);
    if (has_ended && (env.events & event_set(JVMTI_EVENT_OBJECT_FREE)) == 0) env.tags.take_freed();
  });
  if (!has_ended || !reports_freed_objects) return;
  collections++;
  futex_wake_one(collections);
}

void report_freed_objects(Thread& thread) {
  for (;;) {
    const uint32_t seen = collections;
    send_freed_objects(thread);
    const OutsideJava outside(thread, CallerHolds::Nothing);
    futex_wait(collections, seen);
  }
}

// --- What the VM tells ---

class EventSender final : public ToolEvents {
 public:
  void thread_started(Thread& thread) override {
    update_observation(thread);
    if (thread.continuation != nullptr) suspend_if_all_virtual_threads_are(thread);
    send_about_thread<jvmtiEventThreadStart>(
        thread, thread.continuation != nullptr ? kVirtualThreadStart : int{JVMTI_EVENT_THREAD_START});
  }

  void thread_ending(Thread& thread) override {
    send_about_thread<jvmtiEventThreadEnd>(
        thread, thread.continuation != nullptr ? kVirtualThreadEnd : int{JVMTI_EVENT_THREAD_END});
    delete std::exchange(thread.tool_state, nullptr);
    thread.is_observed = thread.must_interpret = false;
  }

  Transformation transform(Thread& thread, ClassLoader& loader, const ClassDefinition& definition) override {
    return transform_class_file(thread, loader, definition, nullptr, /*is_retransforming=*/false);
  }

  void class_loaded(Thread& thread, Class& type) override {
    if (type.is_transformed) let_module_read_agents(thread, type);
    send<jvmtiEventClassLoad>(thread, JVMTI_EVENT_CLASS_LOAD, current_java_thread(thread), &type);
  }

  void class_linked(Thread& thread, Class& type) override {
    send<jvmtiEventClassPrepare>(thread, JVMTI_EVENT_CLASS_PREPARE, current_java_thread(thread), &type);
  }

  void monitor_contended(Thread& thread, Object& monitor) override {
    send_about_thread<jvmtiEventMonitorContendedEnter>(thread, JVMTI_EVENT_MONITOR_CONTENDED_ENTER, &monitor);
  }

  void monitor_acquired(Thread& thread, Object& monitor) override {
    send_about_thread<jvmtiEventMonitorContendedEntered>(thread, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED,
                                                         &monitor);
  }

  void monitor_waiting(Thread& thread, Object& monitor, jlong timeout_millis) override {
    send_about_thread<jvmtiEventMonitorWait>(thread, JVMTI_EVENT_MONITOR_WAIT, &monitor, timeout_millis);
  }

  void monitor_waited(Thread& thread, Object& monitor, bool has_timed_out) override {
    send_about_thread<jvmtiEventMonitorWaited>(thread, JVMTI_EVENT_MONITOR_WAITED, &monitor, has_timed_out);
  }

  std::vector<std::string> native_method_prefixes() override {
    std::vector<std::string> all;
    for_each_environment([&](const Environment& env) {
      all.insert(all.end(), env.native_method_prefixes.begin(), env.native_method_prefixes.end());
    });
    return all;
  }

  void* find_native_function(const std::string& symbol) override { return find_in_agents(symbol); }
};

}  // namespace

void start_sending_events() {
  static constinit EventSender sender;
  tool_events = &sender;
  heap::around_collection = announce_collection;
}

void* callback_for(const Environment& env, const Thread& thread, int event) {
  const bool is_sent = (phase == JVMTI_PHASE_START || phase == JVMTI_PHASE_LIVE) &&
                       (enabled_events(env, thread) & event_set(event)) != 0;
  return is_sent ? env.callbacks[event - kFirstEvent].load() : nullptr;
}

void announce_vm_start(Thread& thread) {
  phase = JVMTI_PHASE_START;
  send<jvmtiEventVMStart>(thread, JVMTI_EVENT_VM_START);
}

void announce_vm_init(Thread& thread) {
  phase = JVMTI_PHASE_LIVE;
  ToolEvents* tools = tool_events;
  if (tools == nullptr) return;
  bool wants_freed_objects = false;
  for_each_environment([&](const Environment& env) {
    wants_freed_objects |= (env.events & event_set(JVMTI_EVENT_OBJECT_FREE)) != 0;
  });
  if (wants_freed_objects && !start_reporting_freed_objects(thread).ok()) thread.take_exception();
  send_about_thread<jvmtiEventVMInit>(thread, JVMTI_EVENT_VM_INIT);
  tools->thread_started(thread);
}

void announce_vm_death(Thread& thread) {
  if (ToolEvents* tools = tool_events) {
    send_freed_objects(thread);
    tools->thread_ending(thread);
    send<jvmtiEventVMDeath>(thread, JVMTI_EVENT_VM_DEATH);
  }
  phase = JVMTI_PHASE_DEAD;
}

void announce_data_dump_request(Thread& thread) {
  const NativeCall call(thread);
  for_each_environment([](Environment& env) { send_plainly(env, JVMTI_EVENT_DATA_DUMP_REQUEST); });
}

// Agents take locks for this that a stopped thread may hold, so it cannot be sent during the collection.
void send_freed_objects(Thread& thread) {
  const NativeCall call(thread);
  for_each_environment([](Environment& env) {
    for (const jlong tag : env.tags.take_freed()) send_plainly(env, JVMTI_EVENT_OBJECT_FREE, tag);
  });
}

Result<void> start_reporting_freed_objects(Thread& thread) {
  if (reports_freed_objects.exchange(true)) return {};
  return start_service_thread(thread, "Service Thread", report_freed_objects);
}

Transformation transform_class_file(Thread& thread, ClassLoader& loader, const ClassDefinition& definition,
                                    Class* redefined, bool is_retransforming) {
  Transformation changes;
  const auto ask_agents = [&](bool those_that_retransform, std::optional<std::vector<uint8_t>>& outcome) {
    for_each_environment([&](Environment& env) {
      void* callback = callback_for(env, thread, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
      if (callback == nullptr || env.has(Capability::RetransformClasses) != those_that_retransform) return;
      const Bytes bytes = changes.result(definition.bytes);
      jint length = 0;
      unsigned char* changed = nullptr;
      call_agent(env, thread, reinterpret_cast<jvmtiEventClassFileLoadHook>(callback), redefined,
                 loader.object, definition.name ? definition.name.c_str() : nullptr,
                 definition.protection_domain, static_cast<jint>(bytes.size()), bytes.data(), &length,
                 &changed);
      if (changed != nullptr) outcome = std::vector(changed, changed + std::max(length, 0));
      std::free(changed);
    });
  };
  if (!is_retransforming) ask_agents(/*those_that_retransform=*/false, changes.first);
  ask_agents(/*those_that_retransform=*/true, changes.last);
  return changes;
}

void let_module_read_agents(Thread& thread, const Class& type) {
  Module& module = type.module();
  if (!module.is_named() || module.reads_agents.exchange(true)) return;
  if (!kTransformedByAgent.call(thread, module.object).ok()) thread.take_exception();
}

}  // namespace tamp::jvmti
