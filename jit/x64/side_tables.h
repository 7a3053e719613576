// Collects a method's side tables while its code is emitted, and stores them once the code is laid out.
#pragma once

#include <span>

#include "jit/code/compiled_code.h"
#include "jit/x64/assembler.h"
#include "jit/x64/location.h"

namespace tamp::jit {

class SideTables {
 public:
  explicit SideTables(Assembler& assembler);

  // For the call that has just been emitted. Bit n of word w says that cell 64 * w + n holds a live
  // reference.
  void add_site(const Position* position, RegisterSet reference_registers,
                std::span<const uint64_t> reference_cells);
  // The instruction at `access` faults on null, and execution then goes on at `handler`, which may be bound
  // later.
  void add_null_trap(Mark access, Label handler);
  void emit_dormant_guard(Assumption& assumption, Label exit);

  // Lays the code out, and fills in its address, its sizes and its tables. `code.method` is set. False if the
  // code cache is full.
  [[nodiscard]] bool finish(CompiledCode& code);

 private:
  friend class ExitBuilder;

  Assembler& as_;
  ArenaVector<Site> sites_;
  ArenaVector<uint64_t> reference_cells_;
  ArenaVector<NullTrap> null_traps_;
  ArenaVector<DormantGuard> dormant_guards_;
  ArenaVector<Exit> exits_;
  ArenaVector<ExitValue> exit_values_;
  ArenaVector<Slot> constants_;
};

// Describes one exit, as steps that deoptimisation will take in the same order. One is built at a time. Each
// constant that is a reference must be among the code's Dependencies.
class ExitBuilder {
 public:
  // An object that the code has not allocated, and the exit will.
  struct Rebuilt {
    int slot;
  };
  // A register, a cell or a constant, with the bits of a Slot; or else such an object.
  struct Source {
    Source(Location location, jint addend = 0) : location(location), addend(addend) {}
    Source(Rebuilt object) : rebuilt_slot(object.slot) {}

    bool is_zero() const { return rebuilt_slot < 0 && location == Location::constant(0); }

    Location location = {};
    jint addend = 0;  // to an int that is no constant
    int rebuilt_slot = -1;
  };

  // The slots are those of all the methods at the exit's Position, up to the innermost one's last operand.
  // One that is not set holds zero.
  ExitBuilder(SideTables& tables, int slot_count);

  void set_slot(int slot, const Source& value);

  // Each is small and all zero. Make every object of a cycle before setting their fields.
  Rebuilt new_object(const Class& type);
  Rebuilt new_array(const Class& array_class, jint length);
  Rebuilt box(const BoxRecipe& recipe, const Source& value);
  // For an element too. `offset` is from the start of the object.
  void set_field(Rebuilt object, Type type, uint32_t offset, const Source& value);
  // For a lock that the code has left out. No other thread can be holding it.
  void lock(const Source& object, int times);

  // The object that has failed a class guard, so that the log can name its class.
  void set_culprit(Location object);

  // Emits the call that leaves the code, unless the exit is for the site just added. `blamed` is for the
  // reasons that say so.
  void leave(const Position* position, ExitReason reason, const CodePosition* blamed = nullptr);

 private:
  void copy(int slot, const Source& value);
  void add(int slot, ExitValue::In in, uint64_t index, Type type = Type::Void);
  Rebuilt new_temporary() { return {slot_count_ + temporary_count_++}; }
  int carrier() const { return slot_count_ + Exit::kCarrier; }

  SideTables& tables_;
  const int slot_count_;
  const size_t first_value_;
  int temporary_count_ = Exit::kFixedTemporaries;
};

}  // namespace tamp::jit
