// Tracks, while a method is compiled, which value each local and operand holds and where that value lives:
// constant, register or frame cell. Templates say what to compute; this class decides where.
//
// Invariants: a register or cell has one owner, which some slot holds. A long or double is held by the first
// of its two slots. A register that a template has been given stays its own until the next bytecode.
#pragma once

#include <bit>
#include <utility>

#include "jit/plan/arena.h"
#include "jit/plan/dependencies.h"
#include "jit/plan/jit_tuning.h"
#include "jit/templates/bit_array.h"
#include "jit/templates/snapshot.h"
#include "jit/x64/assembler.h"
#include "runtime/base/check.h"

namespace tamp::jit::templates {

class VirtualFrame {
 public:
  VirtualFrame(Assembler& assembler, Dependencies& dependencies);

  // While one lives no value may change its place, since a jump that has been emitted expects them where they
  // are.
  class Frozen {
   public:
    explicit Frozen(VirtualFrame& frame)
        : frame_(frame), was_frozen_(std::exchange(frame.is_frozen_, true)) {}
    ~Frozen() { frame_.is_frozen_ = was_frozen_; }
    Frozen(const Frozen&) = delete;
    Frozen& operator=(const Frozen&) = delete;

   private:
    VirtualFrame& frame_;
    const bool was_frozen_;
  };

  void begin_bytecode() {
    release_registers();
    has_consumed_operands_ = false;
  }
  // Once it has, the interpreter cannot run the bytecode again.
  bool has_consumed_operands() const { return has_consumed_operands_; }

  // --- Values ---

  Value* constant(Kind kind, uint64_t bits);
  Value* int_constant(jint value) { return constant(Kind::Int, static_cast<uint32_t>(value)); }
  Value* object_constant(Object* object) { return constant(Kind::Reference, Slot::of(object).bits); }
  // A new value in a place that is free. A slot must take it before any other register is asked for.
  Value* define(Kind kind, Place place, const Facts* facts = &kNoFacts);
  void learn(Value* value, const Facts& facts) { value->facts = arena().create(facts); }

  // --- Slots ---

  int size() const { return size_; }
  void resize(int size);
  Value* at(int slot) const { return slots_[slot]; }
  void set(int slot, Value* value);
  // Skips the empty ones in [first, end). `visit` may empty the slot that it is given.
  template <typename Visit>
  void for_each_slot(int first, int end, Visit visit) const {
    filled_slots_.for_each(first, end, visit);
  }
  void push(Value* value);
  // Counting values, not slots.
  Value* top(int depth = 0) const;
  // Of the call whose arguments take the top `slots`.
  Value* first_argument(int slots) const { return slots_[size_ - slots]; }
  void pop(int values = 1);
  // Pops operands and pushes their result, which may be one of them.
  void replace(int values, Value* result);
  // The same for a result that a template has just computed in a register.
  Value* replace(int values, Kind kind, Reg reg, const Facts* facts = &kNoFacts);
  // Applies a stack effect from the opcode table, such as "ab" to "bab".
  void shuffle(std::string_view before, std::string_view after);

  // --- Registers ---

  Reg load(Value* value);
  Gp load_gp(Value* value) { return gp(load(value), value->kind); }
  // An immediate, register or memory operand, whichever costs no instruction.
  asmjit::Operand operand(Value* value);
  asmjit::Operand register_or_memory(Value* value);
  bool is_last_use(const Value* value) const { return value->place.in_register() && value->holders == 1; }
  // A register that holds the value and that the template may overwrite, once no guard remains. It is the
  // value's own if only the operand being consumed holds it.
  Reg writable(Value* value);
  // The same for an instruction that reads the value elsewhere: a new register is left empty.
  Reg overwritable(Value* value) { return is_last_use(value) ? writable(value) : temporary(value->kind); }
  Reg temporary(Kind kind = Kind::Long);
  // For instructions that need a particular register. It comes before any operand is loaded.
  void claim(Reg reg);
  // For a template that hands its bytecode on to another, and has no more use for the registers that it was
  // given.
  void release_registers() { pinned_ = 0; }
  // For -Xjit:stress=spills: for this bytecode, only as many are free as the greediest template needs.
  void run_short_of_registers(int seed);
  void copy_to(Reg reg, const Value* value);

  // --- Calls ---

  // Gives a cell to every value in the slots below `end`.
  void spill_below(int end);
  void forget_registers();
  RegisterSet reference_registers() const;
  // A bit for each cell that holds one. The words last until the next call.
  std::span<const uint64_t> reference_cells();
  int cell_count() const { return cell_count_; }

  // --- Control flow ---

  Snapshot snapshot(int size) const;
  Snapshot snapshot() const { return snapshot(size()); }
  void restore(const Snapshot& state);
  uint32_t new_visit() { return ++visit_; }

 private:
  // Templates push a few values of their own. A value whose home is taken gets a cell beyond all homes.
  static constexpr unsigned kMaxSlots = std::bit_ceil<unsigned>(tuning::kMaxCompiledSlots + 16);
  static constexpr unsigned kMaxCells = 2 * kMaxSlots;

  void push_slot(Value* value);
  void vacate(Place place);
  void release(Value* value);
  void occupy(Value* value);
  void use(Reg reg);
  Reg least_recently_used(RegisterSet candidates) const;
  void evict(Reg reg);
  void spill(Value* value, int slot);

  Assembler& as_;
  Dependencies& dependencies_;
  Value** const slots_ = arena().allocate<Value*>(kMaxSlots);
  int size_ = 0;
  BitArray<kMaxSlots> filled_slots_;
  BitArray<kMaxCells> cells_in_use_;
  BitArray<kMaxCells> cells_of_references_;  // of those in use
  int cell_count_ = 0;
  uint64_t reference_words_[kMaxCells / UINT64_WIDTH];

  Value* owners_[kRegisterCount] = {};  // of those in `owned_`
  uint32_t last_use_[kRegisterCount] = {};
  uint32_t use_clock_ = 0;
  RegisterSet owned_ = 0;
  RegisterSet pinned_ = 0;
  uint32_t visit_ = 0;
  bool has_consumed_operands_ = false;
  bool is_frozen_ = false;
};

// The register that costs least to take from `candidates`: the ones that instructions demand come last.
Reg preferred_register(RegisterSet candidates);
inline RegisterSet registers_for(Kind kind) {
  return kind == Kind::Float || kind == Kind::Double ? kXmmRegisters : kGeneralRegisters;
}

// --- What every bytecode does, inline ---

// Whether a value has a register or a cell is anybody's guess, so these two take no branch on it. No value
// owns the scratch register that kNoRegister wraps round to.
inline void VirtualFrame::occupy(Value* value) {
  const Place place = value->place;
  owners_[place.reg & (kRegisterCount - 1)] = value;
  owned_ |= place.registers();
  cells_in_use_.add_if(place.in_cell(), place.cell);
  cells_of_references_.assign(static_cast<unsigned>(place.cell) % kMaxCells, value->kind == Kind::Reference);
  cell_count_ = std::max(cell_count_, place.cell + 1);
}

inline void VirtualFrame::vacate(Place place) {
  owned_ &= ~place.registers();
  cells_in_use_.remove(static_cast<unsigned>(place.cell) % kMaxCells);
}

inline void VirtualFrame::release(Value* value) {
  if (--value->holders > 0) return;
  vacate(std::exchange(value->place, {}));
}

inline void VirtualFrame::set(int slot, Value* value) {
  if (value != nullptr) {
    value->holders++;
    filled_slots_.add(slot);
  } else {
    filled_slots_.remove(slot);
  }
  if (Value* old = std::exchange(slots_[slot], value)) release(old);
}

inline void VirtualFrame::push_slot(Value* value) {
  CHECK(size_ < static_cast<int>(kMaxSlots));
  slots_[size_] = nullptr;
  set(size_++, value);
}

inline void VirtualFrame::push(Value* value) {
  push_slot(value);
  if (slot_count(value->kind) == 2) push_slot(nullptr);
}

inline Value* VirtualFrame::top(int depth) const {
  for (int slot = size_ - 1;; slot--) {
    if (slots_[slot] != nullptr && depth-- == 0) return slots_[slot];
  }
}

}  // namespace tamp::jit::templates
