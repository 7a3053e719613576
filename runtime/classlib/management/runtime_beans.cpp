// The runtime, class-loading and compilation beans, and the VM's options.
#include <fmt/core.h>
#include <unistd.h>

#include <vector>

#include "runtime/base/event_log.h"
#include "runtime/base/machine.h"
#include "runtime/base/options.h"
#include "runtime/classlib/boxes.h"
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
        "threadAllocatedMemorySupport", "gcNotificationSupport"})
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

// --- Options ---

constexpr KnownClass kFlag = {"com/sun/management/internal/Flag"};
constexpr KnownMethod kNewFlag = {
    kFlag, "<init>", "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V"};
constexpr KnownClass kOrigin = {"com/sun/management/VMOption$Origin"};

// HotSpot's name for something that is true of tamp. Libraries read these to estimate the sizes of objects.
struct Flag {
  std::string_view name;
  Type type;
  jlong value;
};

std::vector<Flag> all_flags() {
  std::vector<Flag> flags = {
      {"DisableExplicitGC", Type::Boolean, !options.explicit_gc},
      {"ExitOnOutOfMemoryError", Type::Boolean, options.out_of_memory.exits},
      {"InitialHeapSize", Type::Long, static_cast<jlong>(heap::statistics().initial_capacity)},
      {"MaxHeapSize", Type::Long, static_cast<jlong>(heap::usage().limit)},
      {"MaxJavaStackTraceDepth", Type::Long, options.max_stack_trace_depth},
      {"ObjectAlignmentInBytes", Type::Long, layout::kGranule},
      {"ShowCodeDetailsInExceptionMessages", Type::Boolean, options.helpful_null_pointer_messages},
      {"ThreadStackSize", Type::Long, static_cast<jlong>(options.thread_stack_bytes >> 10)},
      {"UseCompiler", Type::Boolean, options.jit.enabled},
      {"UseCompressedClassPointers", Type::Boolean, true},
      {"UseCompressedOops", Type::Boolean, layout::has_narrow_references},
  };
  constexpr jlong kWithLockStack = 2;
  if (java_version >= 21) flags.push_back({"LockingMode", Type::Long, kWithLockStack});
  return flags;
}

Result<Object*> reflect_flag(Thread& thread, const Flag& flag) {
  Object* origin = static_field<Object*>(*TRY(kOrigin.initialize(thread)), "OTHER");
  return kNewFlag.construct(thread, TRY(new_string(thread, flag.name)),
                            TRY(box(thread, flag.type, Slot::of(flag.value))),
                            /*writable*/ false, /*external*/ true, origin);
}

jint flag_count(Thread& /*thread*/) { return all_flags().size(); }

// Without `names`, it gives all flags.
Result<jint> get_flags(Thread& thread, Array* names, Array& found, jint count) {
  jint found_count = 0;
  for (const Flag& flag : all_flags()) {
    bool is_wanted = names == nullptr;
    for (jint i = 0; !is_wanted && i < count; i++) is_wanted = to_utf8(*element(*names, i)) == flag.name;
    if (is_wanted) element(found, found_count++) = TRY(reflect_flag(thread, flag));
  }
  return found_count;
}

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

    // No flag is writable, so the library never calls the setters.
    in_class("com/sun/management/internal/Flag"),
    bind_static<"initialize", "()V", binding::do_nothing>(),
    bind_static<"getInternalFlagCount", "()I", flag_count>(),
    bind_static<"getFlags", "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I", get_flags>(),

    in_class("com/sun/management/internal/HotSpotDiagnostic"),
    bind_not_implemented("dumpHeap0", "(Ljava/lang/String;Z)V"),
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
