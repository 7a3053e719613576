// JVMTI as Java 25 has it, whichever JDK's jvmti.h the build has.
#pragma once

#include <jvmti.h>

#include <cstdint>
#include <type_traits>

namespace tamp::jvmti {

using Status = jvmtiError;
inline constexpr Status kOk = JVMTI_ERROR_NONE;
inline constexpr auto kUnsupportedOperation = static_cast<Status>(73);

// Passes a failure on to the caller.
#define TRY_STATUS(...)                                                                \
  do {                                                                                 \
    if (const Status try_status = (__VA_ARGS__); try_status != kOk) return try_status; \
  } while (false)

// In the order of the bits of jvmtiCapabilities.
// clang-format off
enum class Capability : uint8_t {
  TagObjects, FieldModificationEvents, FieldAccessEvents, GetBytecodes, GetSyntheticAttribute,
  GetOwnedMonitorInfo, GetCurrentContendedMonitor, GetMonitorInfo, PopFrame, RedefineClasses, SignalThread,
  GetSourceFileName, GetLineNumbers, GetSourceDebugExtension, AccessLocalVariables, MaintainOriginalMethodOrder,
  SingleStepEvents, ExceptionEvents, FramePopEvents, BreakpointEvents, Suspend, RedefineAnyClass,
  GetCurrentThreadCpuTime, GetThreadCpuTime, MethodEntryEvents, MethodExitEvents, AllClassHookEvents,
  CompiledMethodLoadEvents, MonitorEvents, VmObjectAllocEvents, NativeMethodBindEvents, GarbageCollectionEvents,
  ObjectFreeEvents, ForceEarlyReturn, GetOwnedMonitorStackDepthInfo, GetConstantPool, SetNativeMethodPrefix,
  RetransformClasses, RetransformAnyClass, HeapExhaustionEvents, ThreadExhaustionEvents, EarlyVmStart,
  EarlyClassHookEvents, SampledObjectAllocEvents, SupportVirtualThreads,
  None,  // which every environment has
};
// clang-format on

template <typename... Capabilities>
constexpr uint64_t set_of(Capabilities... capabilities) {
  return (... | (uint64_t{1} << static_cast<int>(capabilities)));
}

inline constexpr int kFirstEvent = JVMTI_EVENT_VM_INIT, kVirtualThreadStart = 87, kVirtualThreadEnd = 88;
inline constexpr int kEventCount = kVirtualThreadEnd + 1 - kFirstEvent;

template <typename... Events>
constexpr uint64_t event_set(Events... events) {
  return (... | (uint64_t{1} << (static_cast<int>(events) - kFirstEvent)));
}

union FunctionTable {
  static constexpr int kSize = 156;

  // For the functions that came after Java 17. The specification counts from 1.
  template <typename Function>
  void set(int position, std::type_identity_t<Function>* function) {
    slots[position - 1] = reinterpret_cast<void*>(function);
  }

  void* slots[kSize];
  jvmtiInterface_1_ named;
};
static_assert(sizeof(jvmtiInterface_1_) == sizeof(FunctionTable));

}  // namespace tamp::jvmti
