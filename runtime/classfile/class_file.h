// Reads a class file (JVMS 4.1) in place, copying nothing. The file must be well formed: the JDK's own, or
// passed by `check_format`.
#pragma once

#include <span>
#include <vector>

#include "runtime/base/java_version.h"
#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/attribute_table.h"

namespace tamp {

// The versions that brought a change of rules.
namespace class_version {
inline constexpr int kOldest = 45, kJava5 = 49, kJava6 = 50, kJava7 = 51, kJava8 = 52, kJava9 = 53,
                     kJava11 = 55, kJava12 = 56, kJava16 = 60, kJava17 = 61;
constexpr int of_java(int version) { return kJava17 + version - 17; }
inline int newest() { return of_java(java_version); }
}  // namespace class_version

// A field or a method.
struct MemberInfo {
  AccessFlags flags;
  uint16_t name_index;
  uint16_t descriptor_index;
  AttributeTable attributes;
};

class MemberTable {
 public:
  struct End {};
  struct Iterator {
    const uint8_t* at;
    int remaining;

    MemberInfo operator*() const {
      return {{read_u2(at)}, read_u2(at + 2), read_u2(at + 4), AttributeTable(at + 6)};
    }
    void operator++() {
      at = (**this).attributes.limit();
      remaining--;
    }
    bool operator==(End /*unused*/) const { return remaining == 0; }
  };

  MemberTable() = default;
  explicit MemberTable(const uint8_t* count) : count_(count) {}

  int size() const { return read_u2(count_); }
  Iterator begin() const { return {count_ + 2, size()}; }
  static End end() { return {}; }
  const uint8_t* limit() const;  // the first byte behind the table

 private:
  const uint8_t* count_ = nullptr;
};

// The body of a Code attribute (JVMS 4.7.3).
struct CodeAttribute {
  explicit CodeAttribute(Bytes body)
      : max_stack(read_u2(body.data())),
        max_locals(read_u2(&body[2])),
        code(body.subspan(8, read_u4(&body[4]))) {}

  int handler_count() const { return read_u2(behind_code()); }
  ExceptionHandler handler(int index) const {
    const uint8_t* row = behind_code() + 2 + 8 * index;
    return {read_u2(row), read_u2(row + 2), read_u2(row + 4), read_u2(row + 6)};
  }
  AttributeTable attributes() const { return AttributeTable(behind_code() + 2 + 8 * handler_count()); }

  uint16_t max_stack;
  uint16_t max_locals;
  Bytes code;

 private:
  const uint8_t* behind_code() const { return code.data() + code.size(); }
};

// A count, and then that many constant pool indices.
std::vector<int> read_indices(const uint8_t* count);

// The bytes that follow the tag of a constant pool entry, without a Utf8's text; 0 for an unknown tag.
int constant_size(Tag tag);

struct ClassFile {
  static size_t constant_count(Bytes bytes) { return read_u2(&bytes[ConstantTable::kCountOffset]); }
  // `constants` goes on using `offsets`: `constant_count` zeros, which this fills in.
  ClassFile(Bytes bytes, std::span<uint32_t> offsets);

  Bytes bytes;
  uint16_t major_version;
  uint16_t minor_version;
  ConstantTable constants;
  AccessFlags flags;
  uint16_t own_index;
  uint16_t super_index;  // 0 in java.lang.Object
  std::vector<int> interface_indices;
  MemberTable fields;
  MemberTable methods;
  AttributeTable attributes;
};

// The flags that count, of those that a class file gives a class or an inner class.
AccessFlags effective_class_flags(uint16_t bits, int major_version);

}  // namespace tamp
