// The runtime, class-loading and compilation beans.
#include <fmt/core.h>
#include <unistd.h>

#include <vector>

#include "runtime/base/event_log.h"
#include "runtime/base/options.h"
#include "runtime/base/system/machine.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/management/management.h"
#include "runtime/classlib/values.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/unloading.h"
#include "runtime/vm/execution/compiler_totals.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

jint major_version() { return java_version == 17 ? 3 : 4; }  // of the management interface

constexpr KnownClass kManagement = {"sun/management/VMManagementImpl"};

Result<Object*> version(Thread& thread) { return new_string(thread, fmt::format("{}.0", major_version())); }

Result<void> declare_features(Thread& thread) {
  Class& management = *TRY(kManagement.load(thread));
  for (const char* feature :
       {"compTimeMonitoringSupport", "threadContentionMonitoringSupport", "currentThreadCpuTimeSupport",
        "otherThreadCpuTimeSupport", "objectMonitorUsageSupport", "synchronizerUsageSupport",
        "threadAllocatedMemorySupport", "gcNotificationSupport", "remoteDiagnosticCommandsSupport"})
    static_field<bool>(management, feature) = true;
  return {};
}

jint process_id(Object& /*bean*/) { return getpid(); }
jint processors(Thread& /*thread*/, Object& /*bean*/) { return available_processors(); }
jlong uptime(Thread& /*thread*/, Object& /*bean*/) { return millis_since_start(monotonic_nanos()); }

jlong start_time(Thread& thread, Object& bean) {
  static const jlong millis = read_clock(CLOCK_REALTIME) / kNanosPerMilli - uptime(thread, bean);
  return millis;
}

Result<Array*> vm_arguments(Thread& thread, Object& /*bean*/) {
  return new_string_array(
      thread, std::vector<std::string_view>(options.vm_arguments.begin(), options.vm_arguments.end()));
}

jlong loaded_classes(Object& /*bean*/) { return loaded_class_count(); }
jlong unloaded_classes(Object& /*bean*/) { return unloading::unloaded_class_count(); }
bool is_class_verbose(Object& /*bean*/) { return is_logged_to_stdout(LogTopic::ClassLoad); }
void set_class_verbose(bool is_on) {
  set_logged_to_stdout(LogTopic::ClassLoad, is_on);
  set_logged_to_stdout(LogTopic::ClassUnload, is_on);
}
bool is_gc_verbose(Object& /*bean*/) { return is_logged_to_stdout(LogTopic::Gc); }
void set_gc_verbose(Object& /*bean*/, bool is_on) { set_logged_to_stdout(LogTopic::Gc, is_on); }
jlong compile_millis(Object& /*bean*/) { return compiler_totals.nanos / kNanosPerMilli; }

constexpr Binding kTable[] = {
    in_class("sun/management/VMManagementImpl"),
    bind_static<"getVersion0", "()Ljava/lang/String;", version>(),
    bind_static<"initOptionalSupportFields", "()V", declare_features>(),
    bind_instance<"getProcessId", "()I", process_id>(),
    bind_instance<"getAvailableProcessors", "()I", processors>(),
    bind_instance<"getUptime0", "()J", uptime>(),
    bind_instance<"getStartupTime", "()J", start_time>(),
    bind_instance<"getVmArguments0", "()[Ljava/lang/String;", vm_arguments>(),
    bind_instance<"getTotalClassCount", "()J", loaded_classes>(),
    bind_instance<"getUnloadedClassCount", "()J", unloaded_classes>(),
    bind_instance<"getVerboseClass", "()Z", is_class_verbose>(),
    bind_instance<"getVerboseGC", "()Z", is_gc_verbose>(),
    bind_instance<"getTotalCompileTime", "()J", compile_millis>(),
    bind_not_implemented("getSafepointCount", "()J"),
    bind_not_implemented("getTotalSafepointTime", "()J"),
    bind_not_implemented("getSafepointSyncTime", "()J"),
    bind_not_implemented("getTotalApplicationNonStoppedTime", "()J"),
    bind_not_implemented("getLoadedClassSize", "()J"),
    bind_not_implemented("getUnloadedClassSize", "()J"),
    bind_not_implemented("getClassLoadingTime", "()J"),
    bind_not_implemented("getMethodDataSize", "()J"),
    bind_not_implemented("getInitializedClassCount", "()J"),
    bind_not_implemented("getClassInitializationTime", "()J"),
    bind_not_implemented("getClassVerificationTime", "()J"),

    in_class("sun/management/ClassLoadingImpl"),
    bind_static<"setVerboseClass", "(Z)V", set_class_verbose>(),

    in_class("sun/management/MemoryImpl"),
    bind_instance<"setVerboseGC", "(Z)V", set_gc_verbose>(),

    in_class("sun/management/HotspotThread"),
    bind_not_implemented("getInternalThreadCount", "()I"),
    bind_not_implemented("getInternalThreadTimes0", "([Ljava/lang/String;[J)I"),

};

// The start of the table that the libraries ask for when they load.
struct ManagementTable {
  void* unused[2];
  jint (*version)(void* env);
};

}  // namespace

extern constexpr Bindings kRuntimeBeanBindings = kTable;

extern "C" [[gnu::visibility("default")]] const void* JVM_GetManagement(jint /*version*/) {
  static constexpr ManagementTable kVersionOnly = {
      .version = [](void* /*env*/) { return 0x20000000 | major_version() << 16; }};
  return &kVersionOnly;
}

jlong millis_since_start(int64_t nanos) {
  return (nanos - heap::statistics().creation_nanos) / kNanosPerMilli;
}

Result<Slot> throw_not_implemented(Thread& thread, Method& method, Slot* /*arguments*/) {
  return thread.raise(JavaError::UnsupportedOperation, "tamp does not implement " + method.qualified_name());
}

}  // namespace tamp
