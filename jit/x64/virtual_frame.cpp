#include "jit/x64/virtual_frame.h"

#include <algorithm>
#include <bit>

#include "jit/code/compiled_code.h"
#include "jit/code/dependencies.h"
#include "runtime/base/check.h"
#include "runtime/object/object.h"

namespace tamp::jit {

namespace {

Value no_value{.kind = Kind::Void, .facts = nullptr};

Value& or_stand_in(Value* value) {
  const uintptr_t if_null = reinterpret_cast<uintptr_t>(&no_value) * static_cast<uintptr_t>(value == nullptr);
  return *reinterpret_cast<Value*>(reinterpret_cast<uintptr_t>(value) | if_null);
}

}  // namespace

Reg preferred_register(RegisterSet candidates) {
  const RegisterSet undemanded = candidates & ~(bit(kRax) | bit(kRcx) | bit(kRdx));
  return static_cast<Reg>(std::countr_zero(undemanded != 0 ? undemanded : candidates));
}

VirtualFrame::VirtualFrame(Assembler& assembler, Arena& arena) : as_(assembler), arena_(arena) {
  constexpr int kUsualSlots = 128;
  slots_.reserve(kUsualSlots);
  slots_.resize(kHiddenSlots);
}

// --- Values ---

Value* VirtualFrame::constant(Kind kind, uint64_t bits) {
  Value* value = arena_.create(Value{.kind = kind, .is_constant = true, .bits = bits});
  if (kind == Kind::Int) learn(value, {.max = static_cast<uint32_t>(bits)});
  if (kind == Kind::Reference && bits != 0) {
    depend_on(value->object());
    learn(value, {.type = &value->object().type(), .is_exact = true, .non_null = true});
  }
  return value;
}

Value* VirtualFrame::define(Kind kind, Place place, const Facts* facts) {
  Value* value = arena_.create(Value{.kind = kind, .place = place, .facts = facts});
  occupy(value);
  if (place.in_register()) last_use_[place.reg] = ++use_clock_;
  return value;
}

void VirtualFrame::occupy(Value* value) {
  const Place place = value->place;
  if (place.in_register()) {
    CHECK(owners_[place.reg] == nullptr);
    owners_[place.reg] = value;
    owned_ |= bit(place.reg);
  }
  if (place.in_cell()) {
    cell_count_ = std::max(cell_count_, place.cell + 1);
    if (place.cell >= static_cast<int>(cell_in_use_.size())) cell_in_use_.resize(2 * cell_count_);
    cell_in_use_[place.cell] = 1;
  }
}

void VirtualFrame::hold(Value* value) {
  if (value != nullptr) value->holders++;
}

void VirtualFrame::release(Value* value) {
  if (value == nullptr || --value->holders > 0) return;
  const Place place = std::exchange(value->place, {});
  if (place.in_register()) {
    owners_[place.reg] = nullptr;
    owned_ &= ~bit(place.reg);
  }
  if (place.in_cell()) cell_in_use_[place.cell] = 0;
}

// --- Slots ---

void VirtualFrame::resize(int new_size) {
  for (int slot = new_size; slot < size(); slot++) release(slots_[slot]);
  slots_.resize(new_size);
}

void VirtualFrame::set(int slot, Value* value) {
  hold(value);
  release(std::exchange(slots_[slot], value));
}

void VirtualFrame::push(Value* value) {
  hold(value);
  slots_.push_back(value);
  if (slot_count(value->kind) == 2) slots_.push_back(nullptr);
}

Value* VirtualFrame::top(int depth) const {
  for (auto slot = slots_.rbegin();; ++slot) {
    if (*slot != nullptr && depth-- == 0) return *slot;
  }
}

void VirtualFrame::pop(int values) {
  for (; values > 0; slots_.pop_back()) {
    if (slots_.back() != nullptr) values--;
    release(slots_.back());
  }
}

void VirtualFrame::replace(int values, Value* result) {
  hold(result);
  pop(values);
  push(result);
  release(result);
}

Value* VirtualFrame::replace(int values, Kind kind, Reg reg, const Facts* facts) {
  pop(values);
  Value* result = define(kind, {.reg = reg}, facts);
  push(result);
  return result;
}

void VirtualFrame::shuffle(std::string_view before, std::string_view after) {
  const size_t first = slots_.size() - before.size();
  for (const char letter : after) {
    slots_.push_back(slots_[first + before.find(letter)]);
    hold(slots_.back());
  }
  const auto old = slots_.begin() + static_cast<ptrdiff_t>(first);
  std::for_each_n(old, before.size(), [&](Value* value) { release(value); });
  slots_.erase(old, old + static_cast<ptrdiff_t>(before.size()));
}

// --- Registers ---

void VirtualFrame::use(Reg reg) {
  pin(reg);
  last_use_[reg] = ++use_clock_;
}

void VirtualFrame::copy_to(Reg reg, const Value* value) {
  CHECK(!value->is_unallocated());
  if (value->is_constant)
    as_.move_immediate(reg, value->bits);
  else if (value->place.in_register())
    as_.move(reg, value->place.reg);
  else
    as_.load(reg, cell_address(value->place.cell));
}

void VirtualFrame::count_use(Value* value) const {
  if (std::exchange(value->last_used_in_step, step_) != step_) value->uses++;
}

Reg VirtualFrame::load(Value* value) {
  count_use(value);
  if (value->place.in_register()) {
    use(value->place.reg);
    return value->place.reg;
  }
  const Reg reg = temporary(value->kind);
  copy_to(reg, value);
  if (!value->is_constant) {
    value->place.reg = reg;
    occupy(value);
  }
  return reg;
}

asmjit::Operand VirtualFrame::operand(Value* value) {
  if (value->fits_immediate()) return Imm(value->integer());
  return register_or_memory(value);
}

asmjit::Operand VirtualFrame::register_or_memory(Value* value) {
  if (value->is_constant && value->is_floating()) return as_.constant(value->bits);
  if (value->is_constant || value->place.in_register()) {
    const Reg reg = load(value);
    return is_xmm(reg) ? asmjit::Operand(xmm(reg)) : gp(reg, value->kind);
  }
  count_use(value);
  Mem cell = cell_address(value->place.cell);
  if (value->kind == Kind::Int || value->kind == Kind::Float) cell.setSize(sizeof(jint));
  return cell;
}

bool VirtualFrame::is_last_use(const Value* value) const {
  return value->place.in_register() &&
         (value->holders == 1 || value->holders == 1 + forgettable_holders(value));
}

Reg VirtualFrame::writable(Value* value) {
  if (is_last_use(value)) {
    forget_loads_of(value);
    return load(value);
  }
  count_use(value);
  if (value->place.in_register()) use(value->place.reg);
  const Reg reg = temporary(value->kind);
  copy_to(reg, value);
  return reg;
}

Reg VirtualFrame::temporary(Kind kind) {
  const RegisterSet candidates = registers_for(kind) & ~pinned_;
  const RegisterSet free = candidates & ~owned_;
  const Reg reg = free != 0 ? preferred_register(free) : cheapest_victim(candidates);
  if (free == 0) evict(reg);
  use(reg);
  return reg;
}

// The least recently used, but first of all one that only a known load is keeping.
Reg VirtualFrame::cheapest_victim(RegisterSet candidates) const {
  CHECK(candidates != 0);
  Reg victim = kNoRegister;
  uint64_t lowest_cost = UINT64_MAX;
  for (; candidates != 0; candidates &= candidates - 1) {
    const auto reg = static_cast<Reg>(std::countr_zero(candidates));
    const bool is_needed = owners_[reg]->holders > forgettable_holders(owners_[reg]);
    const uint64_t cost = last_use_[reg] + (is_needed ? uint64_t{UINT32_MAX} : 0);
    if (cost < lowest_cost) {
      lowest_cost = cost;
      victim = reg;
    }
  }
  return victim;
}

void VirtualFrame::evict(Reg reg) {
  Value* value = owners_[reg];
  forget_loads_of(value);
  if (value->holders == 0) return;
  spill(value, static_cast<int>(std::find(slots_.begin(), slots_.end(), value) - slots_.begin()));
  value->place.reg = kNoRegister;
  owners_[reg] = nullptr;
  owned_ &= ~bit(reg);
}

void VirtualFrame::claim(Reg reg) {
  pin(reg);
  Value* value = owners_[reg];
  if (value == nullptr) return;
  const RegisterSet free = kGeneralRegisters & ~pinned_ & ~owned_;
  if (free == 0) return evict(reg);
  owners_[reg] = nullptr;
  owned_ &= ~bit(reg);
  value->place.reg = preferred_register(free);
  last_use_[value->place.reg] = last_use_[reg];
  occupy(value);
  as_.move(value->place.reg, reg);
}

// Now and then every value loses its register too, so that templates and joins meet operands in the frame.
void VirtualFrame::run_short_of_registers(int seed) {
  constexpr RegisterSet kLeft = 0xff | RegisterSet{0x7} << kXmm0;  // rax to rdi, and xmm0 to xmm2
  constexpr int kSeedsPerEviction = 5;
  for (RegisterSet victims = seed % kSeedsPerEviction == 0 ? owned_ : 0; victims != 0; victims &= victims - 1)
    evict(static_cast<Reg>(std::countr_zero(victims)));
  pinned_ = (kGeneralRegisters | kXmmRegisters) & ~kLeft;
}

// A value goes to the home of the slot that holds it, unless an earlier value of that slot still lies there.
void VirtualFrame::spill(Value* value, int slot) {
  if (!value->place.in_register() || value->place.in_cell()) return;
  const auto in_use = [&](int cell) {
    return cell < static_cast<int>(cell_in_use_.size()) && cell_in_use_[cell] != 0;
  };
  int cell = slot - kHiddenSlots;
  if (cell < 0 || in_use(cell)) cell = size() - kHiddenSlots;
  while (in_use(cell)) cell++;
  as_.store(cell_address(cell), value->place.reg);
  value->place.cell = static_cast<int16_t>(cell);
  owners_[value->place.reg] = nullptr;
  occupy(value);
}

// --- Calls ---

void VirtualFrame::spill_below(int end) {
  drop_stale_fields();
  for (int slot = kLoadSlots; slot < end; slot++) {
    if (slots_[slot] != nullptr) spill(slots_[slot], slot);
  }
}

void VirtualFrame::forget_registers() {
  for (; owned_ != 0; owned_ &= owned_ - 1) {
    Value* value = std::exchange(owners_[std::countr_zero(owned_)], nullptr);
    CHECK(value->place.in_cell());
    value->place.reg = kNoRegister;
  }
  unpin();
}

uint64_t VirtualFrame::live_cells() const {
  uint64_t cells = 0;
  for (int cell = 0; cell < std::min(cell_count_, Site::kTrackedCells); cell++)
    cells |= uint64_t{cell_in_use_[cell]} << cell;
  return cells;
}

// --- Control flow ---

// Empty slots stand in an order that no branch predictor guesses, so both of these go through a stand-in.
Snapshot VirtualFrame::snapshot(int slot_count) const {
  const Snapshot state{arena_.allocate<Snapshot::Held>(slot_count + 1), slot_count,
                       arena_.allocate<const Address*>(kHiddenSlots)};
  for (int slot = 0; slot < slot_count; slot++) {
    const Value& value = or_stand_in(slots_[slot]);
    state.slots[slot] = {slots_[slot], value.facts, value.place};
  }
  std::copy_n(addresses_, kHiddenSlots, state.addresses);
  return state;
}

void VirtualFrame::restore(const Snapshot& state) {
  for (Value* slot : slots_) {
    Value& value = or_stand_in(slot);
    value.holders = 0;
    value.place = {};
  }
  std::fill_n(owners_, kRegisterCount, nullptr);
  std::fill(cell_in_use_.begin(), cell_in_use_.end(), 0);
  owned_ = 0;
  unpin();

  slots_.resize(state.size);
  for (int slot = 0; slot < state.size; slot++) {
    const Snapshot::Held& held = state.slots[slot];
    slots_[slot] = held.value;
    if (held.value == nullptr || held.value->holders++ > 0) continue;
    held.value->facts = held.facts;
    held.value->place = held.place;
    occupy(held.value);
  }
  std::copy_n(state.addresses, kHiddenSlots, addresses_);
  if (!has_put_off_allocation_) return;
  field_slots_in_use_ = 0;
  for (int slot = kLoadSlots; slot < kHiddenSlots; slot++)
    field_slots_in_use_ |= addresses_[slot] != nullptr ? 1U << slot : 0;
}

}  // namespace tamp::jit
