// JNI's functions that call Java methods and construct objects. Each comes in three forms, which take their
// arguments as `...`, as a va_list or as an array of jvalue.
#include <alloca.h>

#include <cstdarg>

#include "runtime/classfile/descriptor.h"
#include "runtime/jni/function_table.h"
#include "runtime/meta/method.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/execution/finalization.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
namespace {

// The arguments that native code passes: a list or, if that is null, an array.
struct Arguments {
  const jvalue* array;
  std::decay_t<va_list> list;

  Slot take(Type type) { return to_slot(type, list ? take_from_list(type) : *array++); }

 private:
  jvalue take_from_list(Type type) {
    switch (kind_of(type)) {
      case Kind::Long: return {.j = va_arg(list, jlong)};
      case Kind::Float: return {.f = static_cast<jfloat>(va_arg(list, jdouble))};
      case Kind::Double: return {.d = va_arg(list, jdouble)};
      case Kind::Reference: return {.l = va_arg(list, jobject)};
      default: return {.i = va_arg(list, jint)};
    }
  }
  static Slot to_slot(Type type, jvalue value) {
    return slot_from_native(type, std::bit_cast<uint64_t>(value));
  }
};

enum class Form : uint8_t { Virtual, Nonvirtual, Static, Constructor };

Result<Slot> call_with(Thread& thread, Method& method, Object* receiver, Arguments arguments) {
  Slot* slots = static_cast<Slot*>(alloca((method.argument_slots + 1) * sizeof(Slot)));
  Slot* next = slots;
  if (!method.flags.is_static()) *next++ = Slot::of(receiver);
  for (const std::string_view parameter : Parameters(method.descriptor.text())) {
    const Type type = type_of(parameter[0]);
    *next++ = arguments.take(type);
    if (slot_count(type) == 2) *next++ = {};
  }
  return forward_call(thread, method.is_constructor() ? constructor_for(receiver->type(), method) : method,
                      slots);
}

Result<Slot> dispatch(Thread& thread, Form form, Object* target, Method& method, Arguments arguments) {
  if (form == Form::Constructor) {
    Object* object = TRY(instantiate_reflectively(thread, class_of_mirror(*target)));
    const RuntimeFrames keeping_object(thread, CallerHolds::Objects);
    TRY(call_with(thread, method, object, arguments));
    return Slot::of(object);
  }
  if (method.flags.is_static()) {
    TRY(ensure_initialized(thread, *method.holder));
    return call_with(thread, method, nullptr, arguments);
  }
  if (!target) return thread.raise(JavaError::NullPointer);
  if (form == Form::Nonvirtual) return call_with(thread, method, target, arguments);
  return call_with(thread, *TRY(select_method(thread, virtual_call_to(method), target->type())), target,
                   arguments);
}

// A reference comes back as a local one.
Slot call_from_native(JNIEnv* env, Form form, jobject target, jmethodID id, Arguments arguments,
                      bool wants_object) {
  Method& method = method_of(id);
  const InsideJava until_result_is_local(thread_of(env));
  const Slot result = enter_vm(
      env, [&](Thread& thread) { return dispatch(thread, form, object_of(target), method, arguments); });
  return wants_object ? Slot::of(local(env, result.as<Object*>())) : result;
}

// `Target` is the receiver or the class. The nonvirtual forms take a class after it, and do not need it.
template <Form form, typename T, typename Target, typename... Unused>
struct Calls {
  static T call(JNIEnv* env, Target target, jmethodID id, Arguments arguments) {
    [[maybe_unused]] const Slot result =
        call_from_native(env, form, target, id, arguments, std::is_same_v<T, jobject>);
    if constexpr (!std::is_void_v<T>) return result.as<T>();
  }

  static T with_array(JNIEnv* env, Target target, Unused... /*unused*/, jmethodID id, const jvalue* array) {
    return call(env, target, id, {.array = array});
  }

  static T with_list(JNIEnv* env, Target target, Unused... /*unused*/, jmethodID id, va_list list) {
    return call(env, target, id, {.list = list});
  }

  static T with_dots(JNIEnv* env, Target target, Unused... /*unused*/, jmethodID id, ...) {
    va_list list;
    va_start(list, id);
    [[maybe_unused]] const Slot result =
        call_from_native(env, form, target, id, {.list = list}, std::is_same_v<T, jobject>);
    va_end(list);
    if constexpr (!std::is_void_v<T>) return result.as<T>();
  }
};

jobject allocate_object(JNIEnv* env, jclass type) {
  return enter_vm(env, [&](Thread& thread) { return instantiate_reflectively(thread, class_of(type)); });
}

}  // namespace

void add_call_functions(JNINativeInterface_& table) {
#define ADD_FORMS(function, ...)                     \
  table.function = Calls<__VA_ARGS__>::with_dots;    \
  table.function##V = Calls<__VA_ARGS__>::with_list; \
  table.function##A = Calls<__VA_ARGS__>::with_array;
#define X(Name, T)                                                              \
  ADD_FORMS(Call##Name##Method, Form::Virtual, T, jobject)                      \
  ADD_FORMS(CallNonvirtual##Name##Method, Form::Nonvirtual, T, jobject, jclass) \
  ADD_FORMS(CallStatic##Name##Method, Form::Static, T, jclass)
  TAMP_JNI_PRIMITIVES(X)
  X(Object, jobject)
  X(Void, void)
  ADD_FORMS(NewObject, Form::Constructor, jobject, jclass)
#undef X
#undef ADD_FORMS
  table.AllocObject = allocate_object;
}

}  // namespace tamp
