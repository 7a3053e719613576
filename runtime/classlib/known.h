// Handles to the classes, fields and methods of the boot loader that C++ code uses. Each is a constant that
// finds its target on first use. Declare a handle in the one file that needs it; classes that several files
// need are listed at the end of this one.
//
//   constexpr KnownField<jint> kPriority = {known::kThread, "priority"};
//   constexpr KnownMethod kExit = {known::kThread, "exit", "()V"};
//   kPriority(*thread.object) = 5;
//   TRY(kExit.call(thread, thread.object));
#pragma once

#include <atomic>
#include <string_view>

#include "runtime/base/java_version.h"
#include "runtime/meta/class.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/execution/calls.h"

namespace tamp {

struct KnownClass {
  std::string_view name;
  mutable std::atomic<Class*> cached = nullptr;

  Result<Class*> load(Thread& thread) const;
  Result<Class*> initialize(Thread& thread) const;
  Result<Object*> allocate(Thread& thread) const;  // initialises the class, but runs no constructor
  Result<Array*> allocate_array(Thread& thread, size_t length) const;

  // These load nothing.
  bool is(const Class& type) const;
  Class* among_superclasses_of(Class& type) const;  // `type` itself counts; null if there is none
  bool has_instance(const Object* object) const { return object && among_superclasses_of(object->type()); }
};

// The offset of a field that `holder` declares, whether static or not. It must exist.
uint32_t field_offset(const Class& holder, std::string_view name);

// A HeapRef for a reference, and otherwise a plain C++ reference.
template <typename T>
decltype(auto) field_at(Object& holder, uint32_t offset) {
  if constexpr (kIsReference<T>)
    return HeapRef<std::remove_pointer_t<T>>(holder, offset);
  else
    return holder.at<T>(offset);
}

template <typename T>
struct KnownField {
  const KnownClass& holder;
  std::string_view name;
  mutable std::atomic<uint32_t> offset = 0;

  decltype(auto) operator()(Object& instance) const {
    uint32_t known = offset.load(std::memory_order_relaxed);
    if (known == 0) [[unlikely]] {
      known = field_offset(*holder.among_superclasses_of(instance.type()), name);
      offset.store(known, std::memory_order_relaxed);
    }
    return field_at<T>(instance, known);
  }
};

template <typename T>
decltype(auto) static_field(Class& holder, std::string_view name) {
  return field_at<T>(*holder.mirror, field_offset(holder, name));
}

struct KnownMethod {
  const KnownClass& holder;
  std::string_view name;
  std::string_view descriptor;
  mutable std::atomic<Method*> cached = nullptr;

  Result<Method*> resolve(Thread& thread) const;  // initialises the holder
  Result<Method*> select(Thread& thread, Object& receiver) const;

  // Calls exactly this method. The receiver, if any, is the first argument.
  template <typename... Arguments>
  Result<Slot> call(Thread& thread, Arguments... arguments) const {
    return tamp::call(thread, *TRY(resolve(thread)), arguments...);
  }

  template <typename... Arguments>
  Result<Slot> call_virtual(Thread& thread, Object& receiver, Arguments... arguments) const {
    return tamp::call(thread, *TRY(select(thread, receiver)), &receiver, arguments...);
  }

  // For a constructor: `new`.
  template <typename... Arguments>
  Result<Object*> construct(Thread& thread, Arguments... arguments) const {
    Object* object = TRY(holder.allocate(thread));
    TRY(call(thread, object, arguments...));
    return object;
  }
};

namespace known {

inline constexpr KnownClass kAccessController = {"java/security/AccessController"};
inline constexpr KnownClass kBootLoader = {"jdk/internal/loader/BootLoader"};
inline constexpr KnownClass kClass = {"java/lang/Class"};
inline constexpr KnownClass kClassLoader = {"java/lang/ClassLoader"};
inline constexpr KnownClass kContinuation = {"jdk/internal/vm/Continuation"};
inline constexpr KnownClass kLambdaForm = {"java/lang/invoke/LambdaForm"};
inline constexpr KnownClass kMemberName = {"java/lang/invoke/MemberName"};
inline constexpr KnownClass kMethod = {"java/lang/reflect/Method"};
inline constexpr KnownClass kMethodHandle = {"java/lang/invoke/MethodHandle"};
inline constexpr KnownClass kMethodHandleNatives = {"java/lang/invoke/MethodHandleNatives"};
inline constexpr KnownClass kMethodType = {"java/lang/invoke/MethodType"};
inline constexpr KnownClass kModule = {"java/lang/Module"};
inline constexpr KnownClass kObject = {"java/lang/Object"};
inline constexpr KnownClass kReflection = {"jdk/internal/reflect/Reflection"};
inline constexpr KnownClass kResolvedMethodName = {"java/lang/invoke/ResolvedMethodName"};
inline constexpr KnownClass kStackTraceElement = {"java/lang/StackTraceElement"};
inline constexpr KnownClass kString = {"java/lang/String"};
inline constexpr KnownClass kSystem = {"java/lang/System"};
inline constexpr KnownClass kThread = {"java/lang/Thread"};
inline constexpr KnownClass kThreadGroup = {"java/lang/ThreadGroup"};
inline constexpr KnownClass kThrowable = {"java/lang/Throwable"};
inline constexpr KnownClass kVm = {"jdk/internal/misc/VM"};

}  // namespace known
}  // namespace tamp
