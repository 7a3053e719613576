// The natives of Object, but for waiting and notifying, and of String.
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/strings.h"

namespace tamp {
namespace {

constexpr KnownClass kCloneable = {"java/lang/Cloneable"};

Object* get_class(Object& self) { return self.type().mirror; }

jint hash_code(Object& self) { return self.identity_hash(); }

Result<Object*> clone_object(Thread& thread, Object& self) {
  const Class& type = self.type();
  const bool is_cloneable = type.is_array() || type.is_subtype_of(*TRY(kCloneable.load(thread)));
  if (!is_cloneable) return thread.raise(JavaError::CloneNotSupported, type.java_name());
  return clone(thread, self, CallerHolds::Nothing);
}

// It may wait for the table's lock, so it is no Shortcut.
Object* intern_string(Thread& /*thread*/, Object& self) { return intern(self); }

bool is_big_endian() { return std::endian::native == std::endian::big; }

constexpr Binding kTable[] = {
    in_class(known::kObject.name),
    bind_instance<"getClass", "()Ljava/lang/Class;", get_class>(),
    bind_instance<"hashCode", "()I", hash_code>(),
    bind_instance<"clone", "()Ljava/lang/Object;", clone_object>(),
    in_class(known::kString.name),
    bind_instance<"intern", "()Ljava/lang/String;", intern_string>(),
    in_class("java/lang/StringUTF16").until(21),
    bind_static<"isBigEndian", "()Z", is_big_endian>(),
};

}  // namespace

extern constexpr Bindings kObjectBindings = kTable;

}  // namespace tamp
