// Tracks, while a method is compiled, which value each local and operand holds and where that value lives:
// constant, register or frame cell. Templates say what to compute; this class decides where.
//
// Invariants: a register or cell has one owner, which some slot holds. A long or double is held by the first
// of its two slots. A register that a template has been given stays its own until `unpin`.
#pragma once

#include <bit>
#include <utility>

#include "jit/plan/arena.h"
#include "jit/plan/jit_tuning.h"
#include "jit/x64/assembler.h"
#include "jit/x64/bit_array.h"
#include "jit/x64/snapshot.h"
#include "runtime/base/check.h"

namespace tamp::jit {

class VirtualFrame {
 public:
  explicit VirtualFrame(Assembler& assembler);

  // --- Values ---

  Value* constant(Kind kind, uint64_t bits);
  Value* int_constant(jint value) { return constant(Kind::Int, static_cast<uint32_t>(value)); }
  // A new value in a place that is free. A slot must take it before any other register is asked for.
  Value* define(Kind kind, Place place, const Facts* facts = &kNoFacts);
  void learn(Value* value, const Facts& facts) { value->facts = arena.create(facts); }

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
  // A register that holds the value and that the template may overwrite, once no guard remains. It is the
  // value's own if only the operand being consumed holds it.
  Reg writable(Value* value);
  bool is_last_use(const Value* value) const;
  Reg temporary(Kind kind = Kind::Long);
  // For instructions that need a particular register. Claim it before loading any operand.
  void claim(Reg reg);
  void pin(Reg reg) { pinned_ |= bit(reg); }
  void unpin() {
    pinned_ = 0;
    step_++;
  }
  // For -Xjit:stress=spills: until `unpin`, only as many are free as the greediest template needs.
  void run_short_of_registers(int seed);
  void copy_to(Reg reg, const Value* value);

  // --- Calls ---

  // Gives a cell to every value in the slots below `end`.
  void spill_below(int end);
  void forget_registers();
  RegisterSet reference_registers() const;
  // For cells 64 * `word` and up.
  uint64_t reference_cells(int word) const {
    return cells_in_use_.word(word) & cells_of_references_.word(word);
  }
  int cell_count() const { return cell_count_; }

  // --- Known loads (known_loads.cpp) ---

  Value* known_content(const Address& address) const;
  void remember(const Address& address, Value* content);
  void clobber(uintptr_t family);  // a store
  // The loads from objects that have died, which would keep their contents alive at a safepoint.
  void forget_orphaned_loads();
  void clobber_all();  // a call, or a synchronising action
  // Whether a template that consumes a value must leave its register to a load slot that holds it too.
  void keep_known_loads(bool keeps) { keeps_known_loads_ = keeps; }
  // Counts clobbers, so that a loop can ask what its first iteration has changed.
  uint32_t clock() const { return clock_; }
  bool all_clobbered_since(uint32_t time) const { return all_clobbered_at_ > time; }
  // Pins the loads that nothing has clobbered since `time` and whose address a loop cannot change, and
  // forgets the rest. A pinned load is spilled rather than forgotten.
  template <typename IsInvariant>
  void hoist_loads(uint32_t time, IsInvariant is_invariant);
  uint32_t hoisted_loads() const { return hoisted_; }
  void release_hoisted_loads_but(uint32_t kept) { hoisted_ &= kept; }

  // --- Unallocated objects (unallocated_objects.cpp) ---

  // With all fields zero; null if there are too few field slots left. `facts` give its class.
  Value* unallocated_object(const Facts* facts);
  bool has_put_off_allocation() const { return has_put_off_allocation_; }
  int field_slot(const Value* object, const Field& field) const;
  void set_field(int slot, Value* content);
  bool field_set_since(int slot, uint32_t time) const { return field_set_at_[slot] > time; }
  bool leads_to(const Value* from, const Value* object) const;
  void give_register(Value* object, Reg reg);
  // Frees the field slots of objects that have died or been allocated.
  void drop_stale_fields() {
    if (may_have_stale_fields_) find_and_drop_stale_fields();
  }
  template <typename Visit>
  void for_each_field_of(const Value* object, Visit visit) const {
    for_each_slot(kLoadSlots, kHiddenSlots, [&](int slot) {
      if (addresses_[slot] != nullptr && addresses_[slot]->base == object)
        visit(slot, addresses_[slot]->field());
    });
  }

  // --- Control flow ---

  Snapshot snapshot(int size) const;
  Snapshot snapshot() const { return snapshot(size()); }
  void restore(const Snapshot& state);
  uint32_t new_visit() { return ++visit_; }

 private:
  static constexpr size_t kFamilyBuckets = 61;
  // Templates push a few values of their own. A value whose home is taken gets a cell beyond all homes.
  static constexpr unsigned kMaxSlots =
      std::bit_ceil<unsigned>(kHiddenSlots + tuning::kMaxCompiledSlots + 16);
  static constexpr unsigned kMaxCells = 2 * kMaxSlots;

  void push_slot(Value* value);
  void vacate(Place place);
  void release(Value* value);
  void occupy(Value* value);
  void use(Reg reg);
  void count_use(Value* value) const;
  Reg cheapest_victim(RegisterSet candidates) const;
  void evict(Reg reg);
  void spill(Value* value, int slot);
  int forgettable_holders(const Value* value) const;
  void forget_loads_of(const Value* value);
  void forget_load(int slot);
  void find_and_drop_stale_fields();
  bool is_hoisted(int slot) const { return (hoisted_ >> slot & 1) != 0; }
  bool clobbered_since(const Address& address, uint32_t time) const;

  Assembler& as_;
  Value** const slots_ = arena.allocate<Value*>(kMaxSlots);
  int size_ = 0;
  BitArray<kMaxSlots> filled_slots_;
  BitArray<kMaxCells> cells_in_use_;
  BitArray<kMaxCells> cells_of_references_;  // of those in use
  int cell_count_ = 0;

  Value* owners_[kRegisterCount] = {};  // of those in `owned_`
  uint32_t last_use_[kRegisterCount] = {};
  uint32_t use_clock_ = 0;
  uint32_t step_ = 1;  // of a template
  RegisterSet owned_ = 0;
  RegisterSet pinned_ = 0;
  uint32_t visit_ = 0;

  const Address* addresses_[kHiddenSlots + 1] = {};  // the last stands for all other slots, and stays null
  bool may_have_stale_fields_ = false;
  uint32_t field_set_at_[kHiddenSlots] = {};
  bool has_put_off_allocation_ = false;
  bool keeps_known_loads_ = false;
  uint32_t hoisted_ = 0;
  int next_load_slot_ = 0;
  uint32_t clock_ = 1;
  uint32_t all_clobbered_at_ = 1;  // so nothing has survived since time 0, which stands for "never"
  uint32_t clobbered_at_[kFamilyBuckets] = {};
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
  may_have_stale_fields_ |= has_put_off_allocation_ && value->is_unallocated();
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

template <typename IsInvariant>
void VirtualFrame::hoist_loads(uint32_t time, IsInvariant is_invariant) {
  const auto is_fixed = [&](const Value* value) {
    if (value == nullptr || value->is_constant || is_invariant(value)) return true;
    for (int slot = 0; slot < kLoadSlots; slot++) {
      if (is_hoisted(slot) && slots_[slot] == value) return true;
    }
    return false;
  };
  for (uint32_t before = ~hoisted_; before != hoisted_;) {  // one hoisted load may be the base of another
    before = hoisted_;
    for (int slot = 0; slot < kLoadSlots; slot++) {
      const Address* address = addresses_[slot];
      if (address == nullptr || clobbered_since(*address, time)) continue;
      if (is_hoisted(slot) || !is_fixed(address->base) || !is_fixed(address->index)) continue;
      hoisted_ |= 1U << slot;
      for (const Value* operand : {address->base, address->index}) {
        if (operand != nullptr) operand->uses--;  // the loop proper will not need it for this
      }
    }
  }
  for (int slot = 0; slot < kLoadSlots; slot++) {
    if (!is_hoisted(slot)) forget_load(slot);
  }
}

}  // namespace tamp::jit
