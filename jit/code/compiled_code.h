// A compiled method, and the side tables that make its frames readable. Each table is sorted by offset.
#pragma once

#include <cstdint>
#include <span>

#include "jit/code/calling_convention.h"
#include "runtime/vm/execution/tiers.h"

namespace tamp::jit {

// All the methods inlined at a position number their slots in one sequence. Each has its locals, then the
// object that it has locked if it is synchronized, then its operands.
struct Position : CodePosition {
  int first_slot;

  const Position* outer() const { return static_cast<const Position*>(caller); }
};

// A return address, and where the frame has its live references there.
struct Site {
  uint32_t offset;
  uint16_t reference_registers;  // among those that a runtime stub has saved; none at a Java call
  uint16_t cell_word_count;
  uint32_t first_cell_word;  // in CompiledCode::reference_cells
  const Position* position;
};

// A load or store that stands in for a null check: if it faults, execution goes on at `handler`.
struct NullTrap {
  uint32_t offset;
  uint32_t handler;
};

enum class ExitReason : uint8_t {
  Unreached,
  UnexpectedClass,
  Overridden,
  NowResolved,
  OutOfBounds,
  NewTarget,
  Stress,
};

// One step in filling the slots for the interpreter. Objects that the code has not allocated are built in
// temporary slots, which follow the real ones. The first of those carries a value to a field.
struct ExitValue {
  enum class In : uint8_t {
    Register,
    Cell,
    Constant,   // in CompiledCode::constants
    Slot,       // a temporary one
    NewObject,  // `index` is the address of its Class
    Field,      // `index` is the address of a Field, to set in the object that the slot holds
  };

  uint16_t slot;
  In in;
  int32_t index;
};

// A place where compiled code gives up and leaves the rest of the activation to the interpreter.
struct Exit {
  uint32_t offset;  // of the return address of its call to the exit stub
  uint32_t first_value;
  uint16_t value_count;
  uint16_t slot_count;
  uint16_t temporary_count;
  ExitReason reason;
  const Position* position;
};

inline constexpr int kMethodEntry = -1;

struct CompiledCode {
  Method* method = nullptr;
  int entry_bci = kMethodEntry;  // or a loop header
  const uint8_t* start = nullptr;
  uint32_t size = 0;
  uint32_t hot_size = 0;
  int cell_count = 0;
  int32_t unresolved_countdown = 0;  // see tuning::kUnresolvedUsesBeforeRecompiling
  bool is_discarded = false;         // no call enters it, but activations may still run it
  bool is_running = false;           // as far as the current collection has seen
  CompiledCode* next = nullptr;      // see JitRecord::code

  std::span<const Site> sites;
  std::span<const uint64_t> reference_cells;  // sets of them, with a bit for each
  std::span<const NullTrap> null_traps;
  std::span<const Exit> exits;
  std::span<const ExitValue> exit_values;
  std::span<const Slot> constants;
  std::span<Object*> dependencies;  // by address; see dependencies.h

  // Each gives null if there is none at that address.
  const Site* site_at(const void* return_address) const;
  const Exit* exit_at(const void* return_address) const;
  const NullTrap* null_trap_at(const void* instruction) const;
};

}  // namespace tamp::jit
