// A loaded class, interface, array type or primitive type.
#pragma once

#include <atomic>
#include <span>
#include <string>

#include "runtime/base/java_types.h"
#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

class ConstantPool;
struct ClassLoader;
struct Field;
struct Method;
struct Object;

enum class ClassState : uint8_t { Loaded, Linked, Initializing, Initialized, Failed };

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
  bool has_references = false;  // whether the collector must scan instances
  // Instances can come straight from a thread's free list: the class is small and concrete, and has no
  // finalizer or weak referent.
  bool allocates_plainly = false;
  uint32_t instance_size = 0;  // in bytes, with the header, not rounded

  Object* mirror = nullptr;  // the java.lang.Class; it also holds the static fields
  Class* component = nullptr;
  std::atomic<Class*> array_class = nullptr;  // once it exists
  Class* super = nullptr;
  std::span<Class*> interfaces;  // those that the class names itself
  Symbol name;                   // "java/lang/String", "[I", "int"
  ClassLoader* loader = nullptr;
  ConstantPool* constants = nullptr;
  std::span<Field> fields;
  std::span<Method> methods;
  Symbol source_file;  // may be absent

  uint32_t address() const { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(this)); }
  bool is_array() const { return element_type != Type::Void; }
  bool is_primitive() const { return type != Type::Reference; }
  bool is_interface() const { return flags.is_interface(); }
  bool is_initialized() const { return state.load(std::memory_order_acquire) == ClassState::Initialized; }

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

  std::string java_name() const;  // as Class.getName gives it

 private:
  bool is_subtype_outside_display(const Class& target) const;
};

}  // namespace tamp
