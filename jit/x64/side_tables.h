// Collects a method's side tables while its code is emitted, and stores them once the code is laid out.
#pragma once

#include "jit/code/compiled_code.h"
#include "jit/x64/virtual_frame.h"
#include "runtime/meta/metadata.h"

namespace tamp::jit {

class SideTables {
 public:
  SideTables(const Assembler& assembler, const VirtualFrame& frame);

  // Each describes the present end of the code, in the frame's present state.
  void add_java_call(const Position* position);
  void add_runtime_call(const Position* position);
  void add_null_trap(Mark access);  // the handler starts here
  void add_exit(const Position* position, ExitReason reason);

  void store_in(CompiledCode& code, MetadataArena& memory);

 private:
  void add_site(const Position* position, RegisterSet reference_registers);
  void add_exit_value(int slot, const Value& value);
  int add_exit_object(const Value& object);

  const Assembler& as_;
  const VirtualFrame& frame_;
  ArenaVector<Site> sites_;
  ArenaVector<uint64_t> reference_cells_;
  ArenaVector<NullTrap> null_traps_;
  ArenaVector<Exit> exits_;
  ArenaVector<ExitValue> exit_values_;
  ArenaVector<Slot> constants_;
  ArenaVector<const Value*> exit_objects_;  // of the exit being added
};

}  // namespace tamp::jit
