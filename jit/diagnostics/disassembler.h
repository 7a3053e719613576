// Decodes machine code with Zydis, into text whose numbers can be exchanged for names.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jit/code/calling_convention.h"

namespace tamp::jit {

struct MachineInstruction {
  enum class Flow : uint8_t { Next, Call, Branch, Jump, Return };

  struct Memory {
    Reg base;
    bool has_index;
    bool is_relative;  // to rip; then the displacement counts from the code's origin
    int bytes;
    int64_t displacement;
  };

  uint64_t address;
  uint64_t end;
  std::string text;
  Flow flow = Flow::Next;
  Reg written = kNoRegister;       // the general register that is its first operand, if it sets that
  std::optional<uint64_t> target;  // of a direct jump or call
  std::optional<uint64_t> immediate;
  std::optional<Memory> memory;

  void name_last_operand(std::string_view name);  // the target or the immediate
  void name_displacement(std::string_view name);
};

// It takes the first byte to lie at `origin`, and stops at the first bytes that are no instruction.
std::vector<MachineInstruction> disassemble(std::span<const uint8_t> code, uint64_t origin);

}  // namespace tamp::jit
