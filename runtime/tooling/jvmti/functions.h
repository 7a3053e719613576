// Makes JVMTI's functions from ordinary typed ones, for the files that fill in the table.
//
//   Status get_class_loader(Call call, Class& type, jobject& loader);
//   table.named.GetClassLoader = from_start<get_class_loader>;
//
// A parameter's type says how the agent's argument is checked:
//
//   Class&, Method&, Field&, Object&   it stands for one, or else the error names what it is not
//   JavaThread                         a java.lang.Thread; null is the present thread
//   NamedThread                        the same, but null is refused
//   Object*                            any reference
//   T&, std::string_view               the pointer is not null
#pragma once

#include <cstdlib>
#include <span>
#include <string_view>

#include "runtime/base/check.h"
#include "runtime/jni/function_table.h"
#include "runtime/tooling/jvmti/environment.h"
#include "runtime/vm/class_library.h"

namespace tamp::jvmti {

void add_class_functions(FunctionTable& table);
void add_debugging_functions(FunctionTable& table);
void add_event_functions(FunctionTable& table);
void add_heap_functions(FunctionTable& table);
void add_member_functions(FunctionTable& table);
void add_module_functions(FunctionTable& table);
void add_raw_monitor_functions(FunctionTable& table);
void add_redefinition_functions(FunctionTable& table);
void add_stack_functions(FunctionTable& table);
void add_suspension_functions(FunctionTable& table);
void add_system_functions(FunctionTable& table);
void add_thread_functions(FunctionTable& table);

struct Call {
  Environment& env;
  Thread& thread;

  jobject local(Object* object) const { return new_local_reference(thread, object); }
  jclass local(const Class& type) const { return static_cast<jclass>(local(type.mirror)); }

  // For a step that has run Java code. Its exception is dropped.
  template <typename T>
  Status status_of(const Result<T>& result, Status failure = JVMTI_ERROR_INTERNAL) const {
    thread.take_exception();
    return result.ok() ? kOk : failure;
  }
};

struct JavaThread {
  Object& object;
};
struct NamedThread : JavaThread {};

// --- Memory that the agent frees ---

template <typename T>
T* allocate_for_agent(size_t count) {
  return static_cast<T*>(std::calloc(std::max<size_t>(count, 1), sizeof(T)));
}

char* give_text(std::string_view text);
char* give_text(Symbol symbol);  // null if it is absent

// Hands over a list, with each element converted.
template <typename T, typename Elements, typename Convert>
Status give_list(jint& count, T*& list, const Elements& elements, Convert convert) {
  count = static_cast<jint>(std::size(elements));
  list = allocate_for_agent<T>(count);
  if (list == nullptr) return JVMTI_ERROR_OUT_OF_MEMORY;
  for (T* next = list; auto& element : elements) *next++ = convert(element);
  return kOk;
}

inline Status give_objects(Call call, jint& count, jobject*& list, std::span<Object* const> objects) {
  return give_list(count, list, objects, [&](Object* object) { return call.local(object); });
}

// --- Methods ---

// A jmethodID stands for the newest body of a method, unless it was made for an obsolete one. This comes to
// no safepoint.
jmethodID id_of(const Method& body);
Method* body_of(jmethodID id);
// The method of the class as it was loaded, for any of its bodies and copies.
Method& declaration_of(const Method& body);
// Its bytecode differs from the newest.
bool is_obsolete(const Method& body);

// --- Arguments ---

Object* as_thread(jthread reference);  // null if it is none
Object* as_thread_or_present(jthread reference);
Class* as_class(jclass reference);

namespace argument {

template <typename To, typename Raw>
Status check([[maybe_unused]] Raw raw) {
  const auto unless = [](bool is_valid, Status error) { return is_valid ? kOk : error; };
  if constexpr (std::is_same_v<To, Class&>)
    return unless(as_class(raw), JVMTI_ERROR_INVALID_CLASS);
  else if constexpr (std::is_same_v<To, Method&>)
    return unless(body_of(raw), JVMTI_ERROR_INVALID_METHODID);
  else if constexpr (std::is_same_v<To, Field&>)
    return unless(raw, JVMTI_ERROR_INVALID_FIELDID);
  else if constexpr (std::is_same_v<To, Object&>)
    return unless(object_of(raw), JVMTI_ERROR_INVALID_OBJECT);
  else if constexpr (std::is_same_v<To, JavaThread>)
    return unless(as_thread_or_present(raw), JVMTI_ERROR_INVALID_THREAD);
  else if constexpr (std::is_same_v<To, NamedThread>)
    return unless(as_thread(raw), JVMTI_ERROR_INVALID_THREAD);
  else if constexpr (std::is_reference_v<To> || std::is_same_v<To, std::string_view>)
    return unless(raw, JVMTI_ERROR_NULL_POINTER);
  else
    return unless(true, kOk);
}

template <typename To, typename Raw>
To convert(Raw raw) {
  if constexpr (std::is_same_v<To, Class&>)
    return *as_class(raw);
  else if constexpr (std::is_same_v<To, Method&>)
    return *body_of(raw);
  else if constexpr (std::is_same_v<To, Field&>)
    return field_of(raw);
  else if constexpr (std::is_same_v<To, Object&>)
    return *object_of(raw);
  else if constexpr (std::is_same_v<To, Object*>)
    return object_of(raw);
  else if constexpr (std::is_base_of_v<JavaThread, To>)
    return {*as_thread_or_present(raw)};
  else if constexpr (std::is_reference_v<To>)
    return *raw;
  else
    return raw;
}

template <typename First, typename... Parameters, typename... Raw>
Status pass(Status (*function)(First, Parameters...), std::type_identity_t<First> first, Raw... raw) {
  Status status = kOk;
  (void)(... && ((status = check<Parameters>(raw)) == kOk));
  return status != kOk ? status : function(first, convert<Parameters>(raw)...);
}

}  // namespace argument

// For a function that takes an Environment, and works in any phase and on any system thread.
template <auto kFunction, Capability kNeeded = Capability::None, typename... Raw>
Status anywhere(jvmtiEnv* env, Raw... raw) {
  if (Environment::of(env).is_disposed) return JVMTI_ERROR_INVALID_ENVIRONMENT;
  if (!Environment::of(env).has(kNeeded)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  return argument::pass(kFunction, Environment::of(env), raw...);
}

// The same, but only while agents are loaded, and in the live phase.
template <auto kFunction, typename... Raw>
Status on_load_or_live(jvmtiEnv* env, Raw... raw) {
  const bool is_in_time = phase == JVMTI_PHASE_ONLOAD || phase == JVMTI_PHASE_LIVE;
  return is_in_time ? anywhere<kFunction>(env, raw...) : JVMTI_ERROR_WRONG_PHASE;
}

// For a function that takes a Call, and runs inside Java from the start phase on. A pending exception stays
// pending.
template <auto kFunction, Capability kNeeded = Capability::None, typename... Raw>
Status from_start(jvmtiEnv* env, Raw... raw) {
  if (phase != JVMTI_PHASE_START && phase != JVMTI_PHASE_LIVE) return JVMTI_ERROR_WRONG_PHASE;
  if (Thread::current_or_null == nullptr) return JVMTI_ERROR_UNATTACHED_THREAD;
  if (Environment::of(env).is_disposed) return JVMTI_ERROR_INVALID_ENVIRONMENT;
  if (!Environment::of(env).has(kNeeded)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  Thread& thread = Thread::current();
  const InsideJava inside(thread);
  Object* earlier = thread.take_exception();
  const Status status = argument::pass(kFunction, {Environment::of(env), thread}, raw...);
  thread.pending_exception = earlier;
  return status;
}

// The same, but only in the live phase.
template <auto kFunction, Capability kNeeded = Capability::None, typename... Raw>
Status when_live(jvmtiEnv* env, Raw... raw) {
  return phase == JVMTI_PHASE_LIVE ? from_start<kFunction, kNeeded>(env, raw...) : JVMTI_ERROR_WRONG_PHASE;
}

}  // namespace tamp::jvmti
