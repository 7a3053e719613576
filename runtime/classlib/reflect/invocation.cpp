// Method.invoke and Constructor.newInstance. The library has already checked access.
#include <alloca.h>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/boxes.h"
#include "runtime/classlib/reflect/members.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
namespace {

constexpr KnownClass kTargetException = {"java/lang/reflect/InvocationTargetException"};
constexpr KnownMethod kNewTargetException = {kTargetException, "<init>", "(Ljava/lang/Throwable;)V"};

Result<Slot> convert_argument(Thread& thread, Object* argument, const Class& wanted) {
  if (wanted.is_primitive()) return unbox_widening(thread, argument, wanted.type);
  if (argument && !argument->type().is_subtype_of(wanted)) return throw_argument_mismatch(thread);
  return Slot::of(argument);
}

Result<void> convert_arguments(Thread& thread, Array& types, Array* arguments, Slot* next) {
  if ((arguments ? arguments->length : 0) != types.length) {
    return thread.raise(JavaError::IllegalArgument, "wrong number of arguments");
  }
  for (jint i = 0; i < types.length; i++) {
    const Class& wanted = class_of_mirror(*element(types, i));
    next[1] = {};
    next[0] = TRY(convert_argument(thread, element(*arguments, i), wanted));
    next += slot_count(wanted.type);
  }
  return {};
}

// `receiver` is null for a static method.
Result<Object*> call_reflectively(Thread& thread, Object& executable, Method& target, Object* receiver,
                                  Array* arguments) {
  auto* slots = static_cast<Slot*>(alloca((target.argument_slots + 1) * sizeof(Slot)));
  slots[0] = Slot::of(receiver);
  TRY(convert_arguments(thread, parameter_types_of(executable), arguments, receiver ? slots + 1 : slots));
  const Result<Slot> result = forward_call(thread, target, slots);
  if (!result.ok()) return thread.raise(TRY(kNewTargetException.construct(thread, thread.take_exception())));
  return box(thread, target.return_type, result.value());
}

Result<Object*> invoke_method(Thread& thread, Object& reflected, Object* receiver, Array* arguments) {
  Method& method = method_of(reflected);
  TRY(ensure_initialized(thread, *method.holder));
  if (method.flags.is_static()) return call_reflectively(thread, reflected, method, nullptr, arguments);
  if (!receiver) return thread.raise(JavaError::NullPointer);
  if (!receiver->type().is_subtype_of(*method.holder)) {
    return thread.raise(JavaError::IllegalArgument, "object is not an instance of declaring class");
  }
  Method* target = TRY(select_method(thread, virtual_call_to(method), receiver->type()));
  return call_reflectively(thread, reflected, *target, receiver, arguments);
}

Result<Object*> new_instance(Thread& thread, Object& reflected, Array* arguments) {
  Method& constructor = method_of(reflected);
  Object* object = TRY(instantiate(thread, *constructor.holder));
  const RuntimeFrames keeping_object(thread, CallerHolds::Objects);
  TRY(call_reflectively(thread, reflected, constructor, object, arguments));
  return object;
}

constexpr Binding kInvoke =
    bind_static<"invoke0",
                "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;",
                invoke_method>();
constexpr Binding kNewInstance =
    bind_static<"newInstance0", "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;",
                new_instance>();

constexpr Binding kTable[] = {
    in_class("jdk/internal/reflect/NativeMethodAccessorImpl").until(21),
    kInvoke,
    in_class("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor").since(21),
    kInvoke,
    in_class("jdk/internal/reflect/NativeConstructorAccessorImpl").until(21),
    kNewInstance,
    in_class("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor").since(21),
    kNewInstance,
};

}  // namespace

extern constexpr Bindings kInvocationBindings = kTable;

}  // namespace tamp
