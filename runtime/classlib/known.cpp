// Finds the targets of the handles in known.h.
#include "runtime/classlib/known.h"

#include <fmt/core.h>

#include "runtime/base/check.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {

Result<Class*> KnownClass::load(Thread& thread) const {
  Class* type = cached.load(std::memory_order_acquire);
  if (!type) cached = type = TRY(load_class(thread, boot_loader(), Symbol::intern(name)));
  return type;
}

Result<Class*> KnownClass::initialize(Thread& thread) const {
  Class* type = TRY(load(thread));
  TRY(ensure_initialized(thread, *type));
  return type;
}

Result<Object*> KnownClass::allocate(Thread& thread) const { return instantiate(thread, *TRY(load(thread))); }

Result<Array*> KnownClass::allocate_array(Thread& thread, size_t length) const {
  Class* array_class = TRY(array_class_of(thread, *TRY(load(thread))));
  return tamp::allocate_array(thread, *array_class, static_cast<jint>(length));
}

bool KnownClass::is(const Class& type) const { return type.name == name && type.loader->is_boot(); }

Class* KnownClass::among_superclasses_of(Class& type) const {
  Class* candidate = &type;
  while (candidate && !is(*candidate)) candidate = candidate->super;
  return candidate;
}

uint32_t field_offset(const Class& holder, std::string_view name) {
  for (const Field& field : holder.fields) {
    if (field.name == name) return field.offset;
  }
  fatal(fmt::format("{} has no field {}", holder.name.text(), name));
}

Result<Method*> KnownMethod::resolve(Thread& thread) const {
  Class* type = TRY(holder.initialize(thread));
  Method* method = cached.load(std::memory_order_acquire);
  if (!method) cached = method = type->find_method(Symbol::intern(name), Symbol::intern(descriptor));
  if (!method) fatal(fmt::format("{} has no method {}{}", holder.name, name, descriptor));
  return method;
}

Result<Method*> KnownMethod::select(Thread& thread, Object& receiver) const {
  return select_method(thread, virtual_call_to(*TRY(resolve(thread))), receiver.type());
}

}  // namespace tamp
