// Resolves MemberNames, for the natives of MethodHandleNatives.
// Invariant: a resolved MemberName points to its Field, or through a ResolvedMethodName to its Method, and
// its `clazz` is the holder of either or a subclass.
#include "runtime/classlib/invoke/member_name.h"

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/boxes.h"
#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/classlib/reflect/members.h"
#include "runtime/classlib/values.h"
#include "runtime/meta/field.h"
#include "runtime/vm/execution/finalization.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/handle_resolution.h"

namespace tamp {
namespace {

constexpr KnownField<Object*> kReturnType = {known::kMethodType, "rtype"};
constexpr KnownField<Array*> kParameterTypes = {known::kMethodType, "ptypes"};

constexpr KnownField<Object*> kHolder = {known::kMemberName, "clazz"};
constexpr KnownField<Object*> kName = {known::kMemberName, "name"};
constexpr KnownField<Object*> kType = {known::kMemberName, "type"};
constexpr KnownField<jint> kFlags = {known::kMemberName, "flags"};
constexpr KnownField<Object*> kResolvedMethod = {known::kMemberName, "method"};
constexpr KnownField<Field*> kField = {known::kMemberName, "vmField"};
constexpr KnownField<Method*> kTarget = {known::kResolvedMethodName, "vmMethod"};
constexpr KnownField<Object*> kTargetHolder = {known::kResolvedMethodName, "vmholder"};  // keeps it loaded

// The bits of `flags`, above the member's modifiers.
constexpr jint kIsMethod = 0x10000, kIsConstructor = 0x20000, kIsField = 0x40000,
               kIsCallerSensitive = 0x100000, kIsTrustedFinal = 0x200000, kIsHidden = 0x400000;
constexpr int kKindShift = 24;

constexpr jint kUnconditionalMode = 0x20;  // of a Lookup

jint kind_bits(HandleKind kind) { return static_cast<jint>(kind) << kKindShift; }
HandleKind kind_of_member(Object& member) {
  return static_cast<HandleKind>(kFlags(member) >> kKindShift & 0xf);
}

// --- Filling in ---

void set_field(Object& member, Field& field, bool is_setter) {
  const HandleKind getter = field.flags.is_static() ? HandleKind::GetStatic : HandleKind::GetField;
  const HandleKind setter = field.flags.is_static() ? HandleKind::PutStatic : HandleKind::PutField;
  kFlags(member) = field.flags.bits | kIsField | kind_bits(is_setter ? setter : getter) |
                   (is_never_writable(field) ? kIsTrustedFinal : 0);
  kField(member) = &field;
  kHolder(member) = field.holder->mirror;
}

HandleKind kind_of_call(const CallTarget& call, const Class& named) {
  if (call.method->flags.is_static()) return HandleKind::InvokeStatic;
  if (call.dispatch == Dispatch::Direct) return HandleKind::InvokeSpecial;
  const bool is_interface_call = call.dispatch == Dispatch::Interface && named.is_interface();
  return is_interface_call ? HandleKind::InvokeInterface : HandleKind::InvokeVirtual;
}

// An interface may declare a public method of Object again, as List does `hashCode`. The library expects a
// handle for that to call Object's, and takes the receiver's type from there when it unreflects one.
CallTarget prefer_method_of_object(const CallTarget& call) {
  if (call.dispatch != Dispatch::Interface) return call;
  Method* of_object = library_layout.object_class->find_method(call.method->name, call.method->descriptor);
  return of_object && of_object->flags.is_public() ? virtual_call_to(*of_object) : call;
}

Result<void> set_method(Thread& thread, Object& member, const CallTarget& resolved_call, const Class& named) {
  const CallTarget call = prefer_method_of_object(resolved_call);
  Method& method = *call.method;
  const HandleKind kind = kind_of_call(call, named);
  kResolvedMethod(member) = TRY(new_resolved_method(thread, method));
  kFlags(member) = member_flags(*resolved_call.method) | kind_bits(kind);
  // The library takes an interface method that a class inherits for a virtual method of that class.
  const bool is_inherited = kind == HandleKind::InvokeVirtual && method.holder->is_interface();
  kHolder(member) = is_inherited ? named.mirror : method.holder->mirror;
  return {};
}

// The library links calls to MethodHandle.invoke and its like by itself, so they have no MemberName.
bool is_linked_by_library(const Method& method) {
  return method.is_signature_polymorphic && !is_method_handle_primitive(method.intrinsic);
}

Result<void> init_from_reflection(Thread& thread, Object& member, Object& reflected) {
  if (is_reflected_field(reflected)) {
    set_field(member, field_of(reflected), /*is_setter=*/false);
    return {};
  }
  Method& method = method_of(reflected);
  if (is_linked_by_library(method)) return {};
  const bool is_direct = method.flags.is_static() || method.is_constructor();
  return set_method(thread, member, is_direct ? CallTarget{&method} : virtual_call_to(method),
                    *method.holder);
}

// Supplies the name and the type, as a descriptor, where they are missing.
Result<void> expand(Thread& thread, Object& member) {
  const Method* method = method_of_member(member);
  const Field* field = kField(member);
  if (!method && !field) return thread.raise(JavaError::Internal, "nothing to expand");
  if (!kName(member)) kName(member) = TRY(string_of(thread, method ? method->name : field->name));
  if (!kType(member)) kType(member) = TRY(string_of(thread, method ? method->descriptor : field->descriptor));
  return {};
}

// --- Resolving ---

// `type` is a Class, a MethodType or already a descriptor.
Symbol descriptor_of(Object& type, HeldSymbols& held) {
  if (known::kString.is(type.type())) return symbol_of(&type, held);
  if (known::kClass.is(type.type())) return held.hold(class_of_mirror(type).descriptor());
  std::string text = "(";
  for (Object* parameter : references_in(*kParameterTypes(type)))
    text += class_of_mirror(*parameter).descriptor();
  return held.hold(text + ")" + class_of_mirror(*kReturnType(type)).descriptor());
}

Result<void> resolve_field_member(Thread& thread, Object& member, const MemberReference& reference) {
  Field* field = TRY(resolve_handle_field(thread, reference));
  set_field(member, *field, kind_of_member(member) >= HandleKind::PutField);
  return {};
}

Result<void> resolve_method_member(Thread& thread, Object& member, const MemberReference& reference) {
  if (reference.name == "<clinit>") return thread.raise(JavaError::NoSuchMethod, "method resolution failed");
  const CallTarget call = TRY(resolve_handle_call(thread, reference, kind_of_member(member)));
  if (is_linked_by_library(*call.method))
    return thread.raise(JavaError::NoSuchMethod, "method resolution failed");
  return set_method(thread, member, call, *reference.named_class);
}

Result<void> resolve_member(Thread& thread, Object& member, Class* caller, jint lookup_modes) {
  if (!kHolder(member) || !kName(member) || !kType(member)) {
    return thread.raise(JavaError::IllegalArgument, "nothing to resolve");
  }
  Class* named = &class_of_mirror(*kHolder(member));
  if (named->is_primitive()) {
    return kFlags(member) & kIsField ? thread.raise(JavaError::NoSuchField, "field resolution failed")
                                     : thread.raise(JavaError::NoSuchMethod, "method resolution failed");
  }
  HeldSymbols held;
  // The public lookup speaks for no loader: its class, Object, only stands in.
  const MemberReference reference = {.named_class = named,
                                     .name = symbol_of(kName(member), held),
                                     .descriptor = descriptor_of(*kType(member), held),
                                     .accessor = caller,
                                     .constrains_loaders = (lookup_modes & kUnconditionalMode) == 0};
  return kFlags(member) & kIsField ? resolve_field_member(thread, member, reference)
                                   : resolve_method_member(thread, member, reference);
}

Result<Object*> resolve(Thread& thread, Object& member, Class* caller, jint lookup_modes,
                        bool is_speculative) {
  if (method_of_member(member) || resolve_member(thread, member, caller, lookup_modes).ok()) return &member;
  if (!is_speculative || !is_pending(thread, "java/lang/LinkageError")) return Thrown{};
  thread.take_exception();
  return nullptr;
}

// Serialization runs a superclass's constructor on a new `type`, through a MemberName made for that alone.
std::optional<Object*> choose_constructor(Class& type, Object& member) {
  if (!type.has_finalizer || kHolder(member) == type.mirror) return std::nullopt;
  prepare_finalizing_constructors(type);
  kTarget(*kResolvedMethod(member)) = &constructor_for(type, *method_of_member(member));
  return std::nullopt;  // the Java code goes on to make the handle
}

// --- Queries ---

Result<jlong> offset_of_field(Thread& thread, Object& member) {
  if (!kField(member)) return thread.raise(JavaError::Internal, "mname not resolved");
  return kField(member)->offset;
}

Object* static_field_base(Object& member) { return kHolder(member); }

// For the library's assertions: the member's offset or table index, and what that is relative to.
Result<Object*> vm_info(Thread& thread, Object& member) {
  const HandleKind kind = kind_of_member(member);
  const Field* field = kField(member);
  const bool is_dispatched = kind == HandleKind::InvokeVirtual || kind == HandleKind::InvokeInterface;
  jlong index = field ? jlong{field->offset} : -1;
  if (is_dispatched) index = method_of_member(member)->table_index;
  Object* boxed_index = TRY(box(thread, Type::Long, Slot::of(index)));
  return TRY(new_object_array(thread, {boxed_index, field ? kHolder(member) : &member}));
}

// Also for assertions: an empty list of constants that the VM wants compared with the library's.
jint named_constant(jint /*position*/, Array* /*name*/) { return 0; }

constexpr Binding kTable[] = {
    in_class(known::kMethodHandleNatives.name),
    bind_register_natives(),
    bind_static<"init", "(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V", init_from_reflection>(),
    bind_static<"expand", "(Ljava/lang/invoke/MemberName;)V", expand>(),
    bind_static<"resolve", "(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;",
                resolve>(),
    bind_static<"objectFieldOffset", "(Ljava/lang/invoke/MemberName;)J", offset_of_field>(),
    bind_static<"staticFieldOffset", "(Ljava/lang/invoke/MemberName;)J", offset_of_field>(),
    bind_static<"staticFieldBase", "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;", static_field_base>(),
    bind_static<"getMemberVMInfo", "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;", vm_info>(),
    bind_static<"getNamedCon", "(I[Ljava/lang/Object;)I", named_constant>(),
    in_class("java/lang/invoke/DirectMethodHandle").since(25),
    bind_static<"makeAllocator",
                "(Ljava/lang/Class;Ljava/lang/invoke/MemberName;)Ljava/lang/invoke/DirectMethodHandle;",
                choose_constructor>(),
};

}  // namespace

extern constexpr Bindings kMemberNameBindings = kTable;

Result<void> point_member_at(Thread& thread, Object& member, Method& method) {
  return set_method(thread, member, {&method}, *method.holder);
}

Result<Object*> new_resolved_method(Thread& thread, Method& method) {
  Object* resolved = TRY(known::kResolvedMethodName.allocate(thread));
  kTarget(*resolved) = &method;
  kTargetHolder(*resolved) = method.holder->mirror;
  // StackWalker names the very body that a frame runs.
  static constexpr KnownField<Object*> kVersion = {known::kResolvedMethodName, "vmVersion"};
  kVersion(*resolved) = method.version().mirror;
  return resolved;
}

jint member_flags(const Method& method) {
  return method.flags.bits | (method.is_constructor() ? kIsConstructor : kIsMethod) |
         (method.is_caller_sensitive ? kIsCallerSensitive : 0) |
         (java_version >= 25 && is_hidden_from_traces(method) ? kIsHidden : 0);
}

Method* method_of_member(Object& member) {
  Object* resolved = known::kResolvedMethodName.is(member.type()) ? &member : kResolvedMethod(member).load();
  return resolved ? kTarget(*resolved) : nullptr;
}

}  // namespace tamp
