// Derives a class from a class file (JVMS 5.3.5).
// Invariant: a class is complete, with its mirror, before its loader lists it.
#include "runtime/vm/linking/defining.h"

#include <cstring>
#include <vector>

#include "runtime/base/options.h"
#include "runtime/base/system/machine.h"
#include "runtime/classfile/format_check.h"
#include "runtime/classfile/names.h"
#include "runtime/heap/heap.h"
#include "runtime/meta/class_builder.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/collecting.h"
#include "runtime/vm/linking/circularity.h"
#include "runtime/vm/linking/class_log.h"
#include "runtime/vm/linking/inheritance_checks.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/mirrors.h"
#include "runtime/vm/linking/modules.h"
#include "runtime/vm/linking/resolution/access.h"
#include "runtime/vm/linking/resolution/loader_constraints.h"
#include "runtime/vm/threads/monitors.h"
#include "runtime/vm/tool_events.h"

namespace tamp {
namespace {

std::atomic<size_t> class_count = 0;

// What must be known of a class before it can be built.
struct Ancestry {
  Symbol name;
  Class* super = nullptr;
  std::vector<Class*> interfaces;
};

Result<void> check_bytes(Thread& thread, Bytes bytes, const ClassDefinition& definition) {
  const FormatRules rules = {.expected_name = definition.name ? definition.name.text() : "",
                             .is_hidden = definition.is_hidden,
                             .allows_preview = options.enable_preview};
  const std::optional<FormatError> error = check_format(bytes, rules);
  if (!error) return {};
  switch (error->kind) {
    case FormatError::Kind::Malformed: return thread.raise(JavaError::ClassFormat, error->message);
    case FormatError::Kind::Version: return thread.raise(JavaError::UnsupportedClassVersion, error->message);
    case FormatError::Kind::WrongClass: break;
  }
  return thread.raise(JavaError::NoClassDefFound, error->message);
}

Result<void> check_package_name(Thread& thread, const ClassLoader& loader, std::string_view name) {
  if (loader.is_privileged || !name.starts_with("java/")) return {};
  return raise(thread, JavaError::Security, "Prohibited package name: {}",
               with_dots(name.substr(0, name.rfind('/'))));
}

Result<void> check_room(Thread& thread, size_t bytes) {
  const auto fits = [&] { return MetadataArena::has_room_for_class(bytes); };
  if (!fits()) collect_garbage(thread);
  if (!fits()) collect_garbage(thread, heap::Cause::LastResort);  // soft references may keep loaders
  return fits() ? Result<void>() : throw_out_of_memory(thread, "Metaspace");
}

// The name lasts as long as `held`.
Result<Ancestry> load_ancestry(Thread& thread, ClassLoader& loader, const ClassFile& file,
                               const ClassDefinition& definition, HeldSymbols& held) {
  if (thread.should_poll()) TRY(thread.poll());  // a hierarchy may be deeper than the stack
  Ancestry ancestry = {definition.name ? definition.name
                                       : held.hold(file.constants.class_text(file.own_index))};
  TRY(check_package_name(thread, loader, ancestry.name.text()));

  const auto load = [&](int index) -> Result<Class*> {
    const Symbol name = held.hold(file.constants.class_text(index));
    // Nothing can extend a hidden class, and several may share a name.
    Class* type = TRY(definition.is_hidden ? load_class(thread, loader, name)
                                           : load_supertype(thread, loader, ancestry.name, name));
    TRY(check_package_access(thread, loader, *type, definition.protection_domain));
    return type;
  };
  for (const int index : file.interface_indices) {
    ancestry.interfaces.push_back(TRY(load(index)));
    TRY(check_is_interface(thread, ancestry.name, *ancestry.interfaces.back()));
  }
  if (file.super_index != 0) ancestry.super = TRY(load(file.super_index));
  return ancestry;
}

// The bytes are well formed, and last as long as the owner.
ClassFile read_in_place(ClassOwner& owner, Bytes bytes) {
  const size_t constant_count = ClassFile::constant_count(bytes);
  auto* offsets = static_cast<uint32_t*>(owner.metadata.allocate(constant_count * sizeof(uint32_t)));
  return {bytes, {offsets, constant_count}};
}

// Beside its file. A constant takes an offset, and a word for its resolution.
size_t bytes_of_class(const ClassFile& file) {
  return sizeof(Class) + file.fields.size() * sizeof(Field) + file.methods.size() * sizeof(Method) +
         file.constants.size() * 2 * sizeof(uint32_t);
}

Class& build(ClassLoader& loader, ClassOwner& owner, const ClassFile& file, const Ancestry& ancestry,
             bool is_hidden, Class* redefined = nullptr) {
  const bool takes_injected_fields = loader.is_boot() && !is_hidden;
  return build_class(file,
                     {.loader = loader,
                      .owner = owner,
                      .package = package_of(loader, ancestry.name),
                      .name = ancestry.name,
                      .super = ancestry.super,
                      .interfaces = ancestry.interfaces,
                      .injected_fields = takes_injected_fields ? class_library->injected_fields(ancestry.name)
                                                               : std::span<const InjectedField>(),
                      .is_hidden = is_hidden,
                      .redefined = redefined});
}

// Runs once for each class, under the lock of `record_class` unless the class is hidden.
void complete_class(Class& type, const ClassDefinition& definition) {
  ClassLoader& loader = *type.loader;
  if (loader.is_privileged || definition.trusts_annotations) class_library->prepare_trusted_class(type);
  type.allocates_plainly = !type.flags.is_abstract() && type.instance_size <= tuning::kMaxSmallObjectBytes &&
                           type.name != "java/lang/Class";
  type.needs_verifying = options.verify && !loader.is_boot() && !loader.is_for_reflection;
  type.package->has_classes = true;
  class_count++;
  log_loading(type, definition.source);

  const SpinLock::Guard guard(type.owner->lock);
  type.next_in_owner = type.owner->last_defined;
  type.owner->last_defined = &type;
}

// Gives the class that the loader now has under this name, which is another one if that came first.
Result<Class*> publish_class(Thread& thread, Class& type, const ClassDefinition& definition) {
  type.protection_domain = definition.protection_domain;
  type.owner->keep_alive(type.protection_domain);
  TRY(create_mirror(thread, type));
  if (type.is_hidden) {
    type.nest_host = definition.nest_host ? TRY(nest_host(thread, *definition.nest_host)) : &type;
    type.owner->keep_alive(*type.nest_host.load()->owner);
    complete_class(type, definition);
    return &type;
  }
  return record_class(thread, *type.loader, type, [&] { complete_class(type, definition); });
}

Result<Class*> publish_and_announce(Thread& thread, Class& type, const ClassDefinition& definition) {
  Class* published = TRY(publish_class(thread, type, definition));
  if (ToolEvents* tools = tool_events; tools != nullptr && published == &type)
    tools->class_loaded(thread, type);
  return published;
}

ClassOwner& owner_for(ClassLoader& loader, const ClassDefinition& definition) {
  if (definition.is_tied_to_loader || !options.unload_classes) return loader;
  auto& owner = ClassOwner::create<ClassOwner>(/*can_unload=*/true);
  owner.keep_alive(loader);
  return owner;
}

Bytes copy_bytes(ClassOwner& owner, Bytes bytes) {
  auto* copy = static_cast<uint8_t*>(owner.metadata.allocate(bytes.size()));
  std::memcpy(copy, bytes.data(), bytes.size());
  return {copy, bytes.size()};
}

Thrown throw_duplicate(Thread& thread, const Class& type) {
  return raise(thread, JavaError::Linkage, "loader {} attempted duplicate {} definition for {}. ({})",
               type.loader->description.text(), type.kind_name(), type.java_name(),
               describe_origin_and_parent(type));
}

// The checks get an outline of the class, which takes no metadata: its name, flags and place.
Result<void> check_admission(Thread& thread, ClassLoader& loader, const ClassFile& file, Ancestry& ancestry,
                             bool is_hidden, bool may_race) {
  const Class* earlier = is_hidden || may_race ? nullptr : loader.classes.find(ancestry.name);
  if (earlier && earlier->loader == &loader) return throw_duplicate(thread, *earlier);

  HeldSymbols held;
  const Class outline = {
      .flags = file.flags,
      .is_hidden = is_hidden,
      .super = ancestry.super,
      .interfaces = ancestry.interfaces,
      .name = is_hidden ? held.hold(fmt::format("{}+{:#018x}", ancestry.name.text(), 0)) : ancestry.name,
      .loader = &loader,
      .package = &package_of(loader, ancestry.name)};
  TRY(check_inheritance(thread, outline, file));
  if (earlier) return throw_duplicate(thread, outline);
  return is_hidden ? Result<void>() : check_no_rival(thread, outline);
}

// Metadata is freed only with its owner, so none is taken until nothing but a lack of memory or a lost race
// can still refuse the class. `bytes` are the caller's own copy: nobody can change what has been checked.
Result<Class*> derive_checked_class(Thread& thread, ClassLoader& loader, Bytes bytes,
                                    const ClassDefinition& definition, bool may_race) {
  TRY(check_bytes(thread, bytes, definition));
  std::vector<uint32_t> offsets(ClassFile::constant_count(bytes));
  const ClassFile file(bytes, offsets);
  HeldSymbols held;
  Ancestry ancestry = TRY(load_ancestry(thread, loader, file, definition, held));
  TRY(check_admission(thread, loader, file, ancestry, definition.is_hidden, may_race));

  ClassOwner& owner = owner_for(loader, definition);
  owner.metadata.charge_for_class(bytes.size() + bytes_of_class(file));
  return &build(loader, owner, read_in_place(owner, copy_bytes(owner, bytes)), ancestry,
                definition.is_hidden);
}

Transformation ask_agents(Thread& thread, ClassLoader& loader, const ClassDefinition& definition) {
  ToolEvents* tools = tool_events;
  return tools != nullptr && !definition.is_hidden ? tools->transform(thread, loader, definition)
                                                   : Transformation();
}

Result<Class*> derive_transformed_class(Thread& thread, ClassLoader& loader,
                                        const ClassDefinition& definition, const Transformation& changes,
                                        bool may_race) {
  const Bytes given = definition.bytes;
  Class& type = *TRY(derive_checked_class(thread, loader, changes.result(given), definition, may_race));
  type.is_transformed = changes.has_changed();
  if (changes.last) type.untransformed_file = copy_bytes(*type.owner, changes.to_retransform(given));
  return &type;
}

// These are not charged against -XX:MaxMetaspaceSize, like the classes in HotSpot's shared archive.
Result<Class*> derive_from_image(Thread& thread, const ClassDefinition& definition) {
  ClassLoader& loader = boot_loader();
  const ClassFile file = read_in_place(loader, definition.bytes);
  HeldSymbols held;
  return &build(loader, loader, file, TRY(load_ancestry(thread, loader, file, definition, held)),
                /*is_hidden=*/false);
}

}  // namespace

LoaderLock::LoaderLock(Thread& thread, const ClassLoader& loader)
    : thread_(thread), locked_(loader.is_parallel_capable ? nullptr : loader.object) {
  if (locked_) monitor_enter(thread, *locked_);
}

LoaderLock::~LoaderLock() {
  if (locked_) static_cast<void>(monitor_exit(thread_, *locked_));
}

Result<Class*> define_boot_class(Thread& thread, Symbol name, const BootClassFile& file) {
  const bool is_in_image = !file.in_image.empty();
  const ClassDefinition definition = {
      .bytes = is_in_image ? file.in_image : file.outside, .name = name, .source = file.source};
  const Transformation changes = ask_agents(thread, boot_loader(), definition);
  Class* type =
      TRY(is_in_image && !changes.has_changed()
              ? derive_from_image(thread, definition)
              : derive_transformed_class(thread, boot_loader(), definition, changes, /*may_race=*/true));
  return publish_and_announce(thread, *type, definition);
}

Result<Class*> define_class(Thread& thread, ClassLoader& loader, const ClassDefinition& given) {
  collect_classes_if_due(thread);
  const LoaderLock lock(thread, loader);
  TRY(check_room(thread, given.bytes.size()));
  const std::vector<uint8_t> bytes(given.bytes.begin(), given.bytes.end());
  ClassDefinition definition = given;
  definition.bytes = bytes;
  const Transformation changes = ask_agents(thread, loader, definition);
  Class* type = TRY(derive_transformed_class(thread, loader, definition, changes, /*may_race=*/false));
  if (TRY(publish_and_announce(thread, *type, definition)) != type) return throw_duplicate(thread, *type);
  return type;
}

Result<Class*> derive_version(Thread& thread, Class& type, Bytes bytes, Bytes untransformed) {
  collect_classes_if_due(thread);
  TRY(check_room(thread, bytes.size() + untransformed.size()));
  auto& owner = ClassOwner::create<ClassOwner>(options.unload_classes);
  owner.keep_alive(*type.owner);
  const ClassFile file = read_in_place(owner, copy_bytes(owner, bytes));
  owner.metadata.charge_for_class(bytes.size() + untransformed.size() + bytes_of_class(file));
  const Ancestry ancestry = {type.name, type.super, {type.interfaces.begin(), type.interfaces.end()}};
  Class& version = build(*type.loader, owner, file, ancestry, /*is_hidden=*/false, &type);
  version.untransformed_file = copy_bytes(owner, untransformed);
  TRY(create_mirror(thread, version));
  return &version;
}

size_t loaded_class_count() { return class_count; }

}  // namespace tamp
