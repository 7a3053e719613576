// A field of a loaded class.
#pragma once

#include "runtime/base/java_types.h"
#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/attribute_table.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

struct Class;

struct Field {
  Class* holder = nullptr;
  Symbol name;
  Symbol descriptor;
  uint32_t offset = 0;  // in the instance; for a static field, in the holder's mirror
  AccessFlags flags;
  Type type = Type::Void;
  // Once set, the field never changes, not even by reflection, so the JIT may fold it: static finals (but for
  // System.in, out and err), and the final fields of records, hidden classes and the class library's core.
  bool is_trusted_final : 1 = false;
  // Annotated @Stable in a trusted class: any value but zero or null is final, and so is each such element of
  // an array that the field holds.
  bool is_stable : 1 = false;
  bool is_injected : 1 = false;  // added by the VM; reflection and bytecode do not see it
  AttributeTable attributes;     // see attributes.h
};

struct InjectedField {
  std::string_view name;
  std::string_view descriptor;  // "J" for a C++ pointer
};

}  // namespace tamp
