// Resolves classes, loadable constants and dynamic call sites: the entries whose failure is remembered.
// Invariant: threads may race to resolve one, and all go on with the outcome that was published first.
#include "runtime/vm/linking/resolution/constant_resolution.h"

#include <vector>

#include "runtime/base/check.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/access.h"
#include "runtime/vm/linking/resolution/handle_resolution.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
namespace {

// What the entry of a String, MethodType, MethodHandle or Dynamic constant points to.
struct ResolvedConstant {
  Slot value;
  Object* error;
};

// An InvokeDynamic entry points to a list of these, one for each instruction that uses it (JVMS 6.5).
struct CallSite {
  const uint8_t* instruction;
  Adapter adapter;
  Object* error;
  std::atomic<CallSite*> next;
};

// A Class entry points to the Class or, with this bit set, to a ResolvedConstant that holds the error.
constexpr uintptr_t kFailed = 1;

// Takes the pending exception if later attempts must fail with it too (JVMS 5.4.3); otherwise passes it on.
Result<Object*> take_lasting_error(Thread& thread, Class& from) {
  if (!is_pending(thread, "java/lang/LinkageError")) return Thrown{};
  Object* error = thread.take_exception();
  TRY(class_library->release_traced_classes(thread, *error));  // `from` may outlive its callers
  from.owner->keep_alive(error);
  return error;
}

Thrown raise_recorded(Thread& thread, Object& error, bool is_first_time) {
  return is_first_time ? thread.raise(&error) : raise_again(thread, error);
}

Result<Class*> load_accessible_class(Thread& thread, Class& from, Symbol name) {
  Class* type = TRY(load_class_for(thread, from.identity(), name));
  TRY(check_class_access(thread, from.identity(), *type));
  return type;
}

Result<Class*> descriptor_class(Thread& thread, Class& from, std::string_view descriptor) {
  Class* type = TRY(load_descriptor_class(thread, from.identity(), descriptor));
  TRY(check_class_access(thread, from.identity(), *type));
  return type;
}

// A MethodType for a method descriptor, a Class for a field descriptor.
Result<Object*> type_object(Thread& thread, Class& from, Symbol descriptor) {
  if (descriptor.text().starts_with('(')) return resolve_method_type(thread, from, descriptor);
  return TRY(descriptor_class(thread, from, descriptor.text()))->mirror;
}

// The member comes first (JVMS 5.4.3.5). The library resolves it again, but would turn most errors into an
// IllegalAccessError.
Result<Object*> resolve_member_and_type(Thread& thread, const MemberReference& reference, HandleKind kind) {
  Class& from = *reference.accessor;
  if (kind >= HandleKind::InvokeVirtual) {
    TRY(resolve_handle_call(thread, reference, kind));
    return resolve_method_type(thread, from, reference.descriptor);
  }
  TRY(resolve_handle_field(thread, reference));
  // As on HotSpot, and as for getfield, the field's type need not be accessible.
  return TRY(load_descriptor_class(thread, from.identity(), reference.descriptor.text()))->mirror;
}

Result<Object*> method_handle(Thread& thread, Class& from, int index) {
  const ConstantPool& constants = *from.constants;
  const int member = constants.handle_member_index(index);
  Class& named = *TRY(resolve_class(thread, from, constants.member_class_index(member)));
  const Tag tag = constants.tag(member);
  if (tag != Tag::FieldRef && named.is_interface() != (tag == Tag::InterfaceMethodRef)) {
    const auto entry_kind = [](bool is_interface) {
      return is_interface ? "CONSTANT_InterfaceMethodRef" : "CONSTANT_MethodRef";
    };
    return raise(thread, JavaError::IncompatibleClassChange,
                 "Inconsistent constant pool data in classfile for class {}. Method '{}' at index {} is {} "
                 "and should be {}",
                 named.name.text(),
                 java_method_signature(constants.member_name(member).text(),
                                       constants.member_descriptor(member).text()),
                 index, entry_kind(!named.is_interface()), entry_kind(named.is_interface()));
  }
  const HandleKind kind = constants.handle_kind(index);
  const MemberReference reference = {&named, constants.member_name(member),
                                     constants.member_descriptor(member), &from.identity()};
  Object* type = TRY(resolve_member_and_type(thread, reference, kind));
  return class_library->method_handle(thread, from.identity(), kind, named, reference.name, type);
}

// The type of an entry's value as a bootstrap method receives it.
Type constant_type(const ConstantPool& constants, int index) {
  switch (constants.tag(index)) {
    case Tag::Integer: return Type::Int;
    case Tag::Float: return Type::Float;
    case Tag::Long: return Type::Long;
    case Tag::Double: return Type::Double;
    case Tag::Dynamic: return type_of(constants.member_descriptor(index).text()[0]);
    default: return Type::Reference;
  }
}

Result<Array*> bootstrap_arguments(Thread& thread, Class& from, const std::vector<int>& indices) {
  if (indices.empty()) return nullptr;
  Class* array_class = TRY(array_class_of(thread, *library_layout.object_class));
  Array* arguments = TRY(allocate_array(thread, *array_class, static_cast<jint>(indices.size())));
  size_t next = 0;
  for (const int index : indices) {
    const Slot value = TRY(resolve_constant(thread, from, index));
    element(*arguments, next++) =
        TRY(class_library->box(thread, constant_type(*from.constants, index), value));
  }
  return arguments;
}

Result<BootstrapRequest> resolve_bootstrap_operands(Thread& thread, Class& from, int index) {
  // A constant that needs itself overflows the stack (JVMS 5.4.3.6).
  if (thread.should_poll()) TRY(thread.poll());
  const BootstrapMethod bootstrap = bootstrap_method(from, index);
  BootstrapRequest request = {
      .caller = &from.identity(), .index = index, .name = from.constants->member_name(index)};
  request.bootstrap_method = TRY(resolve_constant(thread, from, bootstrap.handle_index)).as<Object*>();
  request.type = TRY(type_object(thread, from, from.constants->member_descriptor(index)));
  request.arguments = TRY(bootstrap_arguments(thread, from, bootstrap.argument_indices));
  return request;
}

// Resolution fails only with an Error (JVMS 5.4.3), whatever a class loader throws.
Result<BootstrapRequest> bootstrap_request(Thread& thread, Class& from, int index) {
  const Result<BootstrapRequest> request = resolve_bootstrap_operands(thread, from, index);
  return request.ok() ? request : wrap_bootstrap_exception(thread);
}

// A number comes boxed.
Result<Object*> compute_constant(Thread& thread, Class& from, int index) {
  const ConstantPool& constants = *from.constants;
  switch (constants.tag(index)) {
    case Tag::String: return intern(thread, constants.text(constants.text_index(index)));
    case Tag::MethodType:
      return resolve_method_type(thread, from, constants.utf8(constants.text_index(index)));
    case Tag::MethodHandle: return method_handle(thread, from, index);
    case Tag::Dynamic:
      return class_library->link_constant(thread, TRY(bootstrap_request(thread, from, index)));
    default: UNREACHABLE();
  }
}

Result<ResolvedConstant*> new_constant(Thread& thread, Class& from, int index) {
  const Result<Object*> computed = compute_constant(thread, from, index);
  if (!computed.ok())
    return from.owner->metadata.create<ResolvedConstant>(Slot{}, TRY(take_lasting_error(thread, from)));
  const Type type = constant_type(*from.constants, index);
  if (type == Type::Reference) from.owner->keep_alive(computed.value());
  return from.owner->metadata.create<ResolvedConstant>(class_library->unbox(type, computed.value()), nullptr);
}

const CallSite* find_call_site(const Method& from, const Bytecode& call) {
  const CallSite* site = from.constants().resolved<CallSite>(call.operand);
  while (site && site->instruction != &from.code[call.bci]) site = site->next;
  return site;
}

// Gives the site that the list now has for the instruction.
const CallSite* publish_call_site(const ConstantPool& constants, int index, CallSite* fresh) {
  CallSite* site = constants.publish(index, fresh);
  while (site->instruction != fresh->instruction) {
    CallSite* next = nullptr;
    site = site->next.compare_exchange_strong(next, fresh) ? fresh : next;
  }
  return site;
}

Result<Adapter> bootstrap_call_site(Thread& thread, Class& from, int index) {
  return class_library->link_call_site(thread, TRY(bootstrap_request(thread, from, index)));
}

}  // namespace

Class* resolved_class(const Class& from, int index) {
  auto* type = from.constants->resolved<Class>(index);
  return (reinterpret_cast<uintptr_t>(type) & kFailed) == 0 ? type : nullptr;
}

Object* class_resolution_error(const Class& from, int index) {
  char* outcome = from.constants->resolved<char>(index);
  if ((reinterpret_cast<uintptr_t>(outcome) & kFailed) == 0) return nullptr;
  return reinterpret_cast<ResolvedConstant*>(outcome - kFailed)->error;
}

Result<Class*> resolve_class(Thread& thread, Class& from, int index) {
  if (Class* known = resolved_class(from, index)) return known;
  const ConstantPool& constants = *from.constants;
  char* outcome = nullptr;
  if (!constants.resolved<char>(index)) {
    const Result<Class*> loaded = load_accessible_class(thread, from, constants.class_name(index));
    outcome = reinterpret_cast<char*>(loaded.value());
    if (!loaded.ok()) {
      Object* error = TRY(take_lasting_error(thread, from));
      outcome =
          reinterpret_cast<char*>(from.owner->metadata.create<ResolvedConstant>(Slot{}, error)) + kFailed;
    }
    constants.publish(index, outcome);
  }
  if (Class* type = resolved_class(from, index)) return type;
  return raise_recorded(thread, *class_resolution_error(from, index),
                        constants.resolved<char>(index) == outcome);
}

std::optional<Slot> resolved_constant(const Class& from, int index) {
  const ConstantPool& constants = *from.constants;
  switch (constants.tag(index)) {
    case Tag::Integer:
    case Tag::Float:
    case Tag::Long:
    case Tag::Double: return constants.number(index);
    case Tag::Class: {
      const Class* type = resolved_class(from, index);
      return type ? std::optional(Slot::of(type->mirror)) : std::nullopt;
    }
    default: {
      const auto* constant = constants.resolved<ResolvedConstant>(index);
      return constant && !constant->error ? std::optional(constant->value) : std::nullopt;
    }
  }
}

Result<Slot> resolve_constant(Thread& thread, Class& from, int index) {
  if (const std::optional<Slot> known = resolved_constant(from, index)) return *known;
  const ConstantPool& constants = *from.constants;
  if (constants.tag(index) == Tag::Class) return Slot::of(TRY(resolve_class(thread, from, index))->mirror);

  auto* constant = constants.resolved<ResolvedConstant>(index);
  ResolvedConstant* fresh = nullptr;
  if (!constant) {
    fresh = TRY(new_constant(thread, from, index));
    constant = constants.publish(index, fresh);
  }
  if (constant->error) return raise_recorded(thread, *constant->error, constant == fresh);
  return constant->value;
}

Result<Object*> resolve_method_type(Thread& thread, Class& from, Symbol descriptor) {
  std::vector<Class*> types;
  for (const std::string_view parameter : Parameters(descriptor.text()))
    types.push_back(TRY(descriptor_class(thread, from, parameter)));
  types.push_back(TRY(descriptor_class(thread, from, return_descriptor(descriptor.text()))));
  return class_library->method_type(thread, types);
}

std::optional<Adapter> resolved_call_site(const Method& from, const Bytecode& call) {
  const CallSite* site = find_call_site(from, call);
  return site && !site->error ? std::optional(site->adapter) : std::nullopt;
}

Result<Adapter> resolve_call_site(Thread& thread, Method& from, const Bytecode& call) {
  Class& caller = from.version();
  const CallSite* site = find_call_site(from, call);
  CallSite* fresh = nullptr;
  if (!site) {
    const Result<Adapter> adapter = bootstrap_call_site(thread, caller, call.operand);
    Object* error = adapter.ok() ? nullptr : TRY(take_lasting_error(thread, caller));
    caller.owner->keep_alive(adapter.value().appendix);
    if (adapter.ok()) caller.owner->keep_alive(*adapter.value().method->holder->owner);
    fresh = caller.owner->metadata.create<CallSite>(&from.code[call.bci], adapter.value(), error);
    site = publish_call_site(*caller.constants, call.operand, fresh);
  }
  if (site->error) return raise_recorded(thread, *site->error, site == fresh);
  return site->adapter;
}

}  // namespace tamp
