// The register allocator: a linear scan that runs in step with the emission of code (Traub, Holloway and
// Smith's second-chance binpacking). A value is stored when it must leave its register, and gets another at
// its next use, so its lifetime is split wherever that pays. The one that leaves is the one whose next use is
// furthest away. joins.h settles where values are when paths meet.
//
// Invariant: until `finish`, every value is where it was before the present node, as far as exits and the
// collector can tell, and the result is nowhere.
#pragma once

#include <array>

#include "jit/optimizer/backend/liveness.h"
#include "jit/x64/assembler.h"
#include "jit/x64/location.h"

namespace tamp::jit::optimizer {

// Where the live values are at some place. A KeptConstant may be nowhere.
struct Allocation {
  std::array<Node*, kRegisterCount> in_register = {};
  ValueSet in_cell;

  Reg register_of(const Node& value) const;
  RegisterSet free_registers() const;
};

class Registers {
 public:
  Registers(Assembler& assembler, const Liveness& liveness);

  // --- The walk ---
  void enter(const Block& block, const Allocation& entry);
  void finish(Node& node);
  const Allocation& allocation() const { return now_; }
  void restore(const Allocation& allocation) { now_ = allocation; }

  // --- Operands. Each register that is given stays as it is until `finish` ---
  Reg use(Node* value);
  Gp use_gp(Node* value) { return gp(use(value), value->kind); }
  // Whatever costs no instruction.
  asmjit::Operand register_or_memory(Node* value);
  asmjit::Operand any_operand(Node* value);
  Reg temporary(Kind kind = Kind::Long);
  // For an instruction that needs this very register. Claim it before using any operand.
  void claim(Reg reg);
  // It leaves the flags alone.
  void copy_to(Reg reg, const Node& value);

  // --- Results ---
  Reg define(const Node& node);  // it differs from all operands
  // For a node that reads all its operands before it writes. It may be the register of one that dies here.
  Reg define_late(const Node& node);
  // For an instruction that overwrites its first operand: the result starts as a copy of `operand`.
  Reg define_as_copy(const Node& node, Node* operand);
  void define_in(Reg reg) { result_ = reg; }
  // Whether the result could take over its register.
  bool is_expendable(const Node& operand) const;

  // --- Calls ---
  // Gives a cell to what is in one of these registers and is needed after the node, or by its state.
  void save(RegisterSet registers, const Node& node);
  // Once the arguments have been passed.
  void forget(RegisterSet registers, const Node& node);

  Location location_of(const Node& value);
  int cell_of(const Node& value);
  int cell_count() const { return static_cast<int>(cell_ends_.size()); }

  // --- For joins.h ---
  RegisterSet registers_for(const Node& value) const;
  // The best of the candidates; kNoRegister if there are none.
  Reg choose(const Node& value, RegisterSet candidates) const;
  Reg wanted_register(const Node& value) const;
  void note_register_of_phi(const Node& phi, Reg reg) { phi_registers_[phi.id] = reg; }

 private:
  bool dies_here(const Node& value) const;
  bool is_needed_after(const Node& value, const Node& node) const;
  void release(const Node& value);
  Reg pin(Reg reg);
  Reg take(const Node& value);
  int distance_to_next_use(const Node& value) const;
  void store(Reg reg);

  Assembler& as_;
  const Liveness& liveness_;
  const RegisterSet allocatable_;
  Allocation now_;

  const Block* block_ = nullptr;
  int position_ = 0;
  RegisterSet pinned_ = 0;
  Reg result_ = kNoRegister;

  // By value.
  ArenaVector<int> last_uses_;  // in the present block
  ArenaVector<int> cells_;
  ArenaVector<Reg> phi_registers_;
  ArenaVector<int> cell_ends_;  // by cell: where the latest of its values ends
};

}  // namespace tamp::jit::optimizer
