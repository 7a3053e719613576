// A class file's constant pool (JVMS 4.4), read in place. The entries must be well formed.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/classfile/bytecode.h"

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

// What a method handle does (JVMS 5.4.3.5).
enum class HandleKind : uint8_t {
  GetField = 1,
  GetStatic,
  PutField,
  PutStatic,
  InvokeVirtual,
  InvokeStatic,
  InvokeSpecial,
  NewInvokeSpecial,
  InvokeInterface,
};

class ConstantTable {
 public:
  static constexpr size_t kCountOffset = 8;  // behind the magic number and the version

  ConstantTable() = default;
  // `offsets` says where in `file` each entry's tag lies, and holds 0 for an unusable index.
  ConstantTable(const uint8_t* file, std::span<const uint32_t> offsets) : file_(file), offsets_(offsets) {}

  int size() const { return static_cast<int>(offsets_.size()); }
  Tag tag(int index) const { return offsets_[index] == 0 ? Tag::Unused : static_cast<Tag>(body(index)[-1]); }
  // The one accessor that takes any index.
  bool has(int index, Tag wanted) const { return index > 0 && index < size() && tag(index) == wanted; }

  // Of a Utf8 entry; there is no closing NUL.
  std::string_view text(int index) const {
    return {reinterpret_cast<const char*>(body(index) + 2), read_u2(body(index))};
  }
  // The Utf8 entry behind a Class, String or MethodType, or the name in a NameAndType.
  int text_index(int index) const { return first(index); }
  std::string_view class_text(int index) const { return text(text_index(index)); }

  // For FieldRef, MethodRef and InterfaceMethodRef; all but the class also for Dynamic and InvokeDynamic.
  int member_class_index(int index) const { return first(index); }
  int name_and_type_index(int index) const { return second(index); }
  int member_name_index(int index) const { return first(second(index)); }
  int member_descriptor_index(int index) const { return second(second(index)); }
  // Of a NameAndType.
  int descriptor_index(int index) const { return second(index); }
  // Of a Dynamic or InvokeDynamic: its row in the BootstrapMethods attribute.
  int bootstrap_index(int index) const { return first(index); }

  HandleKind handle_kind(int index) const { return static_cast<HandleKind>(body(index)[0]); }
  int handle_member_index(int index) const { return read_u2(body(index) + 1); }

  // The kind of value that `ldc` of this entry pushes.
  Kind constant_kind(int index) const {
    switch (tag(index)) {
      case Tag::Integer: return Kind::Int;
      case Tag::Float: return Kind::Float;
      case Tag::Long: return Kind::Long;
      case Tag::Double: return Kind::Double;
      case Tag::Dynamic: return kind_of(type_of(text(member_descriptor_index(index))[0]));
      default: return Kind::Reference;
    }
  }

  // An entry as the class file has it, with its tag; empty for an unusable index.
  std::string_view entry(int index) const;

 protected:
  const uint8_t* body(int index) const { return file_ + offsets_[index] + 1; }

 private:
  int first(int index) const { return read_u2(body(index)); }
  int second(int index) const { return read_u2(body(index) + 2); }

  const uint8_t* file_ = nullptr;
  std::span<const uint32_t> offsets_;
};

}  // namespace tamp
