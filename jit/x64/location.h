// Where 64 bits are to be found while compiled code runs.
#pragma once

#include <cstdint>

#include "jit/code/calling_convention.h"

namespace tamp::jit {

struct Location {
  enum class In : uint8_t { Register, Cell, Argument, Constant };

  In in;
  uint64_t index;  // for a constant, its bits

  static Location reg(Reg reg) { return {In::Register, static_cast<uint64_t>(reg)}; }
  static Location cell(int cell) { return {In::Cell, static_cast<uint64_t>(cell)}; }
  static Location argument(int slot) { return {In::Argument, static_cast<uint64_t>(slot)}; }
  static Location constant(uint64_t bits) { return {In::Constant, bits}; }

  bool operator==(const Location&) const = default;
};

inline constexpr int16_t kNoCell = -1;

// A value may be in a register and in the frame at once. A constant is in neither.
struct Place {
  Reg reg = kNoRegister;
  int16_t cell = kNoCell;

  bool operator==(const Place&) const = default;
  bool in_register() const { return reg != kNoRegister; }
  bool in_cell() const { return cell != kNoCell; }
  bool is_nowhere() const { return !in_register() && !in_cell(); }
  // None, or one.
  RegisterSet registers() const { return static_cast<RegisterSet>(uint64_t{1} << (reg & 63)); }
};

}  // namespace tamp::jit
