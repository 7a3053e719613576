// The natives of Class that relate it to others: inner and outer classes, nests and sealed hierarchies.
#include <fmt/core.h>

#include <vector>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/resolution/access.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
namespace {

// It loads a class only if the name matches.
Result<bool> names_class(Thread& thread, Class& from, int index, const Class& type) {
  if (index == 0 || from.constants->class_name(index) != type.name) return false;
  return TRY(resolve_class(thread, from, index)) == &type;
}

// `outer` must list `inner` too, and as a member of its own if `inner` claims to be one.
Result<void> check_agreement(Thread& thread, Class& outer, const Class& inner, bool is_member) {
  for (const InnerClass& row : inner_classes(outer)) {
    if (is_member && !TRY(names_class(thread, outer, row.outer_index, outer))) continue;
    if (TRY(names_class(thread, outer, row.inner_index, inner))) return {};
  }
  return thread.raise(
      JavaError::IncompatibleClassChange,
      fmt::format("{} and {} disagree on InnerClasses attribute", outer.java_name(), inner.java_name()));
}

Result<Class*> declaring_class(Thread& thread, Class& self) {
  const std::optional<InnerClass> row = as_inner_class(self);
  if (!row) return nullptr;
  const bool is_member = row->outer_index != 0;
  const std::optional<EnclosingMethod> enclosing = enclosing_method(self);
  if (!is_member && !enclosing) return nullptr;
  Class* outer = TRY(resolve_class(thread, self, is_member ? row->outer_index : enclosing->class_index));
  TRY(check_agreement(thread, *outer, self, is_member));
  return is_member ? outer : nullptr;
}

Result<Array*> declared_classes(Thread& thread, Class& self) {
  std::vector<Class*> members;
  for (const InnerClass& row : inner_classes(self)) {
    if (TRY(names_class(thread, self, row.outer_index, self))) {
      members.push_back(TRY(resolve_class(thread, self, row.inner_index)));
    }
  }
  return new_class_array(thread, members);
}

Result<Object*> simple_binary_name(Thread& thread, Class& self) {
  const std::optional<InnerClass> row = as_inner_class(self);
  return string_of(thread, row ? row->simple_name : Symbol());
}

Result<Array*> enclosing_method_info(Thread& thread, Class& self) {
  const std::optional<EnclosingMethod> enclosing = enclosing_method(self);
  if (!enclosing) return nullptr;
  Class* holder = TRY(resolve_class(thread, self, enclosing->class_index));
  Object* name = TRY(string_of(thread, enclosing->name));
  Object* descriptor = TRY(string_of(thread, enclosing->descriptor));
  return new_object_array(thread, {holder->mirror, name, descriptor});
}

// Leaves out array classes and those that fail to resolve, as the specifications of its callers ask.
Result<std::vector<Class*>> resolvable_classes(Thread& thread, Class& from, const std::vector<int>& indices) {
  std::vector<Class*> classes;
  for (const int index : indices) {
    const Result<Class*> type = resolve_class(thread, from, index);
    if (type.ok() && !type.value()->is_array()) classes.push_back(type.value());
    if (!type.ok() && is_pending(thread, "java/lang/VirtualMachineError")) return Thrown{};
    thread.take_exception();
  }
  return classes;
}

Result<Array*> nest_members(Thread& thread, Class& self) {
  Class* host = TRY(nest_host(thread, self));
  std::vector<Class*> members = {host};
  for (Class* listed : TRY(resolvable_classes(thread, *host, nest_member_indices(*host)))) {
    if (TRY(nest_host(thread, *listed)) == host) members.push_back(listed);
  }
  return new_class_array(thread, members);
}

Result<Array*> permitted_subclasses(Thread& thread, Class& self) {
  const std::optional<std::vector<int>> indices = permitted_subclass_indices(self);
  if (!indices) return nullptr;
  return new_class_array(thread, TRY(resolvable_classes(thread, self, *indices)));
}

constexpr Binding kTable[] = {
    in_class(known::kClass.name),
    bind_instance<"getDeclaringClass0", "()Ljava/lang/Class;", declaring_class>(),
    bind_instance<"getDeclaredClasses0", "()[Ljava/lang/Class;", declared_classes>(),
    bind_instance<"getSimpleBinaryName0", "()Ljava/lang/String;", simple_binary_name>(),
    bind_instance<"getEnclosingMethod0", "()[Ljava/lang/Object;", enclosing_method_info>(),
    bind_instance<"getNestHost0", "()Ljava/lang/Class;", nest_host>(),
    bind_instance<"getNestMembers0", "()[Ljava/lang/Class;", nest_members>(),
    bind_instance<"getPermittedSubclasses0", "()[Ljava/lang/Class;", permitted_subclasses>(),
    in_class(known::kReflection.name),
    bind_static<"areNestMates", "(Ljava/lang/Class;Ljava/lang/Class;)Z", are_nestmates>(),
};

}  // namespace

extern constexpr Bindings kClassNestingBindings = kTable;

}  // namespace tamp
