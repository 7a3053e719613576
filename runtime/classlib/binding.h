// Binds ordinary typed C++ functions to methods of the class library.
//
//   Result<jint> get_length(Thread& thread, Object& array);
//
//   constexpr Binding kTable[] = {
//       in_class("java/lang/reflect/Array"),
//       bind_static<"getLength", "(Ljava/lang/Object;)I", get_length>(),
//   };
//   extern constexpr Bindings kArrayBindings = kTable;
//
// Each file defines one such list, and bindings.cpp names them all. The build fails unless the descriptor
// matches the function:
//
//   parameters  an optional Thread&, the receiver if there is one, then the Java parameters
//   primitives  jint, jlong and so on; bool or jboolean for `boolean`
//   references  Object*, Array*, or Class* for a java.lang.Class. Taken by reference (Object&), a null throws
//               NullPointerException before the function runs.
//
// The function's shape says what it becomes:
//
//   Result<T> f(Thread&, ...) or T f(Thread&, ...)   the method's body, in place of any bytecode
//   T f(...)                                         a Shortcut, and also the body if the method is native
//   std::optional<T> f(...)                          a Shortcut that may decline; T is `Done` for `void`
//
// A method may have several bindings, such as a body and a declining Shortcut. A binding, or a whole heading,
// is for every Java version unless it ends in `.since(21)` or `.until(21)`.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "runtime/base/java_version.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/class.h"
#include "runtime/meta/method.h"
#include "runtime/object/object.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

// Why the bindings under a heading are there, which decides whether they are attached.
enum class Purpose : uint8_t {
  Required,
  Speed,  // left out by `-Xjit:disable=intrinsics`
};

struct Binding {
  static constexpr std::string_view kAnyDescriptor = "*";  // for a name that has no overloads

  std::string_view name;
  std::string_view descriptor;
  NativeFunction native = nullptr;
  Shortcut shortcut = nullptr;
  void (*annotate)(Method&) = nullptr;
  Intrinsic intrinsic = Intrinsic::None;
  uint8_t argument_slots = 0;  // that the function reads, with the receiver
  Purpose purpose = Purpose::Required;
  uint8_t first_java = kOldestJava, last_java = kNewestJava;

  constexpr Binding since(int java) const {
    Binding limited = *this;
    limited.first_java = java;
    return limited;
  }
  constexpr Binding until(int java) const {
    Binding limited = *this;
    limited.last_java = java;
    return limited;
  }

  bool is_heading() const { return descriptor.empty(); }
  Method* find_in(const Class& type) const;  // null if it has none
  bool suits_java() const { return java_version >= first_java && java_version <= last_java; }
};

using Bindings = std::span<const Binding>;

// A heading in a list: the bindings up to the next heading belong to this class.
constexpr Binding in_class(std::string_view class_name) { return {.name = class_name}; }
constexpr Binding speeding_up(std::string_view class_name) {
  return {.name = class_name, .purpose = Purpose::Speed};
}

struct Done {};

// Gives a new class of the boot loader its bindings. It is quick for the many classes that have none.
// It stops the VM if a native method is not there under the name that its binding expects.
void attach_bindings(Class& type);

// Each is a heading for this Java, and the bindings under it.
std::span<const Bindings> binding_sections();

namespace binding {

template <size_t Size>
struct Text {
  constexpr Text(const char (&literal)[Size]) {
    for (size_t i = 0; i < Size; i++) characters[i] = literal[i];
  }
  constexpr std::string_view view() const { return {characters, Size - 1}; }

  char characters[Size] = {};
};

// The Java type that a C++ parameter or result stands for.
template <typename T>
constexpr bool represents(std::string_view descriptor) {
  using Value = std::remove_cvref_t<std::remove_pointer_t<T>>;
  if constexpr (std::is_same_v<Value, Object>) return type_of(descriptor[0]) == Type::Reference;
  if constexpr (std::is_same_v<Value, Array>) return descriptor[0] == '[';
  if constexpr (std::is_same_v<Value, Class>) return descriptor == "Ljava/lang/Class;";
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, jboolean>) return descriptor == "Z";
  if constexpr (std::is_same_v<T, jbyte>) return descriptor == "B";
  if constexpr (std::is_same_v<T, jchar>) return descriptor == "C";
  if constexpr (std::is_same_v<T, jshort>) return descriptor == "S";
  if constexpr (std::is_same_v<T, jint>) return descriptor == "I";
  if constexpr (std::is_same_v<T, jlong>) return descriptor == "J";
  if constexpr (std::is_same_v<T, jfloat>) return descriptor == "F";
  if constexpr (std::is_same_v<T, jdouble>) return descriptor == "D";
  return (std::is_void_v<T> || std::is_same_v<T, Done>)&&descriptor == "V";
}

template <typename T>
T unpack(Slot slot) {
  if constexpr (std::is_reference_v<T>) {
    return *unpack<std::remove_reference_t<T>*>(slot);
  } else if constexpr (std::is_same_v<T, Class*> || std::is_same_v<T, const Class*>) {
    auto* mirror = slot.as<Object*>();
    return mirror ? mirror->at<Class*>(library_layout.mirror_class) : nullptr;
  } else {
    return slot.as<T>();
  }
}

template <typename T>
Slot pack(T value) {
  if constexpr (std::is_same_v<T, Done>) {
    return {};
  } else if constexpr (std::is_same_v<T, Class*> || std::is_same_v<T, const Class*>) {
    return Slot::of(value ? value->mirror : nullptr);
  } else {
    return Slot::of(value);
  }
}

// What a function yields when it neither throws nor declines.
template <typename T>
struct Yield {
  using Value = T;
  static constexpr bool kMayThrow = false, kMayDecline = false;
};
template <typename T>
struct Yield<Result<T>> {
  using Value = T;
  static constexpr bool kMayThrow = true, kMayDecline = false;
};
template <typename T>
struct Yield<std::optional<T>> {
  using Value = T;
  static constexpr bool kMayThrow = false, kMayDecline = true;
};

// The generated code for one function. `Arguments` leaves out the Thread.
template <auto Function, bool TakesThread, typename Returned, typename... Arguments>
class Adapter {
 public:
  static constexpr bool matches(std::string_view descriptor, bool has_receiver) {
    auto parameter = Parameters(descriptor).begin();
    [[maybe_unused]] const auto take = [&](auto represents_argument) {
      if (std::exchange(has_receiver, false)) return true;
      if (parameter == Parameters::end() || !represents_argument(*parameter)) return false;
      ++parameter;
      return true;
    };
    return (take(represents<Arguments>) && ...) && !has_receiver && parameter == Parameters::end() &&
           represents<Value>(return_descriptor(descriptor));
  }

  static constexpr Binding bind(std::string_view name, std::string_view descriptor) {
    static_assert(TakesThread ? !kMayDecline : !kMayThrow, "only a function with a Thread& can throw");
    Binding bound = {.name = name, .descriptor = descriptor, .argument_slots = slot_of(sizeof...(Arguments))};
    if constexpr (!kMayDecline) bound.native = native;
    if constexpr (!TakesThread) bound.shortcut = shortcut;
    return bound;
  }

 private:
  using Value = typename Yield<Returned>::Value;
  static constexpr bool kMayThrow = Yield<Returned>::kMayThrow, kMayDecline = Yield<Returned>::kMayDecline;
  static constexpr std::index_sequence_for<Arguments...> kEach = {};

  static constexpr int slot_of(size_t argument) {
    constexpr bool is_wide[] = {(std::is_same_v<Arguments, jlong> || std::is_same_v<Arguments, jdouble>)...,
                                false};
    int slot = 0;
    for (size_t i = 0; i < argument; i++) slot += is_wide[i] ? 2 : 1;
    return slot;
  }
  template <size_t Argument>
  static constexpr int kSlot = slot_of(Argument);

  template <size_t... Index>
  static bool has_forbidden_null([[maybe_unused]] const Slot* slots, std::index_sequence<Index...> /*each*/) {
    return ((std::is_reference_v<Arguments> && slots[kSlot<Index>].bits == 0) || ...);
  }

  template <size_t... Index>
  static auto call([[maybe_unused]] Thread* thread, [[maybe_unused]] const Slot* slots,
                   std::index_sequence<Index...> /*each*/) {
    if constexpr (TakesThread) {
      return Function(*thread, unpack<Arguments>(slots[kSlot<Index>])...);
    } else {
      return Function(unpack<Arguments>(slots[kSlot<Index>])...);
    }
  }

  static Result<Slot> run(Thread* thread, const Slot* slots) {
    if constexpr (std::is_void_v<Returned>) {
      call(thread, slots, kEach);
      return Slot{};
    } else if constexpr (std::is_void_v<Value>) {
      TRY(call(thread, slots, kEach));
      return Slot{};
    } else if constexpr (kMayThrow) {
      return pack(TRY(call(thread, slots, kEach)));
    } else {
      return pack(call(thread, slots, kEach));
    }
  }

  static Result<Slot> native(Thread& thread, Method& /*method*/, Slot* slots) {
    if (has_forbidden_null(slots, kEach)) return thread.raise(JavaError::NullPointer);
    return run(&thread, slots);
  }

  static ShortcutResult shortcut(const Slot* slots) {
    if (has_forbidden_null(slots, kEach)) return {};
    if constexpr (kMayDecline) {
      const Returned value = call(nullptr, slots, kEach);
      return value ? ShortcutResult{pack(*value), true} : ShortcutResult{};
    } else {
      return {run(nullptr, slots).value(), true};
    }
  }
};

template <auto Function, typename Returned, typename... Arguments>
Adapter<Function, false, Returned, Arguments...> adapter_for(Returned (*)(Arguments...));
template <auto Function, typename Returned, typename... Arguments>
Adapter<Function, true, Returned, Arguments...> adapter_for(Returned (*)(Thread&, Arguments...));

inline void do_nothing() {}

}  // namespace binding

template <binding::Text Name, binding::Text Descriptor, auto Function>
constexpr Binding bind_static() {
  using Adapter = decltype(binding::adapter_for<Function>(Function));
  static_assert(Adapter::matches(Descriptor.view(), /*has_receiver=*/false),
                "the descriptor does not match the function");
  return Adapter::bind(Name.view(), Descriptor.view());
}

template <binding::Text Name, binding::Text Descriptor, auto Function>
constexpr Binding bind_instance() {
  using Adapter = decltype(binding::adapter_for<Function>(Function));
  static_assert(Adapter::matches(Descriptor.view(), /*has_receiver=*/true),
                "the descriptor does not match the function");
  return Adapter::bind(Name.view(), Descriptor.view());
}

constexpr Binding bind_intrinsic(std::string_view name, std::string_view descriptor, Intrinsic intrinsic) {
  return {.name = name, .descriptor = descriptor, .intrinsic = intrinsic};
}

// For a method that needs an annotation which the library has left off.
constexpr Binding bind_annotation(std::string_view name, std::string_view descriptor,
                                  void (*annotate)(Method&)) {
  return {.name = name, .descriptor = descriptor, .annotate = annotate};
}

// For a class whose natives are all bound here, so that libjava has none to register.
constexpr Binding bind_register_natives() {
  return bind_static<"registerNatives", "()V", binding::do_nothing>();
}

}  // namespace tamp
