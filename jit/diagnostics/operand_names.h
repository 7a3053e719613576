// Names the addresses and offsets in compiled code. The templates record nothing for this: an address is
// looked for among what the VM has loaded, and an offset is read in the light of its bytecode.
#pragma once

#include <map>
#include <string>

#include "jit/diagnostics/class_finder.h"
#include "jit/diagnostics/disassembler.h"
#include "jit/x64/notes.h"

namespace tamp::jit {

class OperandNames {
 public:
  OperandNames(const CompiledCode& code, std::span<const CallDecision> decisions);

  // The instructions that follow come from this bytecode.
  void begin(const CodePosition& position, bool is_cold);
  // Takes the instructions in order.
  void apply(MachineInstruction& instruction);

 private:
  std::string name_in_classes(uint64_t address, bool names_members);
  const std::string& address_name(uint64_t address, bool is_accessed);
  std::string offset_name(const MachineInstruction& instruction,
                          const MachineInstruction::Memory& memory) const;
  std::string object_offset_name(const MachineInstruction::Memory& memory) const;

  std::map<uint64_t, std::string> addresses_;  // an empty name stands for a search in vain
  ClassFinder classes_;
  const CompiledCode& code_;
  const CodePosition* position_ = nullptr;
  Reg class_register_ = kNoRegister;  // it has been loaded with an object's class
};

// The stub that this instruction calls; empty if there is none.
std::string_view called_stub(const MachineInstruction& instruction);

}  // namespace tamp::jit
