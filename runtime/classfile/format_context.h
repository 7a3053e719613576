// What the parts of the format check share. A failed Result means that `error` is set.
#pragma once

#include <fmt/core.h>

#include <vector>

#include "runtime/base/result.h"
#include "runtime/classfile/byte_reader.h"
#include "runtime/classfile/class_file.h"
#include "runtime/classfile/format_check.h"

namespace tamp {

struct FormatContext {
  std::string_view class_name;  // for messages
  int major_version = 0;
  std::vector<uint32_t> constant_offsets;
  ConstantTable constants;  // valid once `check_constant_pool` has passed
  int bootstrap_methods_needed = 0;
  // The rows of the current method's LocalVariableTable and LocalVariableTypeTable, less their types.
  std::vector<uint64_t> variables, generic_variables;
  std::optional<FormatError> error;

  bool is_since(int version) const { return major_version >= version; }

  // In a message, {0} is the class, and the arguments start at {1}.
  template <typename... Arguments>
  Thrown fail_as(FormatError::Kind kind, std::string_view format, const Arguments&... arguments) {
    return record(kind, format, fmt::make_format_args(class_name, arguments...));
  }
  template <typename... Arguments>
  Thrown fail(std::string_view format, const Arguments&... arguments) {
    return fail_as(FormatError::Kind::Malformed, format, arguments...);
  }

  // Fails with `message`, in which {1} is the index, unless it is that of an entry with this tag.
  Result<void> expect(int index, Tag tag, std::string_view message) {
    return constants.has(index, tag) ? Result<void>() : fail(message, index);
  }
  Result<std::string_view> expect_text(int index, std::string_view message) {
    TRY(expect(index, Tag::Utf8, message));
    return constants.text(index);
  }
  Result<void> expect_complete(const ByteReader& reader) {
    return reader.ran_out() ? fail("Truncated class file") : Result<void>();
  }

  // `role` is "Field" or "Method".
  Thrown fail_signature(std::string_view role, std::string_view name, std::string_view descriptor) {
    return fail("{1} \"{2}\" in class {0} has illegal signature \"{3}\"", role, name, descriptor);
  }
  Result<void> check_field_signature(std::string_view name, std::string_view descriptor);
  Result<void> check_method_signature(std::string_view name, std::string_view descriptor);
  // Of a class or an inner class.
  Result<void> check_class_flags(uint16_t bits);

 private:
  [[gnu::cold]] Thrown record(FormatError::Kind kind, std::string_view format, fmt::format_args arguments);
};

// `reader` is at the count of entries in `file`.
Result<void> check_constant_pool(FormatContext& context, Bytes file, ByteReader& reader);

// What has the attributes, and what their checks need to know about it.
struct AttributeOwner {
  enum Place : uint8_t { kClass = 1, kField = 2, kMethod = 4, kCode = 8, kComponent = 16 };
  Place place;
  AccessFlags flags = {};
  std::string_view descriptor = {};  // of a field
  int argument_slots = 0;            // of a method
  int code_length = 0;
  int max_locals = 0;
};
Result<void> check_attributes(FormatContext& context, ByteReader& reader, const AttributeOwner& owner);

}  // namespace tamp
