// What kind of value each local and operand holds at a place in a method. A local counts if it holds that
// kind on every path to that place, whether or not it is used again.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/classfile/bytecode.h"

namespace tamp {

class ConstantTable;

// A slot that holds nothing, or the second half of a long or double, is Void.
struct SlotKinds {
  std::vector<Kind> locals;
  std::vector<Kind> operands;  // as many as there are
};

struct MethodCode {
  Bytes code;
  std::span<const ExceptionHandler> handlers;
  const ConstantTable& constants;
  std::string_view descriptor;
  bool is_static;
  int max_locals;
};

// Before each of these bytecodes that can be reached, and some others. It is empty for a method that uses
// `jsr`: inside a subroutine, what a local holds depends on the caller.
std::map<int, SlotKinds> slot_kinds_at(const MethodCode& method, std::span<const int> bcis);
std::optional<SlotKinds> slot_kinds_at(const MethodCode& method, int bci);

}  // namespace tamp
