#include "jit/templates/virtual_frame.h"

#include <algorithm>
#include <bit>

#include "runtime/object/object.h"

namespace tamp::jit::templates {

Reg preferred_register(RegisterSet candidates) {
  const RegisterSet undemanded = candidates & ~(bit(kRax) | bit(kRcx) | bit(kRdx));
  return static_cast<Reg>(std::countr_zero(undemanded != 0 ? undemanded : candidates));
}

VirtualFrame::VirtualFrame(Assembler& assembler, Dependencies& dependencies)
    : as_(assembler), dependencies_(dependencies) {}

// --- Values ---

Value* VirtualFrame::constant(Kind kind, uint64_t bits) {
  Value* value = arena().create(Value{.kind = kind, .is_constant = true, .bits = bits});
  if (kind == Kind::Int) learn(value, {.max = static_cast<uint32_t>(bits)});
  if (kind == Kind::Reference && bits != 0) {
    dependencies_.add(*value->constant_object());
    value->facts = facts_of_instance(value->constant_object()->type());
  }
  return value;
}

Value* VirtualFrame::define(Kind kind, Place place, const Facts* facts) {
  Value* value = arena().create(Value{.kind = kind, .place = place, .facts = facts});
  CHECK((owned_ & place.registers()) == 0);
  occupy(value);
  if (place.in_register()) last_use_[place.reg] = ++use_clock_;
  return value;
}

// --- Slots ---

void VirtualFrame::resize(int new_size) {
  CHECK(new_size <= static_cast<int>(kMaxSlots));
  has_consumed_operands_ |= new_size < size_;
  for_each_slot(new_size, size_, [&](int slot) { set(slot, nullptr); });
  for (int slot = size_; slot < new_size; slot++) slots_[slot] = nullptr;
  size_ = new_size;
}

void VirtualFrame::pop(int values) {
  has_consumed_operands_ |= values > 0;
  for (; values > 0; values--) {
    size_ -= slots_[size_ - 1] == nullptr ? 2 : 1;
    set(size_, nullptr);
  }
}

void VirtualFrame::replace(int values, Value* result) {
  result->holders++;
  pop(values);
  push(result);
  result->holders--;
}

Value* VirtualFrame::replace(int values, Kind kind, Reg reg, const Facts* facts) {
  pop(values);
  Value* result = define(kind, {.reg = reg}, facts);
  push(result);
  return result;
}

void VirtualFrame::shuffle(std::string_view before, std::string_view after) {
  constexpr size_t kLongestEffect = 6;  // of dup2_x2
  const int first = size_ - static_cast<int>(before.size());
  Value* results[kLongestEffect];
  for (size_t i = 0; i < after.size(); i++) {
    results[i] = slots_[first + (std::find(before.begin(), before.end(), after[i]) - before.begin())];
    if (results[i] != nullptr) results[i]->holders++;
  }
  resize(first);
  for (Value* result : std::span(results, after.size())) {
    push_slot(result);
    if (result != nullptr) result->holders--;
  }
}

// --- Registers ---

void VirtualFrame::use(Reg reg) {
  pinned_ |= bit(reg);
  last_use_[reg] = ++use_clock_;
}

void VirtualFrame::copy_to(Reg reg, const Value* value) {
  if (value->is_constant)
    as_.move_immediate(reg, value->bits);
  else if (value->place.in_register())
    as_.move(reg, value->place.reg);
  else
    as_.load(reg, cell_address(value->place.cell));
}

Reg VirtualFrame::load(Value* value) {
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
  Mem cell = cell_address(value->place.cell);
  if (value->kind == Kind::Int || value->kind == Kind::Float) cell.setSize(sizeof(jint));
  return cell;
}

Reg VirtualFrame::writable(Value* value) {
  if (is_last_use(value)) {
    has_consumed_operands_ = true;
    return load(value);
  }
  if (value->place.in_register()) use(value->place.reg);
  const Reg reg = temporary(value->kind);
  copy_to(reg, value);
  return reg;
}

Reg VirtualFrame::temporary(Kind kind) {
  CHECK(!is_frozen_);
  const RegisterSet candidates = registers_for(kind) & ~pinned_;
  const RegisterSet free = candidates & ~owned_;
  const Reg reg = free != 0 ? preferred_register(free) : least_recently_used(candidates);
  if (free == 0) evict(reg);
  use(reg);
  return reg;
}

Reg VirtualFrame::least_recently_used(RegisterSet candidates) const {
  CHECK(candidates != 0);
  Reg victim = kNoRegister;
  for (; candidates != 0; candidates &= candidates - 1) {
    const auto reg = static_cast<Reg>(std::countr_zero(candidates));
    if (victim == kNoRegister || last_use_[reg] < last_use_[victim]) victim = reg;
  }
  return victim;
}

void VirtualFrame::evict(Reg reg) {
  Value* value = owners_[reg];
  spill(value, static_cast<int>(std::find(slots_, slots_ + size_, value) - slots_));
  value->place.reg = kNoRegister;
  owned_ &= ~bit(reg);
}

void VirtualFrame::claim(Reg reg) {
  CHECK(!is_frozen_ && (pinned_ & bit(reg)) == 0);
  pinned_ |= bit(reg);
  if ((owned_ & bit(reg)) == 0) return;
  Value* value = owners_[reg];
  const RegisterSet free = kGeneralRegisters & ~pinned_ & ~owned_;
  if (free == 0) return evict(reg);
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
  CHECK(!is_frozen_);
  int cell = cells_in_use_.contains(slot) ? size() : slot;
  while (cells_in_use_.contains(cell)) cell++;
  as_.store(cell_address(cell), value->place.reg);
  value->place.cell = static_cast<int16_t>(cell);
  occupy(value);
}

// --- Calls ---

void VirtualFrame::spill_below(int end) {
  for_each_slot(0, end, [&](int slot) { spill(slots_[slot], slot); });
}

void VirtualFrame::forget_registers() {
  for (; owned_ != 0; owned_ &= owned_ - 1) {
    Value* value = owners_[std::countr_zero(owned_)];
    CHECK(value->place.in_cell());
    value->place.reg = kNoRegister;
  }
  release_registers();
}

RegisterSet VirtualFrame::reference_registers() const {
  RegisterSet references = 0;
  for (RegisterSet rest = owned_ & kGeneralRegisters; rest != 0; rest &= rest - 1) {
    const int reg = std::countr_zero(rest);
    references |= RegisterSet{owners_[reg]->kind == Kind::Reference} << reg;
  }
  return references;
}

std::span<const uint64_t> VirtualFrame::reference_cells() {
  const size_t count = (cell_count_ + UINT64_WIDTH - 1) / UINT64_WIDTH;
  for (size_t word = 0; word < count; word++)
    reference_words_[word] = cells_in_use_.word(word) & cells_of_references_.word(word);
  return {reference_words_, count};
}

// --- Control flow ---

Snapshot VirtualFrame::snapshot(int slot_count) const {
  Held* const first = arena().allocate<Held>(slot_count);
  Held* end = first;
  for_each_slot(0, slot_count, [&](int slot) {
    Value* value = slots_[slot];
    *end++ = {value, value->facts, value->place, slot};
  });
  arena().give_back(end, first + slot_count - end);
  return {{first, end}, slot_count};
}

void VirtualFrame::restore(const Snapshot& state) {
  CHECK(!is_frozen_);
  for_each_slot(0, size_, [&](int slot) {
    Value* value = std::exchange(slots_[slot], nullptr);
    value->holders = 0;
    value->place = {};
  });
  filled_slots_.clear(size_);
  cells_in_use_.clear(cell_count_);
  owned_ = 0;

  resize(state.size);
  RegisterSet shared_registers = 0;
  for (const Held& held : state.held) {
    Value* value = slots_[held.slot] = held.value;
    filled_slots_.add(held.slot);
    shared_registers |= value->holders++ == 0 ? owned_ & held.place.registers() : 0;
    value->facts = held.facts;
    value->place = held.place;
    occupy(value);
  }
  CHECK(shared_registers == 0);
  begin_bytecode();
}

}  // namespace tamp::jit::templates
