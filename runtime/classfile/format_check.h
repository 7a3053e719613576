// Decides whether bytes are a well-formed class file (JVMS 4.8), so that everything else can read it without
// checks. It reads nothing outside `bytes`, whatever they hold, and needs no running VM.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/classfile/bytecode.h"

namespace tamp {

struct FormatRules {
  std::string_view expected_name;  // empty if any name will do
  bool is_hidden = false;          // then the name serves only for messages
  bool allows_preview = false;
};

struct FormatError {
  enum class Kind : uint8_t {
    Malformed,   // ClassFormatError
    Version,     // UnsupportedClassVersionError
    WrongClass,  // NoClassDefFoundError: another class, or a module
  };
  Kind kind;
  std::string message;
};

std::optional<FormatError> check_format(Bytes bytes, const FormatRules& rules);

}  // namespace tamp
