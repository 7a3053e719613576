#include "runtime/meta/class_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "runtime/base/options.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field_layout.h"
#include "runtime/meta/interface_ids.h"
#include "runtime/meta/method.h"
#include "runtime/object/layout.h"

namespace tamp {
namespace {

using Flags = AccessFlags;

constexpr uint16_t kMemberFlags =
    Flags::kPublic | Flags::kPrivate | Flags::kProtected | Flags::kStatic | Flags::kFinal | Flags::kSynthetic;
constexpr uint16_t kFieldFlags = kMemberFlags | Flags::kVolatile | Flags::kTransient | Flags::kEnum;
constexpr uint16_t kMethodFlags = kMemberFlags | Flags::kSynchronized | Flags::kBridge | Flags::kVarargs |
                                  Flags::kNative | Flags::kAbstract | Flags::kStrict;

InterfaceEntry no_interfaces[1] = {};

std::span<Class*> copy_to(MetadataArena& arena, std::span<Class* const> classes) {
  const std::span<Class*> copy = arena.create_array<Class*>(classes.size());
  std::copy(classes.begin(), classes.end(), copy.begin());
  return copy;
}

// --- Supertypes ---

void fill_display(Class& type, const Class* parent, bool has_own_place) {
  if (parent) std::copy_n(parent->display, Class::kDisplaySize, type.display);
  uint32_t* place = std::find(type.display, std::end(type.display), 0);
  if (!has_own_place || place == std::end(type.display)) return;
  *place = type.address();
  type.display_depth = place - type.display;
}

// The superclass's come first, and each interface comes after those that it extends.
std::span<Class*> collect_interfaces(const Class& type) {
  const std::span<Class*> inherited = type.super ? type.super->all_interfaces : std::span<Class*>();
  if (type.interfaces.empty()) return inherited;
  std::vector<Class*> all(inherited.begin(), inherited.end());
  for (Class* interface : type.interfaces) {
    const auto add = [&all, earlier = std::ssize(all)](Class* other) {
      if (std::count(all.begin(), all.begin() + earlier, other) == 0) all.push_back(other);
    };
    for (Class* extended : interface->all_interfaces) add(extended);
    add(interface);
  }
  return all.size() == inherited.size() ? inherited : copy_to(type.owner->metadata, all);
}

bool collide(std::span<Class* const> interfaces, uint32_t mask) {
  std::vector<bool> taken(mask + 1);
  for (const Class* interface : interfaces) {
    if (taken[interface->interface_id & mask]) return true;
    taken[interface->interface_id & mask] = true;
  }
  return false;
}

// A block of methods keeps its place in subclasses, so one that adds no interface shares the table.
void build_interface_table(Class& type) {
  const Class* super = type.super;
  if (!type.is_interface() && (!super || type.all_interfaces.size() == super->all_interfaces.size())) {
    type.interface_table = super ? super->interface_table : no_interfaces;
    type.interface_mask = super ? super->interface_mask : 0;
    return;
  }
  std::vector<Class*> listed(type.all_interfaces.begin(), type.all_interfaces.end());
  if (type.is_interface()) listed.push_back(&type);
  uint32_t mask = std::bit_ceil(listed.size()) - 1;
  while (collide(listed, mask)) mask = mask * 2 + 1;
  type.interface_mask = mask;
  type.interface_table = type.owner->metadata.create_array<InterfaceEntry>(mask + 1).data();
  for (const Class* interface : listed)
    type.interface_table[interface->interface_id & mask].interface_address = interface->address();
}

// --- Members ---

void build_fields(Class& type, const MemberTable& declared, std::span<const InjectedField> injected) {
  type.fields = type.owner->metadata.create_array<Field>(declared.size() + injected.size());
  Field* next = type.fields.data();
  const auto add = [&](Symbol name, Symbol descriptor, uint16_t flags) -> Field& {
    *next = {.holder = &type, .name = name, .descriptor = descriptor, .flags = {flags}};
    next->type = type_of(descriptor.text()[0]);
    return *next++;
  };
  for (const MemberInfo member : declared) {
    Field& field = add(type.constants->utf8(member.name_index), type.constants->utf8(member.descriptor_index),
                       member.flags.bits & kFieldFlags);
    field.attributes = member.attributes;
    field.is_trusted_final =
        field.flags.is_final() && (field.flags.is_static() || type.is_record || type.is_hidden);
  }
  for (const InjectedField& field : injected)
    add(Symbol::intern(field.name), Symbol::intern(field.descriptor), Flags::kPrivate).is_injected = true;
}

void attach_code(Method& method, const CodeAttribute& attribute) {
  method.max_stack = attribute.max_stack;
  method.max_locals = attribute.max_locals;
  method.code = attribute.code;
  if (attribute.handler_count() == 0) return;
  const auto handlers =
      method.holder->owner->metadata.create_array<ExceptionHandler>(attribute.handler_count());
  for (int i = 0; i < attribute.handler_count(); i++) handlers[i] = attribute.handler(i);
  method.handlers = handlers;
}

void build_method(Method& method, Class& type, const MemberInfo& member) {
  method.holder = &type;
  method.name = type.constants->utf8(member.name_index);
  method.descriptor = type.constants->utf8(member.descriptor_index);
  method.attributes = member.attributes;
  method.flags.bits = method.is_class_initializer() ? Flags::kStatic : member.flags.bits & kMethodFlags;

  int slots = method.flags.is_static() ? 0 : 1;
  auto parameter = Parameters(method.descriptor.text()).begin();
  for (; parameter != Parameters::end(); ++parameter) slots += slot_count(type_of(parameter.rest[0]));
  method.argument_slots = slots;
  method.return_type = type_of(parameter.rest[1]);

  // No receiver ever runs an abstract method.
  if (method.flags.is_abstract()) method.no_override.has_failed.store(true, std::memory_order_relaxed);
  if (const std::optional<Bytes> code = member.attributes.find(*type.constants, "Code"))
    attach_code(method, CodeAttribute(*code));
}

void build_methods(Class& type, const MemberTable& declared) {
  type.methods = type.owner->metadata.create_array<Method>(declared.size());
  Method* next = type.methods.data();
  for (const MemberInfo member : declared) build_method(*next++, type, member);
  type.index_methods();
}

void number_interface_methods(Class& interface) {
  for (Method& method : interface.methods) {
    if (method.flags.is_static()) continue;
    if (!method.flags.is_abstract()) interface.declares_default_methods = true;
    if (!method.flags.is_private()) method.table_index = static_cast<int32_t>(interface.vtable_length++);
  }
}

bool has_working_finalizer(const Class& type) {
  static const Symbol kFinalize = Symbol::intern("finalize");
  static const Symbol kNoArguments = Symbol::intern("()V");
  const Method* finalizer = type.find_method(kFinalize, kNoArguments);
  if (!finalizer || finalizer->flags.is_static()) return type.super && type.super->has_finalizer;
  return finalizer->code.size() != 1 || static_cast<Op>(finalizer->code[0]) != Op::return_;
}

void copy_header(Class& type, const ClassFile& file) {
  MetadataArena& arena = type.owner->metadata;
  auto* resolved =
      static_cast<std::atomic<uint32_t>*>(arena.allocate(file.constants.size() * sizeof(uint32_t)));
  type.constants = arena.create<ConstantPool>(file.constants, resolved);
  type.constants->publish(file.own_index, &type.identity());  // a hidden class could not be found by name
  type.file = file.bytes;
  type.flags = file.flags;
  type.attributes = file.attributes;
  type.major_version = file.major_version;
  type.minor_version = file.minor_version;
  type.own_index = file.own_index;
  if (const std::optional<Bytes> source = find_attribute(type, "SourceFile"))
    type.source_file = type.constants->utf8(read_u2(source->data()));
}

// Arrays and primitive types have no members, and are born initialised.
Class& build_memberless_class(const Class& sibling, std::string_view name, uint16_t visibility) {
  Class& type = *sibling.owner->metadata.create<Class>();
  type.loader = sibling.loader;
  type.owner = sibling.owner;
  type.package = sibling.package;
  type.name = type.owner->intern(name);
  type.flags.bits = visibility | Flags::kFinal | Flags::kAbstract;
  type.state = ClassState::Initialized;
  return type;
}

}  // namespace

Class& build_class(const ClassFile& file, const ClassParts& parts) {
  Class& type = *parts.owner.metadata.create<Class>();
  type.loader = &parts.loader;
  type.owner = &parts.owner;
  type.package = &parts.package;
  type.is_hidden = parts.is_hidden;
  type.redefined = parts.redefined;
  type.name = parts.is_hidden
                  ? parts.owner.intern(fmt::format("{}+{:#018x}", parts.name.text(), type.address()))
                  : parts.owner.intern(parts.name.text());
  copy_header(type, file);

  type.super = parts.super;
  type.interfaces = copy_to(parts.owner.metadata, parts.interfaces);
  type.all_interfaces = collect_interfaces(type);
  if (type.is_interface()) type.interface_id = new_interface_id(type);
  fill_display(type, type.super, !type.is_interface());
  build_interface_table(type);

  type.is_record = type.flags.is_final() && type.super && type.super->name == "java/lang/Record" &&
                   record_components(type).has_value();
  build_fields(type, file.fields, parts.injected_fields);
  lay_out_instance_fields(type);
  build_methods(type, file.methods);
  if (type.is_interface()) number_interface_methods(type);
  type.has_finalizer = options.finalization && has_working_finalizer(type);
  if (type.has_finalizer)
    for (Method& method : type.methods) method.is_finalizing = method.is_constructor();
  if (type.super) {
    type.shape = type.super->shape;
    type.metadata_offset = type.super->metadata_offset;
    type.reference_kind = type.super->reference_kind;
  }
  return type;
}

Class& build_primitive_class(Type type, const Class& object_class) {
  Class& primitive = build_memberless_class(object_class, primitive_name(type), Flags::kPublic);
  primitive.type = type;
  fill_display(primitive, nullptr, /*has_own_place=*/true);
  build_interface_table(primitive);
  return primitive;
}

Class& build_array_class(Class& component, Class& parent, std::span<Class*> interfaces) {
  const bool is_named_by_descriptor = component.is_array();
  const std::string name = component.is_primitive() ? "[" + component.descriptor()
                           : is_named_by_descriptor ? fmt::format("[{}", component.name.text())
                                                    : fmt::format("[L{};", component.name.text());
  Class& array = build_memberless_class(component, name, component.flags.bits & Flags::kPublic);
  array.component = &component;
  array.element_type = component.type;
  array.element_shift = size_shift(component.type);
  array.shape = component.is_primitive() ? Shape::PrimitiveArray : Shape::ReferenceArray;
  array.super = parent.is_array() ? parent.super : &parent;
  array.vtable = array.super->vtable;
  array.vtable_length = array.super->vtable_length;
  array.interfaces = array.all_interfaces = interfaces;
  fill_display(array, &parent, component.display_depth != Class::kNotInDisplay);
  build_interface_table(array);
  return array;
}

Class* display_parent(const Class& type) {
  for (int depth = Class::kDisplaySize - 1; depth >= 0; depth--) {
    const uint32_t address = type.display[depth];
    if (address != 0 && address != type.address()) return reinterpret_cast<Class*>(uintptr_t{address});
  }
  return nullptr;
}

}  // namespace tamp
