// What the code for one node can use: the assembler, the registers, and the ways out of compiled code.
#pragma once

#include <functional>
#include <unordered_map>

#include "jit/optimizer/backend/registers.h"
#include "jit/x64/emitter.h"
#include "jit/x64/side_tables.h"

namespace tamp::jit::optimizer {

class Context final : public Emitter {
 public:
  Context(Assembler& assembler, const Liveness& liveness, CompiledCode& code);

  // --- Each describes the registers as they are, so the node must have all that it needs ---
  // Where the present node goes if it has left an exception pending.
  Label if_thrown();
  // To the interpreter, in the node's state.
  Label cold_exit(ExitReason reason);
  void deoptimize(ExitReason reason);
  // If the node stands for a null check, the very next instruction must touch its object.
  void before_first_access();

  // Older SSE instructions are slow on some processors until the upper halves of all registers are clear.
  void end_vectors();
  // Before a call or a return. A vectorised loop has seen to it already, but the Vector API has not.
  void end_vectors_of_api() {
    if (uses_vector_api) end_vectors();
  }

  void call_stub(const Stub& stub, std::initializer_list<RuntimeArgument> arguments) override;
  void record_runtime_call() override;
  void record_java_call() override { record_call(0); }
  void describe_site(ExitReason reason) override;

  // A copy that lasts as long as the code.
  const Position* lasting(const Position* position);

  CompiledCode& code;
  bool uses_vector_api = false;
  Registers registers;
  SideTables tables;
  const Label throw_to_caller;
  Node* node = nullptr;  // the present one
  // Set while that is followed by a Catch.
  std::function<Label()> edge_to_handler;

 private:
  void record_call(RegisterSet reference_registers);
  void fail_guard_once();
  RegisterSet vector_registers() const;
  // Stubs keep only the lowest 64 bits of a register.
  void copy_vectors_to_cells();

  const Liveness& liveness_;
  std::unordered_map<const Position*, const Position*> positions_;
  ArenaVector<uint64_t> reference_cells_;
};

}  // namespace tamp::jit::optimizer
