// The attributes of a class, field, method, Code attribute or record component (JVMS 4.7), read in place.
// They must be well formed.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/classfile/constant_table.h"

namespace tamp {

struct Attribute {
  uint16_t name_index;
  Bytes body;
};

class AttributeTable {
 public:
  struct End {};
  struct Iterator {
    const uint8_t* at;
    int remaining;

    Attribute operator*() const { return {read_u2(at), {at + 6, read_u4(at + 2)}}; }
    void operator++() {
      at += 6 + size_t{read_u4(at + 2)};
      remaining--;
    }
    bool operator==(End /*unused*/) const { return remaining == 0; }
  };

  AttributeTable() = default;  // empty
  explicit AttributeTable(const uint8_t* count) : count_(count) {}

  Iterator begin() const { return count_ ? Iterator{count_ + 2, read_u2(count_)} : Iterator{}; }
  static End end() { return {}; }

  // The body of the first attribute with this name.
  std::optional<Bytes> find(const ConstantTable& constants, std::string_view name) const {
    for (const Attribute attribute : *this)
      if (constants.text(attribute.name_index) == name) return attribute.body;
    return std::nullopt;
  }

  // The first byte behind the table.
  const uint8_t* limit() const {
    Iterator attribute = begin();
    while (attribute != end()) ++attribute;
    return attribute.at;
  }

 private:
  const uint8_t* count_ = nullptr;
};

}  // namespace tamp
