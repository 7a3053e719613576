// Translates bytecode to the interpreter's instructions.
#pragma once

#include <span>

#include "interp/translated_code.h"

namespace tamp::interp {

// It lies in the metadata of the method's loader.
struct Translation {
  void* memory;
  std::span<TranslatedCode::Entry> entries;
};

// The instructions start behind `header_bytes` of room.
Translation translate_method(Method& method, size_t header_bytes);

// From any bytecode, up to the entries that `code` has already.
Translation translate_from(TranslatedCode& code, int bci, int depth);

}  // namespace tamp::interp
