// Which locals and operands hold references at one place in a method. A local counts if it holds one on every
// path to that place, whether or not it is used again.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/classfile/bytecode.h"

namespace tamp {

class ConstantTable;

struct ReferenceMap {
  std::vector<bool> locals;
  std::vector<bool> operands;  // as many as there are, by slot
};

struct MethodCode {
  Bytes code;
  std::span<const ExceptionHandler> handlers;
  const ConstantTable& constants;
  std::string_view descriptor;
  bool is_static;
  int max_locals;
};

// Before the bytecode at `bci`, which must be reachable. There is none for a method that uses `jsr`: inside a
// subroutine, what a local holds depends on the caller.
std::optional<ReferenceMap> reference_map_at(const MethodCode& method, int bci);

// For each slot of the arguments, with the receiver.
std::vector<bool> reference_arguments(std::string_view descriptor, bool is_static);

}  // namespace tamp
