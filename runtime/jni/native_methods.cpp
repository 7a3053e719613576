// A slot already holds an argument as C wants it, and an object's address is its local reference, so a call
// only has to put each slot in the right register.
#include "runtime/jni/native_methods.h"

#include <alloca.h>
#include <ffi.h>

#include <algorithm>

#include "runtime/base/check.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/jni/function_table.h"
#include "runtime/meta/class_loader.h"

namespace tamp {

// What is worked out once for the calls to a method.
struct JniBinding {
  struct Parameter {
    uint8_t slot;
    Type type;
    bool is_floating() const { return type == Type::Float || type == Type::Double; }
  };

  std::atomic<void*> function;
  std::span<Parameter> parameters;  // without the receiver
  ffi_cif* interface;               // null if the method can be called directly
};

namespace {

// The System V ABI passes floating-point arguments in registers of their own, and all others in six more and
// then on the stack. A function ignores arguments that it does not take, so one prototype serves for all that
// have no more than these, and it returns both of the result registers.
constexpr size_t kDirectWords = 12, kDirectFloats = 8;
struct ResultRegisters {
  uint64_t word;
  double floating;
};

constexpr size_t kLeadingArguments = 2;  // the JNIEnv, and the receiver or the class

template <size_t... Word, size_t... Float>
ResultRegisters call_spread(void* function, const uint64_t* words, const double* floats,
                            std::index_sequence<Word...> /*each*/, std::index_sequence<Float...> /*each*/) {
  using Function = ResultRegisters (*)(decltype(+words[Word])..., decltype(+floats[Float])...);
  return reinterpret_cast<Function>(function)(words[Word]..., floats[Float]...);
}

uint64_t call_directly(const JniBinding& binding, Type returned, JNIEnv* env, Object* owner,
                       Slot* arguments) {
  uint64_t words[kDirectWords] = {Slot::of(env).bits, Slot::of(owner).bits};
  double floats[kDirectFloats] = {};
  size_t word_count = kLeadingArguments, float_count = 0;
  for (const JniBinding::Parameter& parameter : binding.parameters) {
    if (parameter.is_floating()) {
      floats[float_count++] = arguments[parameter.slot].as<double>();
    } else {
      words[word_count++] = arguments[parameter.slot].bits;
    }
  }
  const ResultRegisters result =
      call_spread(binding.function, words, floats, std::make_index_sequence<kDirectWords>(),
                  std::make_index_sequence<kDirectFloats>());
  return returned == Type::Float || returned == Type::Double ? Slot::of(result.floating).bits : result.word;
}

uint64_t call_through_ffi(const JniBinding& binding, JNIEnv* env, Object* owner, Slot* arguments) {
  void** values = static_cast<void**>(alloca(binding.interface->nargs * sizeof(void*)));
  void** next = values;
  *next++ = &env;
  *next++ = &owner;
  for (const JniBinding::Parameter& parameter : binding.parameters) *next++ = &arguments[parameter.slot];
  uint64_t result = 0;
  ffi_call(binding.interface, FFI_FN(binding.function.load()), &result, values);
  return result;
}

uint64_t call_any(const JniBinding& binding, Type returned, JNIEnv* env, Object* owner, Slot* arguments) {
  return binding.interface ? call_through_ffi(binding, env, owner, arguments)
                           : call_directly(binding, returned, env, owner, arguments);
}

// Most methods have few parameters, and nothing floating.
template <size_t... Index>
uint64_t call_with_words(const JniBinding& binding, Type /*returned*/, JNIEnv* env, Object* owner,
                         [[maybe_unused]] Slot* arguments) {
  using Function = uint64_t (*)(JNIEnv*, Object*, decltype(+arguments[Index].bits)...);
  return reinterpret_cast<Function>(binding.function.load())(
      env, owner, arguments[binding.parameters[Index].slot].bits...);
}

template <auto kCall>
Result<Slot> call_jni_function(Thread& thread, Method& method, Slot* arguments) {
  Object* owner = method.flags.is_static() ? method.holder->mirror : arguments[0].as<Object*>();
  uint64_t result = 0;
  {
    NativeCall call(thread, CallerHolds::Nothing);
    result = kCall(*method.jni, method.return_type, call.env(), owner, arguments);
  }
  if (thread.pending_exception) return Thrown{};
  return slot_from_native(method.return_type, result);
}

NativeFunction caller_for(const JniBinding& binding, Type returned) {
  constexpr NativeFunction kByCount[] = {
      call_jni_function<call_with_words<>>, call_jni_function<call_with_words<0>>,
      call_jni_function<call_with_words<0, 1>>, call_jni_function<call_with_words<0, 1, 2>>,
      call_jni_function<call_with_words<0, 1, 2, 3>>};
  const bool has_floats = returned == Type::Float || returned == Type::Double ||
                          std::ranges::any_of(binding.parameters, &JniBinding::Parameter::is_floating);
  const size_t count = binding.parameters.size();
  return has_floats || count >= std::size(kByCount) ? call_jni_function<call_any> : kByCount[count];
}

// Narrow values travel as the ints that their slots hold.
ffi_type* ffi_type_of(Type type) {
  switch (kind_of(type)) {
    case Kind::Int: return &ffi_type_sint32;
    case Kind::Long: return &ffi_type_sint64;
    case Kind::Float: return &ffi_type_float;
    case Kind::Double: return &ffi_type_double;
    case Kind::Reference: return &ffi_type_pointer;
    case Kind::Vector:
    case Kind::Void: return &ffi_type_void;
  }
  UNREACHABLE();
}

ffi_cif* prepare_ffi(MetadataArena& arena, std::span<const JniBinding::Parameter> parameters, Type returned) {
  const std::span types = arena.create_array<ffi_type*>(kLeadingArguments + parameters.size());
  types[0] = types[1] = &ffi_type_pointer;
  for (size_t i = 0; i < parameters.size(); i++)
    types[kLeadingArguments + i] = ffi_type_of(parameters[i].type);
  auto* interface = arena.create<ffi_cif>();
  CHECK(ffi_prep_cif(interface, FFI_DEFAULT_ABI, types.size(), ffi_type_of(returned), types.data()) ==
        FFI_OK);
  return interface;
}

JniBinding* prepare_binding(const Method& method) {
  MetadataArena& arena = method.holder->owner->metadata;
  const std::span parameters = arena.create_array<JniBinding::Parameter>(method.argument_slots);
  size_t count = 0, floats = 0;
  int slot = method.flags.is_static() ? 0 : 1;
  for (const std::string_view descriptor : Parameters(method.descriptor.text())) {
    const JniBinding::Parameter parameter = {static_cast<uint8_t>(slot), type_of(descriptor[0])};
    parameters[count++] = parameter;
    floats += parameter.is_floating();
    slot += slot_count(parameter.type);
  }
  auto* binding = arena.create<JniBinding>();
  binding->parameters = parameters.first(count);
  if (kLeadingArguments + count - floats > kDirectWords || floats > kDirectFloats)
    binding->interface = prepare_ffi(arena, binding->parameters, method.return_type);
  return binding;
}

}  // namespace

NativeFunction bind_jni_function(Method& method, void* function) {
  JniBinding* binding = method.jni ? method.jni.load() : prepare_binding(method);
  binding->function = function;
  method.jni = binding;
  return method.native = caller_for(*binding, method.return_type);
}

}  // namespace tamp
