// JVMTI's functions for memory, time, properties, class paths and the environment itself.

#include <cstring>

#include "runtime/base/event_log.h"
#include "runtime/base/options.h"
#include "runtime/base/system/machine.h"
#include "runtime/classlib/boot/boot_class_path.h"
#include "runtime/classlib/boot/properties.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/native/native_libraries.h"
#include "runtime/meta/lookup.h"
#include "runtime/tooling/jvmti/tool_state.h"

namespace tamp::jvmti {
namespace {

constexpr KnownMethod kGetSystemLoader = {known::kClassLoader, "getSystemClassLoader",
                                          "()Ljava/lang/ClassLoader;"};

Status allocate_memory(Environment& /*env*/, jlong bytes, unsigned char*& memory) {
  if (bytes < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  memory = bytes != 0 ? static_cast<unsigned char*>(std::malloc(bytes)) : nullptr;
  return memory != nullptr || bytes == 0 ? kOk : JVMTI_ERROR_OUT_OF_MEMORY;
}

Status deallocate(Environment& /*env*/, unsigned char* memory) {
  std::free(memory);
  return kOk;
}

template <typename T, auto kRead>
Status answer(Environment& /*env*/, T& value) {
  value = kRead();
  return kOk;
}

jvmtiPhase present_phase() { return phase; }
jint version() { return JVMTI_VERSION_INTERFACE_JVMTI | java_version << JVMTI_VERSION_SHIFT_MAJOR; }
jvmtiJlocationFormat location_format() { return JVMTI_JLOCATION_JVMBCI; }
jlong own_cpu_nanos() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

template <jvmtiTimerKind kKind>
jvmtiTimerInfo timer_info() {
  return {.max_value = -1, .kind = kKind};
}

Status get_thread_cpu_time(Call call, JavaThread target, jlong& nanos) {
  return with_thread(call, target, [&](const Thread& thread) {
    nanos = cpu_nanos(thread.system_id, CpuClock::Total);
    return thread.continuation == nullptr ? kOk : kUnsupportedOperation;
  });
}

Status get_storage(Environment& env, void*& data) {
  data = env.storage;
  return kOk;
}

Status set_storage(Environment& env, const void* data) {
  env.storage = const_cast<void*>(data);
  return kOk;
}

Status get_error_name(Environment& /*env*/, Status error, char*& name) {
  name = error == kUnsupportedOperation ? give_text("JVMTI_ERROR_UNSUPPORTED_OPERATION") : nullptr;
#define X(suffix) \
  if (error == JVMTI_ERROR_##suffix) name = give_text("JVMTI_ERROR_" #suffix);
  // clang-format off
  X(NONE) X(INVALID_THREAD) X(INVALID_THREAD_GROUP) X(INVALID_PRIORITY) X(THREAD_NOT_SUSPENDED)
  X(THREAD_SUSPENDED) X(THREAD_NOT_ALIVE) X(INVALID_OBJECT) X(INVALID_CLASS) X(CLASS_NOT_PREPARED)
  X(INVALID_METHODID) X(INVALID_LOCATION) X(INVALID_FIELDID) X(INVALID_MODULE) X(NO_MORE_FRAMES)
  X(OPAQUE_FRAME) X(TYPE_MISMATCH) X(INVALID_SLOT) X(DUPLICATE) X(NOT_FOUND) X(INVALID_MONITOR)
  X(NOT_MONITOR_OWNER) X(INTERRUPT) X(INVALID_CLASS_FORMAT) X(CIRCULAR_CLASS_DEFINITION)
  X(FAILS_VERIFICATION) X(UNSUPPORTED_REDEFINITION_METHOD_ADDED)
  X(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED) X(INVALID_TYPESTATE)
  X(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED) X(UNSUPPORTED_REDEFINITION_METHOD_DELETED)
  X(UNSUPPORTED_VERSION) X(NAMES_DONT_MATCH) X(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED)
  X(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED) X(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED)
  X(UNMODIFIABLE_CLASS) X(UNMODIFIABLE_MODULE) X(NOT_AVAILABLE) X(MUST_POSSESS_CAPABILITY) X(NULL_POINTER)
  X(ABSENT_INFORMATION) X(INVALID_EVENT_TYPE) X(ILLEGAL_ARGUMENT) X(NATIVE_METHOD)
  X(CLASS_LOADER_UNSUPPORTED) X(OUT_OF_MEMORY) X(ACCESS_DENIED) X(WRONG_PHASE) X(INTERNAL)
  X(UNATTACHED_THREAD) X(INVALID_ENVIRONMENT)
#undef X
  return name != nullptr ? kOk : JVMTI_ERROR_ILLEGAL_ARGUMENT;
  // clang-format on
}

Status set_verbose(Environment& /*env*/, unsigned flag, bool is_on) {
  if (flag == JVMTI_VERBOSE_GC) set_logged_to_stdout(LogTopic::Gc, is_on);
  if (flag == JVMTI_VERBOSE_CLASS) set_logged_to_stdout(LogTopic::ClassLoad, is_on);
  return flag <= JVMTI_VERBOSE_CLASS || flag == JVMTI_VERBOSE_JNI ? kOk : JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

// --- Properties and paths ---

Status get_property_names(Environment& /*env*/, jint& count, char**& names) {
  return give_list(count, names, vm_properties(),
                   [](const auto& property) { return give_text(property.first); });
}

Status get_property(Environment& /*env*/, std::string_view name, char*& value) {
  const auto all = vm_properties();
  const auto found = all.find(std::string(name));
  if (found == all.end()) return JVMTI_ERROR_NOT_AVAILABLE;
  value = give_text(found->second);
  return kOk;
}

Status set_property(Environment& /*env*/, std::string_view name, const char* value) {
  if (phase != JVMTI_PHASE_ONLOAD) return JVMTI_ERROR_WRONG_PHASE;
  if (value != nullptr) options.set_property(name, value);
  return kOk;
}

Status add_jar_to_boot_loader(Call call, std::string_view path) {
  const Safepoint safepoint(call.thread);
  return classlib::append_jar_to_boot_class_path(std::string(path)) ? kOk : JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

Status add_jar_to_system_loader(Call call, std::string_view path) {
  Thread& thread = call.thread;
  const Result<Slot> loader = kGetSystemLoader.call(thread);
  const Result<Object*> text = loader.ok() ? new_platform_string(thread, path) : Thrown{};
  TRY_STATUS(call.status_of(text));
  Object& receiver = *loader.value().as<Object*>();
  Method* append =
      lookup_in_superclasses(receiver.type(), Symbol::intern("appendToClassPathForInstrumentation"),
                             Symbol::intern("(Ljava/lang/String;)V"));
  if (append == nullptr) return JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED;
  return call.status_of(tamp::call(thread, *append, &receiver, text.value()));
}

template <bool kIsBootLoader>
Status add_to_search(Environment& env, const char* path) {
  if (phase != JVMTI_PHASE_ONLOAD)
    return when_live<(kIsBootLoader ? add_jar_to_boot_loader : add_jar_to_system_loader)>(env.env(), path);
  if (path == nullptr) return JVMTI_ERROR_NULL_POINTER;
  options.append_to_path(kIsBootLoader ? "jdk.boot.class.path.append" : "java.class.path", path);
  return kOk;
}

// --- JNI ---

// The table has grown by one function in each of Java 21 and 24.
size_t jni_table_bytes() {
  return sizeof jni_functions.newer.of_java_17 + sizeof(void*) * (java_version >= 25   ? 2
                                                                  : java_version >= 21 ? 1
                                                                                       : 0);
}

Status get_jni_table(Call /*call*/, jniNativeInterface*& copy) {
  copy = &(new (allocate_for_agent<JniFunctions>(1)) JniFunctions(jni_functions))->table;
  return kOk;
}

Status set_jni_table(Call call, const jniNativeInterface& table) {
  const Safepoint safepoint(call.thread);
  std::memcpy(&jni_functions, &table, jni_table_bytes());
  return kOk;
}

Status set_native_prefixes(Environment& env, jint count, const char* const& first) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  with_threads_stopped([&] { env.native_method_prefixes.assign(&first, &first + count); });
  return kOk;
}

Status set_native_prefix(Environment& env, const char* prefix) {
  return set_native_prefixes(env, prefix != nullptr ? 1 : 0, prefix);
}

}  // namespace

void add_system_functions(FunctionTable& table) {
  using enum Capability;
  jvmtiInterface_1_& named = table.named;
  named.Allocate = anywhere<allocate_memory>;
  named.Deallocate = anywhere<deallocate>;
  named.GetPhase = anywhere<answer<jvmtiPhase, present_phase>>;
  named.GetVersionNumber = anywhere<answer<jint, version>>;
  named.GetJLocationFormat = anywhere<answer<jvmtiJlocationFormat, location_format>>;
  named.GetAvailableProcessors = anywhere<answer<jint, available_processors>>;
  named.GetTime = anywhere<answer<jlong, monotonic_nanos>>;
  named.GetTimerInfo = anywhere<answer<jvmtiTimerInfo, timer_info<JVMTI_TIMER_ELAPSED>>>;
  named.GetCurrentThreadCpuTime = anywhere<answer<jlong, own_cpu_nanos>, GetCurrentThreadCpuTime>;
  named.GetCurrentThreadCpuTimerInfo =
      anywhere<answer<jvmtiTimerInfo, timer_info<JVMTI_TIMER_TOTAL_CPU>>, GetCurrentThreadCpuTime>;
  named.GetThreadCpuTime = when_live<get_thread_cpu_time, GetThreadCpuTime>;
  named.GetThreadCpuTimerInfo =
      anywhere<answer<jvmtiTimerInfo, timer_info<JVMTI_TIMER_TOTAL_CPU>>, GetThreadCpuTime>;
  named.GetEnvironmentLocalStorage = anywhere<get_storage>;
  named.SetEnvironmentLocalStorage = anywhere<set_storage>;
  named.GetErrorName = anywhere<get_error_name>;
  named.SetVerboseFlag = anywhere<set_verbose>;
  named.GetSystemProperties = on_load_or_live<get_property_names>;
  named.GetSystemProperty = on_load_or_live<get_property>;
  named.SetSystemProperty = anywhere<set_property>;
  named.AddToBootstrapClassLoaderSearch = on_load_or_live<add_to_search<true>>;
  named.AddToSystemClassLoaderSearch = on_load_or_live<add_to_search<false>>;
  named.GetJNIFunctionTable = from_start<get_jni_table>;
  named.SetJNIFunctionTable = from_start<set_jni_table>;
  named.SetNativeMethodPrefix = anywhere<set_native_prefix, SetNativeMethodPrefix>;
  named.SetNativeMethodPrefixes = anywhere<set_native_prefixes, SetNativeMethodPrefix>;
}

}  // namespace tamp::jvmti
