// A loaded class, interface, array type or primitive type.
#pragma once

#include <atomic>
#include <span>
#include <string>

#include "runtime/base/java_types.h"
#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/attribute_table.h"
#include "runtime/classfile/symbol.h"
#include "runtime/meta/assumption.h"

namespace tamp {

class ConstantPool;
struct ClassLoader;
struct ClassOwner;
struct Field;
struct Method;
struct Module;
struct Object;
struct Package;
struct Thread;

enum class ClassState : uint8_t { Loaded, Linked, Initializing, Initialized, Failed };

// Which kind of java.lang.ref.Reference a class is, if any.
enum class ReferenceKind : uint8_t { None, Soft, Weak, Final, Phantom };

// What the collector must know about a class's instances.
enum class Shape : uint8_t {
  Instance,  // its references are at `reference_offsets`
  PrimitiveArray,
  ReferenceArray,
  Reference,  // a java.lang.ref.Reference: an instance, but its referent may not keep its object
  Mirror,     // a java.lang.Class: it also holds the static fields of the class it stands for, and keeps that
  Loader,     // a java.lang.ClassLoader: it also keeps its classes
};

// A class finds its interfaces in a table without collisions: the entry at `id & interface_mask` holds the
// interface, or the class does not implement it. Type tests and interface calls thus take constant time.
struct InterfaceEntry {
  uint32_t interface_address;  // 0 in an unused entry
  uint32_t first_method;       // where the interface's block of methods (its itable) starts in the vtable
};

struct Class {
  // `display[d]` is the superclass at depth d (Object is at 0), or null. For an array it holds Object,
  // Object[], ... down to the array type itself.
  static constexpr int kDisplaySize = 12;
  static constexpr uint8_t kNotInDisplay = 0xff;

  // Set by linking. No slot is null: where selection fails, it holds a method that throws the right error.
  Method** vtable = nullptr;
  // Set by loading, for interfaces and arrays too. An interface lists itself.
  InterfaceEntry* interface_table = nullptr;
  uint32_t interface_mask = 0;
  uint32_t interface_id = 0;
  uint32_t display[kDisplaySize] = {};
  // Where subtypes list this class in their display. Interfaces, arrays of them and very deep classes have no
  // place there.
  uint8_t display_depth = kNotInDisplay;

  std::atomic<ClassState> state = ClassState::Loaded;
  AccessFlags flags;
  Type type = Type::Reference;     // other than Reference for a primitive type
  Type element_type = Type::Void;  // other than Void for an array
  bool is_hidden = false;
  Shape shape = Shape::Instance;
  uint8_t element_shift = 0;  // of an array: the logarithm of an element's size
  // Instances can come straight from a thread's allocation buffer: the class is small and concrete.
  bool allocates_plainly = false;
  bool has_finalizer = false;  // `finalize` does something
  ReferenceKind reference_kind = ReferenceKind::None;
  uint32_t instance_size = 0;    // in bytes, with the header, rounded up to a granule
  uint32_t metadata_offset = 0;  // in a mirror or a loader, of the pointer to its Class or ClassLoader
  std::span<const uint32_t> reference_offsets;  // in an instance, inherited ones included
  ClassOwner* owner = nullptr;  // the loader, but for a hidden class that is not tied to it, and its arrays

  Object* mirror = nullptr;  // the java.lang.Class; it also holds the static fields
  Class* component = nullptr;
  std::atomic<Class*> array_class = nullptr;  // once it exists
  Class* super = nullptr;
  std::span<Class*> interfaces;  // those that the class names itself
  Symbol name;                   // "java/lang/String", "[I", "int"
  ClassLoader* loader = nullptr;
  ConstantPool* constants = nullptr;
  std::span<Field> fields;    // in the order of the class file, and then the injected ones
  std::span<Method> methods;  // in the order of the class file
  Symbol source_file;         // may be absent

  // --- The rest is cold ---

  Package* package = nullptr;        // of an array, its innermost element's
  std::span<Class*> all_interfaces;  // each that it implements or extends, once, and after its own supertypes
  std::span<uint16_t> method_slots;  // a hash table of indices into `methods`, plus one
  std::span<Method> constructor_copies;  // for subclasses that have a finalizer
  AttributeTable attributes;             // see attributes.h
  uint16_t major_version = 0;
  uint16_t minor_version = 0;
  uint16_t own_index = 0;  // the constant pool entry that names the class itself
  bool is_record = false;
  bool needs_verifying = false;
  bool declares_default_methods = false;
  Assumption no_subclass;
  uint32_t vtable_length = 0;  // with the interfaces' blocks; for an interface, the length of its block
  uint32_t mirror_size = 0;    // as `instance_size`, with the static fields
  std::span<const uint32_t> static_reference_offsets;  // in the mirror
  uint32_t end_of_fields = 0;                          // where a subclass's may start
  struct Gap {  // unused bytes between instance fields, which a subclass may fill
    uint32_t start, end;
  } gap = {};

  // The owner keeps these alive.
  Object* protection_domain = nullptr;
  Object* signers = nullptr;
  Object* initialization_error = nullptr;  // the cause of later NoClassDefFoundErrors

  std::atomic<Class*> nest_host = nullptr;  // once `nest_host` in access.h has worked it out
  std::atomic<Thread*> initializing_thread = nullptr;
  std::atomic<Thread*> announcing_thread = nullptr;  // while tools are told that the class is linked
  Class* next_in_owner = nullptr;                    // the class that was defined before this one

  // --- For tools. See runtime/vm/linking/redefinition/redefinition.h ---
  Bytes file;
  Bytes untransformed_file;         // what retransforming starts from, if that is not `file`
  Class* redefined = nullptr;       // of a version: the class that it is a version of
  Class* newest_version = nullptr;  // of a class that has been redefined
  const ConstantPool* annotation_constants = nullptr;  // see annotation_constants.h
  bool is_transformed = false;                         // an agent changed its file before it was loaded
  bool has_breakpoints = false;

  Class& identity() { return redefined != nullptr ? *redefined : *this; }
  const Class& identity() const { return redefined != nullptr ? *redefined : *this; }
  Class& newest() { return newest_version != nullptr ? *newest_version : *this; }

  uint32_t address() const { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(this)); }
  bool is_array() const { return element_type != Type::Void; }
  bool is_primitive() const { return type != Type::Reference; }
  bool is_interface() const { return flags.is_interface(); }
  bool is_initialized() const { return state.load(std::memory_order_acquire) == ClassState::Initialized; }

  void set_reference_kind(ReferenceKind kind) {
    reference_kind = kind;
    if (kind != ReferenceKind::None) shape = Shape::Reference;
  }

  void set_shape(Shape mirror_or_loader, uint32_t offset_of_metadata) {
    shape = mirror_or_loader;
    metadata_offset = offset_of_metadata;
  }

  bool is_linked() const { return state.load(std::memory_order_acquire) != ClassState::Loaded; }
  const Class& innermost_element() const { return component ? component->innermost_element() : *this; }
  Module& module() const;

  const InterfaceEntry* find_interface(const Class& interface) const {
    const InterfaceEntry& entry = interface_table[interface.interface_id & interface_mask];
    return entry.interface_address == interface.address() ? &entry : nullptr;
  }

  // Whether a value of this type may be assigned to `target` (JVMS 6.5, checkcast).
  bool is_subtype_of(const Class& target) const {
    if (target.display_depth != kNotInDisplay) return display[target.display_depth] == target.address();
    if (target.is_interface()) return find_interface(target) != nullptr;
    return is_subtype_outside_display(target);
  }

  // Among the members that this class declares itself; null if there is none.
  Method* find_method(Symbol method_name, Symbol descriptor) const;
  Field* find_field(Symbol field_name, Symbol descriptor) const;

  // The same by name alone: the first one, injected fields included.
  Method* find_method(Symbol method_name) const;
  Field* find_field(Symbol field_name) const;

  void index_methods();  // once `methods` is complete

  std::string_view kind_name() const;  // "class", "abstract class" or "interface"
  std::string java_name() const;       // as Class.getName gives it
  std::string descriptor() const;      // "Ljava/lang/String;", "[I", "I"

 private:
  bool is_subtype_outside_display(const Class& target) const;
};

// For error messages: "A is in unnamed module of loader 'app'; B is in module java.base of loader
// 'bootstrap'", or "A and B are in ..." when that is the same for both.
std::string describe_origin(const Class& type);
std::string describe_origins(const Class& first, const Class& second);

}  // namespace tamp
