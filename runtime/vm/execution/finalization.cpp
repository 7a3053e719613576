#include "runtime/vm/execution/finalization.h"

#include <algorithm>

#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/object/object.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
namespace {

constinit SpinLock copying_lock;

// A copy also runs for the plain objects that a finalizing constructor creates.
Result<Slot> construct_root(Thread& thread, Method& /*method*/, Slot* arguments) {
  TRY(register_if_finalizable(thread, *arguments[0].as<Object*>()));
  return Slot{};
}

void copy_constructor(const Method& original, Method& copy) {
  copy.holder = original.holder;
  copy.name = original.name;
  copy.descriptor = original.descriptor;
  copy.flags = original.flags;
  copy.argument_slots = original.argument_slots;
  copy.max_locals = original.max_locals;
  copy.is_finalizing = true;
  if (original.holder->super == nullptr) {
    copy.flags.bits |= AccessFlags::kNative;
    copy.is_hidden = true;
    copy.native = construct_root;
    return;
  }
  copy.max_stack = original.max_stack;
  copy.code = original.code;
  copy.handlers = original.handlers;
  copy.attributes = original.attributes;
  copy.is_caller_sensitive = original.is_caller_sensitive;
}

void copy_constructors(Class& type) {
  const size_t count = std::count_if(type.methods.begin(), type.methods.end(),
                                     [](const Method& method) { return method.is_constructor(); });
  const std::span<Method> copies = type.owner->metadata.create_array<Method>(count);
  Method* next = copies.data();
  for (const Method& method : type.methods)
    if (method.is_constructor()) copy_constructor(method, *next++);
  type.constructor_copies = copies;
  revise_finalizing_constructors(type);
}

Method& finalizing_form_of(Method& constructor) {
  for (Method& copy : constructor.holder->constructor_copies)
    if (copy.descriptor == constructor.descriptor) return copy;
  return constructor;
}

// Serialization's generated code starts with `new`, and then calls a superclass's constructor.
const Class* class_created_by_accessor(const Method& accessor) {
  const Bytecode first = decode(accessor.code, 0);
  return first.op == Op::new_ ? resolved_class(accessor.version(), first.operand) : nullptr;
}

}  // namespace

void prepare_finalizing_constructors(Class& type) {
  const SpinLock::Guard guard(copying_lock);
  for (Class* super = type.super; super; super = super->super)
    if (!super->has_finalizer && super->constructor_copies.empty()) copy_constructors(*super);
}

void revise_finalizing_constructors(Class& type) {
  Class* version = type.newest_version;
  if (version == nullptr || type.super == nullptr) return;
  MetadataArena& arena = version->owner->metadata;
  version->constructor_copies = arena.create_array<Method>(type.constructor_copies.size());
  Method* revised = version->constructor_copies.data();
  for (Method& copy : type.constructor_copies) {
    const Method& declared = *version->find_method(copy.name, copy.descriptor);
    copy_constructor(declared, *revised);
    revised->revision = arena.create<Revision>(*version, copy, declared.edition());
    copy.replacement = revised++;
    copy.entry = Method::uncompiled_entry;
  }
}

Method& constructor_for(const Class& type, Method& constructor) {
  return type.has_finalizer && type.is_subtype_of(*constructor.holder) ? finalizing_form_of(constructor)
                                                                       : constructor;
}

Method& constructor_for(const Method& caller, Method& constructor) {
  if (caller.is_finalizing && caller.holder->is_subtype_of(*constructor.holder))
    return finalizing_form_of(constructor);
  const Class* created =
      caller.holder->loader->is_for_reflection ? class_created_by_accessor(caller) : nullptr;
  return created ? constructor_for(*created, constructor) : constructor;
}

Result<void> register_if_finalizable(Thread& thread, Object& object) {
  if (object.type().has_finalizer) TRY(call(thread, *library_layout.register_finalizer, &object));
  return {};
}

}  // namespace tamp
