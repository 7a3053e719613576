// A class's run-time constant pool (JVMS 5.1). runtime/vm/resolution.h resolves its symbolic references.
#pragma once

#include <cstdint>

#include "runtime/classfile/symbol.h"
#include "runtime/object/slot.h"

namespace tamp {

enum class Tag : uint8_t {
  Unused = 0,
  Utf8 = 1,
  Integer = 3,
  Float = 4,
  Long = 5,
  Double = 6,
  Class = 7,
  String = 8,
  FieldRef = 9,
  MethodRef = 10,
  InterfaceMethodRef = 11,
  NameAndType = 12,
  MethodHandle = 15,
  MethodType = 16,
  Dynamic = 17,
  InvokeDynamic = 18,
  Module = 19,
  Package = 20,
};

class ConstantPool {
 public:
  int size() const;
  Tag tag(int index) const;
  Symbol utf8(int index) const;
  Slot number(int index) const;
  Symbol class_name(int index) const;
  // For FieldRef, MethodRef and InterfaceMethodRef; name and descriptor also for Dynamic and InvokeDynamic.
  int member_class_index(int index) const;
  Symbol member_name(int index) const;
  Symbol member_descriptor(int index) const;
  // The kind of value that `ldc` of this entry pushes.
  Kind constant_kind(int index) const;
};

}  // namespace tamp
