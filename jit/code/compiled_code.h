// A compiled method, and the side tables that make its frames readable. Each table is sorted by offset.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "jit/code/calling_convention.h"
#include "runtime/meta/method.h"
#include "runtime/vm/execution/tiers.h"

namespace tamp {
struct Array;
struct ClassOwner;
}  // namespace tamp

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

// See dormant_guards.h.
struct DormantGuard {
  uint32_t offset;
  Assumption* assumption;
};

enum class ExitReason : uint8_t {
  Unreached,   // leaves Note::Reached
  Subclassed,  // leaves nothing, since the class itself says so
  // These leave Note::GuardFailed.
  UnexpectedClass,
  Overridden,
  NowResolved,
  OutOfBounds,
  NewTarget,
  // The instruction's own check has failed, and will again in the interpreter. These leave Note::Threw.
  NullCheck,
  BoundsCheck,
  DivisorCheck,
  CastCheck,
  StoreCheck,
  // An exception is pending, and the interpreter looks for its handler. The innermost method has no operands.
  // This leaves Note::Threw in every method at the position.
  Exception,
  // These blame another position than their own: see JitRecord::has_failed.
  HoistedGuard,
  WrongTypeHint,
  // Nothing is learnt from these, and they discard nothing.
  Stress,
  Debugger,  // only the interpreter reports the exception that is about to be thrown
  // These have no code. They describe the frame at a Site, for `deoptimize_caller`.
  AfterCall,
  AtPoll,
  AtEntry,
  AfterLock,
  AfterThrow,
};

constexpr bool is_at_site(ExitReason reason) { return reason >= ExitReason::AfterCall; }

constexpr bool blames_other_position(ExitReason reason) {
  return reason == ExitReason::HoistedGuard || reason == ExitReason::WrongTypeHint;
}

// What `Integer.valueOf` or one of its kin would do with a value.
struct BoxRecipe {
  using Words = std::array<Slot, 4>;  // as CompiledCode::constants holds it

  const Class* box_class;
  Array* cache;         // null if there is none
  jlong lowest_cached;  // the value of its first element
  uint32_t value_offset;
  Type value_type;
};

// One step in filling the slots for the interpreter. Objects that the code has not allocated are built in
// temporary slots, which follow the real ones.
struct ExitValue {
  enum class In : uint8_t {
    Register,
    Cell,
    Constant,   // in CompiledCode::constants
    Slot,       // a temporary one
    Addend,     // `index`, to the int that the slot holds
    NewObject,  // `index` is the address of its Class
    NewArray,   // the same, and the carrier holds its length
    Box,        // of what the carrier holds; `index` is that of a BoxRecipe among the constants
    // These two change the object that the slot holds.
    Field,  // stores what the carrier holds, as `type`, at the offset `index`
    Lock,   // enters its lock `index` times
  };

  uint16_t slot;
  In in;
  Type type;
  uint32_t index;
};

// A deoptimisation point: compiled code gives up here, and leaves the rest of the activation to the
// interpreter.
struct Exit {
  // The first temporary slots. One carries a value to the next step, and one may hold the object that has
  // failed a guard.
  static constexpr int kCarrier = 0, kCulprit = 1, kFixedTemporaries = 2;

  uint32_t offset;  // of the return address of its call to the exit stub, or of its Site
  uint32_t first_value;
  uint32_t value_count;
  uint16_t slot_count;
  uint16_t temporary_count;
  uint32_t blamed_method;  // its address
  uint16_t blamed_bci;
  ExitReason reason;
  const Position* position;
};

enum class Tier : uint8_t { Templates, Optimizer };
constexpr const char* name_of(Tier tier) { return tier == Tier::Templates ? "templates" : "optimiser"; }

inline constexpr int kMethodEntry = -1;

// Template code counts down its calls, and the iterations of each loop. See jit/tiering.h.
struct Countdown {
  int32_t left = 0;            // updates may be lost
  int bci = kMethodEntry;      // or the target of a loop's back edge
  bool can_hand_over = false;  // the code there can pass its activation on to other code
};

struct CompiledCode {
  Method* method = nullptr;
  int entry_bci = kMethodEntry;  // or a loop header
  Tier tier = Tier::Templates;
  ClassOwner* owner = nullptr;  // of this structure and its tables
  const uint8_t* start = nullptr;
  uint32_t size = 0;
  uint32_t hot_size = 0;
  int cell_count = 0;
  int32_t unresolved_countdown = 0;  // see tuning::kUnresolvedUsesBeforeRecompiling
  bool is_discarded = false;         // no call enters it, but activations may still run it
  bool is_outdated = false;          // and they should not; see runtime/vm/execution/outdated_code.h
  bool is_running = false;           // as far as the current collection has seen
  CompiledCode* next = nullptr;      // see JitRecord::code

  std::span<Countdown> countdowns;  // empty unless it counts
  std::span<const Site> sites;
  std::span<const uint64_t> reference_cells;  // sets of them, with a bit for each
  std::span<const NullTrap> null_traps;
  std::span<const DormantGuard> dormant_guards;
  std::span<const Exit> exits;
  std::span<const ExitValue> exit_values;
  std::span<const Slot> constants;
  std::span<Method*> inlined;       // each once
  std::span<Object*> dependencies;  // by address; see code_keeper.h

  // Each gives null if there is none at that address.
  const Site* site_at(const void* return_address) const;
  const Exit* exit_at(const void* return_address) const;
  const NullTrap* null_trap_at(const void* instruction) const;
};

}  // namespace tamp::jit
