// JNI's functions that find, read and write fields. JNI ignores access control and `final`.
#include <fmt/core.h>

#include "runtime/jni/function_table.h"
#include "runtime/meta/field.h"
#include "runtime/meta/lookup.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/debugger.h"
#include "runtime/vm/linking/initialization.h"

namespace tamp {
namespace {

// Unlike resolution, it passes over a field of the other kind.
Field* find_field(const Class& type, Symbol name, Symbol descriptor, bool is_static) {
  for (const Class* holder = &type; holder; holder = holder->super) {
    Field* field = is_static ? lookup_field(*holder, name, descriptor) : holder->find_field(name, descriptor);
    if (field && field->flags.is_static() == is_static) return field;
  }
  return nullptr;
}

template <bool is_static>
jfieldID get_field_id(JNIEnv* env, jclass holder, const char* name, const char* descriptor) {
  return enter_vm(env, [&](Thread& thread) -> Result<jfieldID> {
    Class& type = class_of(holder);
    TRY(ensure_initialized(thread, type));
    HeldSymbols held;
    Field* field = find_field(type, held.hold(name), held.hold(descriptor), is_static);
    if (!field)
      return thread.raise(JavaError::NoSuchField,
                          is_static ? name : fmt::format("{}.{} {}", type.java_name(), name, descriptor));
    if (is_static) TRY(ensure_initialized(thread, *field->holder));
    return reinterpret_cast<jfieldID>(field);
  });
}

// `Owner` is jobject for an instance field, and jclass for a static one.
template <typename Owner>
Object& holder_of(Owner owner, const Field& field) {
  return std::is_same_v<Owner, jclass> ? *field.holder->mirror : *object_of(owner);
}

template <typename Owner>
void tell_debugger(JNIEnv* env, Owner owner, jfieldID id, std::optional<Slot> new_value) {
  if (debugger == nullptr) return;
  const InsideJava inside(thread_of(env));
  Object* object = std::is_same_v<Owner, jclass> ? nullptr : object_of(owner);
  debugger->native_code_uses(thread_of(env), object, field_of(id), new_value);
}

template <typename T, typename Owner>
T get_field(JNIEnv* env, Owner owner, jfieldID id) {
  tell_debugger(env, owner, id, std::nullopt);
  const Field& field = field_of(id);
  if constexpr (std::is_same_v<T, jobject>)
    return local(env, HeapRef(holder_of(owner, field), field.offset));
  else
    return holder_of(owner, field).template at<std::atomic<T>>(field.offset);
}

template <typename T, typename Owner>
void set_field(JNIEnv* env, Owner owner, jfieldID id, T value) {
  tell_debugger(env, owner, id, Slot::of(value));
  const Field& field = field_of(id);
  if constexpr (std::is_same_v<T, jobject>) {
    HeapRef(holder_of(owner, field), field.offset) = object_of(value);
  } else {
    if constexpr (std::is_same_v<T, jboolean>) value &= 1;  // as putfield does
    holder_of(owner, field).template at<std::atomic<T>>(field.offset).store(value, std::memory_order_release);
  }
  if (field.flags.is_volatile()) std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace

void add_field_functions(JNINativeInterface_& table) {
  table.GetFieldID = get_field_id<false>;
  table.GetStaticFieldID = get_field_id<true>;

#define X(Name, T)                                               \
  table.Get##Name##Field = on_primitives<get_field<T, jobject>>; \
  table.Set##Name##Field = on_primitives<set_field<T, jobject>>;
  TAMP_JNI_PRIMITIVES(X)
#undef X
  table.GetObjectField = inside_java<get_field<jobject, jobject>>;
  table.SetObjectField = inside_java<set_field<jobject, jobject>>;

#define X(Name, T)                                                  \
  table.GetStatic##Name##Field = inside_java<get_field<T, jclass>>; \
  table.SetStatic##Name##Field = inside_java<set_field<T, jclass>>;
  TAMP_JNI_PRIMITIVES(X)
  X(Object, jobject)
#undef X
}

}  // namespace tamp
