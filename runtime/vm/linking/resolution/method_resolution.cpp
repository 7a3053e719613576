// Resolves method references (JVMS 5.4.3.3, 5.4.3.4) and binds call instructions to them. An entry points to
// its method; what depends on the instruction is worked out each time, since different ones may share the
// entry.
#include <map>

#include "runtime/base/java_version.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/lookup.h"
#include "runtime/vm/execution/finalization.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/linking.h"
#include "runtime/vm/linking/method_tables.h"
#include "runtime/vm/linking/resolution/access.h"
#include "runtime/vm/linking/resolution/constant_resolution.h"
#include "runtime/vm/linking/resolution/loader_constraints.h"
#include "runtime/vm/linking/resolution/resolution.h"
#include "runtime/vm/linking/resolution/selection_failures.h"

namespace tamp {
namespace {

constexpr JavaError kIncompatible = JavaError::IncompatibleClassChange;

// What the entry of a MethodRef or InterfaceMethodRef points to.
struct ResolvedMethod {
  Class* named;
  Method* method;
  Adapter adapter;  // for a signature-polymorphic method that is no primitive
};

std::string signature_of(const Class& named, Symbol name, Symbol descriptor) {
  return java_method_signature(fmt::format("{}.{}", named.java_name(), name.text()), descriptor.text());
}

// --- Signature-polymorphic methods (JVMS 2.9.3) ---

Method* lookup_polymorphic(const Class& type, Symbol name) {
  for (const Class* holder = &type; holder; holder = holder->super) {
    Method* method = holder->find_method(name);
    if (method && method->is_signature_polymorphic) return method;
  }
  return nullptr;
}

// The one synthetic method for a method handle primitive, or `linkToNative`, and a descriptor.
Method& primitive_for(const Method& declared, Symbol descriptor) {
  static auto& tables = *new std::map<Intrinsic, SymbolMap<Method>>();
  static constinit SpinLock lock;
  const SpinLock::Guard guard(lock);
  SymbolMap<Method>& table = tables[declared.intrinsic];
  if (Method* known = table.find(descriptor)) return *known;

  descriptor = Symbol::intern(descriptor.text());
  MetadataArena& arena = declared.holder->owner->metadata;
  Method& primitive = *arena.create<Method>();
  primitive.holder = declared.holder;
  primitive.name = declared.name;
  primitive.descriptor = descriptor;
  primitive.flags.bits =
      (declared.flags.bits & ~AccessFlags::kVarargs) | AccessFlags::kFinal | AccessFlags::kSynthetic;
  primitive.argument_slots = parameter_slots(descriptor.text()) + (declared.flags.is_static() ? 0 : 1);
  primitive.return_type = return_type(descriptor.text());
  primitive.intrinsic = declared.intrinsic;
  primitive.native = declared.native.load();
  primitive.is_hidden = true;
  table.insert(arena, descriptor, &primitive);
  return primitive;
}

// --- Resolution ---

Result<void> constrain_method(Thread& thread, const Class& from, const Class& named, const Method& method) {
  const Class& holder = *method.holder;
  const std::string_view disputed = constrain_loaders(*from.loader, *holder.loader, method.descriptor.text());
  if (disputed.empty()) return {};
  return raise(thread, JavaError::Linkage,
               "loader constraint violation: when resolving {}method '{}' the class loader {} of the current "
               "class, {}, and the class loader {} for the method's defining class, {}, have different Class "
               "objects for the type {} used in the signature ({}; {})",
               named.is_interface() ? "interface " : "", signature_of(named, method.name, method.descriptor),
               from.loader->description.text(), from.name.text(), holder.loader->description.text(),
               holder.name.text(), disputed, describe_origin_and_parent(from),
               describe_origin_and_parent(holder));
}

Result<Method*> find_method(Thread& thread, const MemberReference& reference) {
  const Class& named = *reference.named_class;
  Method* method = lookup_method(named, reference.name, reference.descriptor);
  if (!method) method = lookup_polymorphic(named, reference.name);
  if (!method)
    return raise(thread, JavaError::NoSuchMethod, "'{}'",
                 signature_of(named, reference.name, reference.descriptor));

  if (Class* from = reference.accessor) {
    if (reference.checks_access) TRY(check_method_access(thread, *from, named, *method));
    if (reference.constrains_loaders) TRY(constrain_method(thread, *from, named, *method));
  }
  const bool is_primitive = is_method_handle_primitive(method->intrinsic) ||
                            (method->is_signature_polymorphic && method->flags.is_static());
  return is_primitive ? &primitive_for(*method, reference.descriptor) : method;
}

Result<void> check_named_class(Thread& thread, const Class& named, Op op) {
  if (op == Op::invokevirtual && named.is_interface())
    return raise(thread, kIncompatible, "Found interface {}, but class was expected", named.java_name());
  if (op == Op::invokeinterface && !named.is_interface())
    return raise(thread, kIncompatible, "Found class {}, but interface was expected", named.java_name());
  return {};
}

Result<ResolvedMethod*> resolve_entry(Thread& thread, Class& from, int index, Op op) {
  const ConstantPool& constants = *from.constants;
  if (auto* known = constants.resolved<ResolvedMethod>(index)) return known;
  Class& named = *TRY(resolve_class(thread, from, constants.member_class_index(index)));
  const MemberReference reference = {&named, constants.member_name(index), constants.member_descriptor(index),
                                     &from.identity()};
  TRY(check_named_class(thread, named, op));
  if (named.is_interface() != (constants.tag(index) == Tag::InterfaceMethodRef)) {
    return raise(thread, kIncompatible, "Method '{}' must be {}Methodref constant",
                 signature_of(named, reference.name, reference.descriptor),
                 named.is_interface() ? "Interface" : "");
  }

  Method* method = TRY(find_method(thread, reference));
  Adapter adapter;
  if (method->is_signature_polymorphic) {
    Object* type = TRY(resolve_method_type(thread, from, reference.descriptor));
    adapter = TRY(class_library->link_method(thread, from.identity(), *method->holder, reference.name, type));
    from.owner->keep_alive(adapter.appendix);
    from.owner->keep_alive(*adapter.method->holder->owner);
  }
  return constants.publish(index, from.owner->metadata.create<ResolvedMethod>(&named, method, adapter));
}

// --- Binding an instruction ---

bool suits(const Method& method, Op op) { return method.flags.is_static() == (op == Op::invokestatic); }

bool is_dispatched(Op op) { return op == Op::invokevirtual || op == Op::invokeinterface; }

// Where invokespecial starts to look (JVMS 6.5): at the caller's superclass if the reference names one of the
// caller's superclasses.
const Class& special_start(const Class* from, const Class& named) {
  const bool names_superclass = from && from != &named && !named.is_interface() && from->is_subtype_of(named);
  return names_superclass ? *from->super : named;
}

// What invokespecial calls. It may be abstract or null.
Method* special_method(const Class* from, const Class& named, Method& resolved) {
  if (resolved.is_constructor()) return resolved.holder == &named ? &resolved : nullptr;
  const Class& start = special_start(from, named);
  if (&start == &named && (!resolved.holder->is_interface() || resolved.holder == &named)) return &resolved;
  for (const Class* holder = &start; holder && !start.is_interface(); holder = holder->super) {
    Method* method = holder->find_method(resolved.name, resolved.descriptor);
    if (method && !method->flags.is_static()) return method;
  }
  return select_default_method(start, resolved);
}

// In bytecode, it is the verifier that refuses a special call to an interface that is no direct supertype.
Result<void> check_special_interface(Thread& thread, const Class* from, const ResolvedMethod& resolved) {
  if (!from || from == resolved.named || !resolved.named->is_interface()) return {};
  // A constructor and a static method have errors of their own, which come first.
  if (resolved.method->is_constructor() || resolved.method->flags.is_static()) return {};
  for (const Class* direct : from->interfaces)
    if (direct == resolved.named) return {};
  return raise(thread, kIncompatible, "Interface method reference: '{}', is {} superinterface of {}",
               resolved.method->java_signature(), java_version < 25 ? "in an indirect" : "not in a direct",
               from->java_name());
}

CallTarget call_to(const Adapter& adapter) {
  return {.method = adapter.method, .appendix = adapter.appendix};
}

std::optional<CallTarget> bind_special(Class* from, const ResolvedMethod& resolved) {
  Method* special = special_method(from, *resolved.named, *resolved.method);
  if (!special || special->flags.is_abstract()) return std::nullopt;
  const bool checks_receiver = from && from->is_interface() && !special->is_constructor();
  return CallTarget{
      .method = special, .required_interface = checks_receiver ? from : nullptr, .is_special = true};
}

// Nothing where the instruction must throw, or the method's class is not linked yet.
std::optional<CallTarget> bind(Class* from, const ResolvedMethod& resolved, Op op) {
  Method& method = *resolved.method;
  if (!suits(method, op)) return std::nullopt;
  if (resolved.adapter.method) return call_to(resolved.adapter);
  if (op == Op::invokestatic) return CallTarget{&method};
  if (op == Op::invokespecial) return bind_special(from, resolved);
  if (!method.holder->is_linked()) return std::nullopt;
  CallTarget target = virtual_call_to(method);
  if (op == Op::invokeinterface) target.required_interface = resolved.named;
  return target;
}

Thrown throw_wrong_kind(Thread& thread, const Class& named, const Method& method, Op op) {
  if (named.is_interface() && op != Op::invokestatic) {
    return raise(thread, kIncompatible, "Expected instance not static method '{}'",
                 signature_of(named, method.name, method.descriptor));
  }
  return raise(thread, kIncompatible, "{} method '{}'",
               op == Op::invokestatic ? "Expected static" : "Expecting non-static", method.java_signature());
}

Thrown throw_unbindable(Thread& thread, const Class* from, const ResolvedMethod& resolved, Op op) {
  Method& method = *resolved.method;
  const Class& named = *resolved.named;
  if (!suits(method, op)) return throw_wrong_kind(thread, named, method, op);
  if (method.is_constructor())
    return raise(thread, JavaError::NoSuchMethod, "{}: method '{}' not found", named.java_name(),
                 java_method_signature(method.name.text(), method.descriptor.text()));
  const Method* selected = special_method(from, named, method);
  if (!selected) TRY(check_no_rival_defaults(thread, special_start(from, named), method));
  const Class& culprit = selected || named.is_interface() ? named : *method.holder;
  return raise(thread, JavaError::AbstractMethod, "'{}'",
               signature_of(culprit, method.name, method.descriptor));
}

Result<CallTarget> bind_or_throw(Thread& thread, Class* from, const ResolvedMethod& resolved, Op op) {
  if (is_dispatched(op)) TRY(link_class(thread, *resolved.method->holder));
  if (const std::optional<CallTarget> target = bind(from, resolved, op)) return *target;
  return throw_unbindable(thread, from, resolved, op);
}

CallTarget as_called_by(const Method& from, CallTarget target) {
  if (target.is_special && target.method->is_constructor())
    target.method = &constructor_for(from, *target.method);
  return target;
}

}  // namespace

CallTarget virtual_call_to(Method& method) {
  const bool is_final = method.table_index < 0 || method.flags.is_final() || method.holder->flags.is_final();
  if (is_final && !method.flags.is_abstract()) return {&method, Dispatch::Direct};
  return {&method, method.holder->is_interface() ? Dispatch::Interface : Dispatch::Virtual};
}

Result<CallTarget> resolve_call(Thread& thread, Method& from, const Bytecode& call) {
  if (call.op == Op::invokedynamic) return call_to(TRY(resolve_call_site(thread, from, call)));
  const ResolvedMethod* resolved = TRY(resolve_entry(thread, from.version(), call.operand, call.op));
  return as_called_by(from, TRY(bind_or_throw(thread, from.holder, *resolved, call.op)));
}

std::optional<CallTarget> resolved_call(const Method& from, const Bytecode& call) {
  if (call.op == Op::invokedynamic) {
    const std::optional<Adapter> adapter = resolved_call_site(from, call);
    return adapter ? std::optional(call_to(*adapter)) : std::nullopt;
  }
  const auto* resolved = from.constants().resolved<ResolvedMethod>(call.operand);
  const std::optional<CallTarget> target = resolved ? bind(from.holder, *resolved, call.op) : std::nullopt;
  return target ? std::optional(as_called_by(from, *target)) : std::nullopt;
}

Result<CallTarget> resolve_call(Thread& thread, const MemberReference& reference, Op op) {
  TRY(check_named_class(thread, *reference.named_class, op));
  const ResolvedMethod resolved = {reference.named_class, TRY(find_method(thread, reference))};
  if (op == Op::invokespecial) TRY(check_special_interface(thread, reference.accessor, resolved));
  return bind_or_throw(thread, reference.accessor, resolved, op);
}

Method* selected_method(const CallTarget& target, const Class& receiver) {
  if (target.required_interface && !receiver.find_interface(*target.required_interface)) return nullptr;
  switch (target.dispatch) {
    case Dispatch::Direct: return target.method;
    case Dispatch::Virtual: return receiver.vtable[target.method->table_index];
    case Dispatch::Interface: break;
  }
  const InterfaceEntry* block = receiver.find_interface(*target.method->holder);
  return block ? receiver.vtable[block->first_method + target.method->table_index] : nullptr;
}

Result<Method*> select_method(Thread& thread, const CallTarget& target, const Class& receiver) {
  const Class& interface = target.required_interface ? *target.required_interface : *target.method->holder;
  if (Method* method = selected_method(target, receiver)) return method;
  if (target.is_special) {
    return raise(thread, JavaError::IllegalAccess,
                 "Receiver class {} must be the current class or a subtype of interface {}",
                 receiver.java_name(), interface.java_name());
  }
  return raise(thread, kIncompatible, "Class {} does not implement the requested interface {}",
               receiver.java_name(), interface.java_name());
}

}  // namespace tamp
