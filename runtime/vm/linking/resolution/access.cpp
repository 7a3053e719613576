#include "runtime/vm/linking/resolution/access.h"

#include "runtime/classfile/names.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/modules.h"
#include "runtime/vm/linking/resolution/constant_resolution.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
namespace {

struct Member {
  Class& holder;
  AccessFlags flags;
};

bool can_access_protected(const Class& from, const Class& named, const Member& member) {
  if (!from.is_subtype_of(member.holder)) return false;
  if (member.flags.is_static()) return true;
  // Interfaces do not inherit the protected methods of Object.
  return !from.is_interface() && (from.is_subtype_of(named) || named.is_subtype_of(from));
}

Result<bool> can_access_member(Thread& thread, Class& from, const Class& named, const Member& member) {
  if (member.flags.is_public() || &from == &member.holder || from.loader->is_for_reflection) return true;
  if (member.flags.is_private()) return are_nestmates(thread, from, member.holder);
  return in_same_package(from, member.holder) ||
         (member.flags.is_protected() && can_access_protected(from, named, member));
}

std::string restrictions(AccessFlags flags) {
  return fmt::format("{}{}{}", flags.is_abstract() ? "abstract " : "",
                     flags.is_protected() ? "protected " : "", flags.is_private() ? "private " : "");
}

bool lists_as_member(const Class& host, const Class& type) {
  for (const int index : nest_member_indices(host))
    if (type.name == host.constants->class_text(index)) return true;
  return false;
}

// Null if `host` accepts `type` as a member of its nest.
const char* objection_of_host(const Class& host, const Class& type) {
  if (!in_same_package(type, host)) return "types are in different packages";
  if (host.is_array()) return "host is not an instance class";
  return lists_as_member(host, type) ? nullptr : "current type is not listed as a nest member";
}

Result<Class*> find_nest_host(Thread& thread, Class& type) {
  const int index = nest_host_index(type);
  if (index == 0) return &type;
  const Result<Class*> claimed = resolve_class(thread, type, index);
  if (!claimed.ok()) {
    if (is_pending(thread, "java/lang/VirtualMachineError")) return Thrown{};
    thread.take_exception();
    return &type;
  }
  Class* host = claimed.value();
  return objection_of_host(*host, type) ? &type : host;
}

// Why `type`, whose nest host has been determined, is not in the nest that it claims. Empty if it is.
std::string explain_lost_host(const Class& type) {
  const int index = nest_host_index(type);
  if (index == 0 || type.is_hidden || type.nest_host != &type) return "";
  const Class* host = resolved_class(type, index);
  if (const char* objection = host ? objection_of_host(*host, type) : nullptr) {
    return fmt::format("Type {} (loader: {}) is not a nest member of type {} (loader: {}): {}",
                       type.java_name(), type.loader->description.text(), host->java_name(),
                       host->loader->description.text(), objection);
  }
  Object* error = class_resolution_error(type, index);
  return fmt::format("Nest host resolution of {} with host {} failed{}", type.java_name(),
                     type.constants->class_text(index), error ? ": " + class_and_message(*error) : "");
}

// The end of the message for a member that `from` may not access.
std::string explain_refusal(const Class& from, const Member& member) {
  std::string origins = fmt::format("({})", describe_origins(from, member.holder));
  if (!member.flags.is_private()) return origins;
  const std::string first = explain_lost_host(from);
  const std::string second = explain_lost_host(member.holder);
  if (first.empty() && second.empty()) return origins;
  return fmt::format("{}, ({}{}{})", origins, first, first.empty() || second.empty() ? "" : ", ", second);
}

}  // namespace

bool in_same_package(const Class& first, const Class& second) { return first.package == second.package; }

// An array class has the visibility and the package of its innermost element.
bool can_access_class(const Class& from, const Class& target) {
  if (in_same_package(from, target) || from.loader->is_for_reflection) return true;
  if (!target.flags.is_public()) return false;
  if (target.innermost_element().is_primitive()) return true;
  return reads(from.module(), target.module()) && is_exported(*target.package, from.module());
}

std::string explain_module_barrier(const Class& from, const Class& target) {
  const std::string reader = from.module().description();
  const std::string owner = target.module().description();
  const std::string reason =
      reads(from.module(), target.module())
          ? fmt::format("{} does not export {} to {}", owner, with_dots(target.package->name.text()), reader)
          : fmt::format("{} does not read {}", reader, owner);
  return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}", from.java_name(), reader,
                     target.java_name(), owner, reason);
}

Result<void> check_class_access(Thread& thread, const Class& from, const Class& target) {
  if (can_access_class(from, target)) return {};
  const Class& element = target.innermost_element();
  if (element.flags.is_public())
    return thread.raise(JavaError::IllegalAccess, explain_module_barrier(from, element));
  return raise(thread, JavaError::IllegalAccess, "failed to access class {} from class {} ({})",
               element.java_name(), from.java_name(), describe_origins(element, from));
}

Result<void> check_field_access(Thread& thread, Class& from, const Class& named, const Field& field) {
  const Member member = {*field.holder, field.flags};
  if (TRY(can_access_member(thread, from, named, member))) return {};
  return raise(thread, JavaError::IllegalAccess, "class {} tried to access {}field {}.{} {}",
               from.java_name(), restrictions(field.flags), field.holder->java_name(), field.name.text(),
               explain_refusal(from, member));
}

Result<void> check_method_access(Thread& thread, Class& from, const Class& named, const Method& method) {
  if (named.is_array() && method.name == "clone") return {};  // public in arrays (JLS 10.7)
  const Member member = {*method.holder, method.flags};
  if (TRY(can_access_member(thread, from, named, member))) return {};
  return raise(thread, JavaError::IllegalAccess, "class {} tried to access {}method '{}' {}",
               from.java_name(), restrictions(method.flags), method.java_signature(),
               explain_refusal(from, member));
}

Result<Class*> nest_host(Thread& thread, Class& type) {
  if (Class* known = type.nest_host) return known;
  Class* host = TRY(find_nest_host(thread, type));
  Class* earlier = nullptr;
  return type.nest_host.compare_exchange_strong(earlier, host) ? host : earlier;
}

Result<bool> are_nestmates(Thread& thread, Class& first, Class& second) {
  if (&first == &second) return true;
  const Class* host = TRY(nest_host(thread, first));
  return host == TRY(nest_host(thread, second));
}

}  // namespace tamp
