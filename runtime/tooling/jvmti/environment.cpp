#include "runtime/tooling/jvmti/environment.h"

#include <algorithm>

#include "runtime/base/java_version.h"
#include "runtime/tooling/jvmti/events.h"
#include "runtime/tooling/jvmti/functions.h"

namespace tamp::jvmti {
namespace {

// Such a function needs a capability that tamp does not offer.
Status lack_capability() { return JVMTI_ERROR_MUST_POSSESS_CAPABILITY; }

const FunctionTable& function_table() {
  static const FunctionTable table = [] {
    FunctionTable filled = {};
    std::ranges::fill(filled.slots, reinterpret_cast<void*>(lack_capability));
    for (const auto add :
         {add_class_functions, add_debugging_functions, add_event_functions, add_heap_functions,
          add_member_functions, add_module_functions, add_raw_monitor_functions, add_redefinition_functions,
          add_stack_functions, add_suspension_functions, add_system_functions, add_thread_functions})
      add(filled);
    return filled;
  }();
  return table;
}

}  // namespace

bool is_jvmti_version(jint version) {
  return (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI;
}

jint create_environment(jint version, void** env) {
  if ((version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR > java_version) return JNI_EVERSION;
  if (phase != JVMTI_PHASE_ONLOAD && Thread::current_or_null == nullptr) return JNI_EDETACHED;
  auto* created = new Environment{&function_table().named};
  std::atomic<Environment*>* link = &first_environment;
  for (Environment* last = nullptr; !link->compare_exchange_strong(last, created); last = nullptr)
    link = &last->next;
  start_sending_events();
  *env = created;
  return JNI_OK;
}

}  // namespace tamp::jvmti
