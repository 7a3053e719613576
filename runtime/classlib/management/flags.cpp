#include "runtime/classlib/management/flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/options.h"
#include "runtime/base/spin_lock.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/boxes.h"
#include "runtime/classlib/values.h"
#include "runtime/heap/heap.h"
#include "runtime/vm/execution/strings.h"

namespace tamp {
namespace {

constexpr std::string_view kDumpsHeap = "HeapDumpOnOutOfMemoryError", kDumpPath = "HeapDumpPath";
constinit SpinLock writable_flags_lock;

constexpr KnownClass kFlag = {"com/sun/management/internal/Flag"};
constexpr KnownMethod kNewFlag = {
    kFlag, "<init>", "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V"};
constexpr KnownClass kOrigin = {"com/sun/management/VMOption$Origin"};

Result<Object*> value_of(Thread& thread, const VmFlag& flag) {
  if (const auto* text = std::get_if<std::string>(&flag.value)) return new_string(thread, *text);
  if (const auto* number = std::get_if<jlong>(&flag.value)) return box(thread, Type::Long, Slot::of(*number));
  return box(thread, Type::Boolean, Slot::of(std::get<bool>(flag.value)));
}

Result<Object*> reflect_flag(Thread& thread, const VmFlag& flag) {
  Object* origin = static_field<Object*>(*TRY(kOrigin.initialize(thread)), "OTHER");
  return kNewFlag.construct(thread, TRY(new_string(thread, flag.name)), TRY(value_of(thread, flag)),
                            flag.is_writable,
                            /*external*/ true, origin);
}

jint flag_count(Thread& /*thread*/) { return vm_flags().size(); }

// Without `names`, it gives all flags.
Result<jint> get_flags(Thread& thread, Array* names, Array& found, jint count) {
  jint found_count = 0;
  for (const VmFlag& flag : vm_flags()) {
    bool is_wanted = names == nullptr;
    for (jint i = 0; !is_wanted && i < count; i++) is_wanted = to_utf8(*element(*names, i)) == flag.name;
    if (is_wanted) element(found, found_count++) = TRY(reflect_flag(thread, flag));
  }
  return found_count;
}

// The library has checked the name, and the type of the value.
void set_switch(Thread& /*thread*/, Object& name, bool is_on) {
  set_vm_flag(to_utf8(name), is_on ? "true" : "false");
}
void set_text(Thread& /*thread*/, Object& name, Object& text) { set_vm_flag(to_utf8(name), to_utf8(text)); }

constexpr Binding kTable[] = {
    in_class(kFlag.name),
    bind_static<"initialize", "()V", binding::do_nothing>(),
    bind_static<"getInternalFlagCount", "()I", flag_count>(),
    bind_static<"getFlags", "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I", get_flags>(),
    bind_static<"setBooleanValue", "(Ljava/lang/String;Z)V", set_switch>(),
    bind_static<"setStringValue", "(Ljava/lang/String;Ljava/lang/String;)V", set_text>(),
};

}  // namespace

extern constexpr Bindings kFlagBindings = kTable;

std::string VmFlag::as_option() const {
  if (const auto* is_on = std::get_if<bool>(&value)) return fmt::format("-XX:{}{}", *is_on ? '+' : '-', name);
  return std::visit([&](const auto& setting) { return fmt::format("-XX:{}={}", name, setting); }, value);
}

std::vector<VmFlag> vm_flags() {
  std::vector<VmFlag> flags = {
      {"DisableExplicitGC", !options.explicit_gc},
      {"ExitOnOutOfMemoryError", options.out_of_memory.exits},
      {kDumpsHeap, dumps_heap_when_full(), /*is_writable=*/true},
      {kDumpPath, heap_dump_path(), /*is_writable=*/true},
      {"InitialHeapSize", static_cast<jlong>(heap::statistics().initial_capacity)},
      {"MaxHeapSize", static_cast<jlong>(heap::usage().limit)},
      {"MaxJavaStackTraceDepth", jlong{options.max_stack_trace_depth}},
      {"ObjectAlignmentInBytes", jlong{layout::kGranule}},
      {"ShowCodeDetailsInExceptionMessages", options.helpful_null_pointer_messages},
      {"ThreadStackSize", static_cast<jlong>(options.thread_stack_bytes >> 10)},
      {"UseCompiler", options.jit.enabled},
      {"UseCompressedClassPointers", true},
      {"UseCompressedOops", layout::has_narrow_references},
  };
  constexpr jlong kWithLockStack = 2;
  if (java_version >= 21) flags.push_back({"LockingMode", kWithLockStack});
  return flags;
}

std::optional<std::string> set_vm_flag(std::string_view name, std::string_view value) {
  const bool is_on = value == "1" || value == "true";
  if (std::ranges::count(vm_flags(), name, &VmFlag::name) == 0)
    return fmt::format("flag {} does not exist", name);
  if (name != kDumpsHeap && name != kDumpPath) return fmt::format("flag '{}' cannot be changed", name);
  if (name == kDumpsHeap && !is_on && value != "0" && value != "false")
    return "flag value must be a boolean (1/0 or true/false)";
  const SpinLock::Guard guard(writable_flags_lock);
  if (name == kDumpsHeap)
    options.tools.dumps_heap_when_full = is_on;
  else
    options.tools.heap_dump_path = value;
  return std::nullopt;
}

bool dumps_heap_when_full() {
  const SpinLock::Guard guard(writable_flags_lock);
  return options.tools.dumps_heap_when_full;
}

std::string heap_dump_path() {
  const SpinLock::Guard guard(writable_flags_lock);
  return options.tools.heap_dump_path;
}

}  // namespace tamp
