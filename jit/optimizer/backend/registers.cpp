#include "jit/optimizer/backend/registers.h"

#include <algorithm>

#include "jit/x64/emit/calls.h"
#include "runtime/base/options.h"

namespace tamp::jit::optimizer {
namespace {

// Those that instructions demand come last, and before them those that C++ keeps.
constexpr RegisterSet kPreferences[] = {
    bit(kRsi) | bit(kRdi) | bit(kR8) | bit(kR9) | bit(kR10) | kXmmRegisters, bit(kRcx),
    emit::kKeptByShortcuts, bit(kRdx), bit(kRax)};

// As many as the greediest node needs, for -Xjit:stress=spills.
constexpr RegisterSet kFewRegisters = bit(kRax) | bit(kRcx) | bit(kRdx) | bit(kRbx) | bit(kRsi) | bit(kRdi) |
                                      bit(kR8) | RegisterSet{0x1f} << kXmm0;

const Node* constant_behind(const Node& value) {
  return value.is_constant() ? &value : value.is(Opcode::KeptConstant) ? value.left() : nullptr;
}

}  // namespace

Reg Allocation::register_of(const Node& value) const {
  const auto first = in_register.begin() + (value.needs_xmm() ? kXmm0 : 0);
  const auto found = std::find(first, first + kXmm0, &value);
  return found != first + kXmm0 ? static_cast<Reg>(found - in_register.begin()) : kNoRegister;
}

RegisterSet Allocation::free_registers() const {
  RegisterSet free = 0;
  for (Reg reg = 0; reg < kRegisterCount; reg++) free |= in_register[reg] == nullptr ? bit(reg) : 0;
  return free;
}

Registers::Registers(Assembler& assembler, const Liveness& liveness)
    : as_(assembler),
      liveness_(liveness),
      allocatable_(options.jit.stress.spills ? kFewRegisters : kGeneralRegisters | kXmmRegisters),
      last_uses_(liveness.value_count()),
      cells_(liveness.value_count(), kNoCell),
      phi_registers_(liveness.value_count(), kNoRegister) {}

// --- The walk ---

void Registers::enter(const Block& block, const Allocation& entry) {
  block_ = &block;
  now_ = entry;
  ValueSet live = liveness_.live_in(block);
  for (const Node* phi : block.phis) live.add(*phi);
  for (const Node* node : block.nodes) {
    if (node->is(Opcode::Parameter)) live.add(*node);
  }
  now_.in_cell.keep_only(live);
  for (Node*& owner : now_.in_register) {
    if (owner != nullptr && !live.contains(*owner)) owner = nullptr;
  }

  position_ = liveness_.first_position(block);
  int position = position_;
  block.for_each_node([&](Node& node) {
    if (is_value(node)) last_uses_[node.id] = position;
    node.for_each_use([&](const Node* used) {
      if (is_value(*used)) last_uses_[used->id] = position;
    });
    position++;
  });
}

bool Registers::dies_here(const Node& value) const {
  return is_value(value) && last_uses_[value.id] == position_ && !liveness_.live_out(*block_).contains(value);
}

void Registers::release(const Node& value) {
  if (const Reg reg = now_.register_of(value); reg != kNoRegister) now_.in_register[reg] = nullptr;
  now_.in_cell.remove(value);
}

void Registers::finish(Node& node) {
  node.for_each_use([&](const Node* used) {
    if (dies_here(*used)) release(*used);
  });
  if (result_ != kNoRegister && !dies_here(node)) now_.in_register[result_] = &node;
  result_ = kNoRegister;
  pinned_ = 0;
  position_++;
}

// --- Choosing ---

RegisterSet Registers::registers_for(const Node& value) const {
  return allocatable_ & (value.needs_xmm() ? kXmmRegisters : kGeneralRegisters);
}

Reg Registers::wanted_register(const Node& value) const {
  constexpr int kMostPhisFollowed = 4;
  const Node* next = is_value(value) ? &value : nullptr;
  for (int steps = 0; next != nullptr && steps < kMostPhisFollowed; next = liveness_.of(*next).phi, steps++) {
    if (phi_registers_[next->id] != kNoRegister) return phi_registers_[next->id];
  }
  return is_value(value) ? liveness_.of(value).wanted_in : kNoRegister;
}

Reg Registers::choose(const Node& value, RegisterSet candidates) const {
  candidates &= registers_for(value);
  if (is_value(value) && (candidates & emit::kKeptByShortcuts) != 0 && liveness_.outlives_shortcut(value))
    candidates &= emit::kKeptByShortcuts;
  if (const Reg wanted = wanted_register(value); wanted != kNoRegister && (candidates & bit(wanted)) != 0)
    return wanted;
  for (const RegisterSet preferred : kPreferences) {
    if ((candidates & preferred) != 0) return static_cast<Reg>(std::countr_zero(candidates & preferred));
  }
  return kNoRegister;
}

// A use after the present loop is further away than any in its next iteration.
int Registers::distance_to_next_use(const Node& value) const {
  constexpr int kOutOfLoop = 1 << 20, kNever = 1 << 28;
  const ArenaVector<int>& uses = liveness_.of(value).uses;
  const auto next = std::ranges::lower_bound(uses, position_);
  int penalty = 0;
  for (const Loop* loop = block_->loop; loop != nullptr; loop = loop->outer, penalty += kOutOfLoop) {
    const int start = liveness_.first_position(*loop->header), end = liveness_.last_position(loop->latch());
    if (next != uses.end() && *next <= end) break;
    const auto first = std::ranges::lower_bound(uses, start);
    if (first != next && !loop->contains(value)) return penalty + end - position_ + *first - start;
  }
  return next != uses.end() ? penalty + *next - position_ : kNever;
}

Reg Registers::pin(Reg reg) {
  pinned_ |= bit(reg);
  return reg;
}

void Registers::store(Reg reg) {
  const Node& value = *now_.in_register[reg];
  if (now_.in_cell.contains(value) || value.is(Opcode::KeptConstant)) return;
  if (value.is_vector())
    as_.store_vector(cell_address(cell_of(value)), reg);
  else
    as_.store(cell_address(cell_of(value)), reg);
  now_.in_cell.add(value);
}

// A value that needs no store counts as twice as far.
Reg Registers::take(const Node& value) {
  if (const Reg free = choose(value, now_.free_registers() & ~pinned_); free != kNoRegister) return pin(free);
  Reg victim = kNoRegister;
  int furthest = -1;
  for (RegisterSet rest = registers_for(value) & ~pinned_; rest != 0; rest &= rest - 1) {
    const auto reg = static_cast<Reg>(std::countr_zero(rest));
    const Node& owner = *now_.in_register[reg];
    const bool is_clean = now_.in_cell.contains(owner) || owner.is(Opcode::KeptConstant);
    const int distance = distance_to_next_use(owner) * (is_clean ? 2 : 1);
    if (distance > furthest) std::tie(victim, furthest) = std::pair(reg, distance);
  }
  CHECK(victim != kNoRegister);
  store(victim);
  now_.in_register[victim] = nullptr;
  return pin(victim);
}

// Values whose lifetimes do not overlap share a cell. A vector takes several, and goes by the last, which has
// the lowest address.
int Registers::cell_of(const Node& value) {
  int& cell = cells_[value.id];
  if (cell != kNoCell) return cell;
  const Lifetime& lifetime = liveness_.of(value);
  const int count = value.is_vector() ? vector_bytes() / static_cast<int>(sizeof(Slot)) : 1;
  const auto is_free = [&](int end, int start) { return end < start; };
  const auto first =
      static_cast<int>(std::search_n(cell_ends_.begin(), cell_ends_.end(), count, lifetime.start, is_free) -
                       cell_ends_.begin());
  if (first == cell_count()) cell_ends_.resize(first + count);
  std::fill_n(cell_ends_.begin() + first, count, lifetime.end);
  return cell = first + count - 1;
}

// --- Operands ---

Location Registers::location_of(const Node& value) {
  if (const Reg reg = now_.register_of(value); reg != kNoRegister) return Location::reg(reg);
  if (const Node* constant = constant_behind(value)) return Location::constant(constant->bits);
  CHECK(now_.in_cell.contains(value));
  return Location::cell(cell_of(value));
}

void Registers::copy_to(Reg reg, const Node& value) {
  const auto [in, index] = location_of(value);
  if (value.is_vector()) {
    return in == Location::In::Register ? as_.move_vector(reg, static_cast<Reg>(index))
                                        : as_.load_vector(reg, cell_address(static_cast<int>(index)));
  }
  if (in == Location::In::Register) return as_.move(reg, static_cast<Reg>(index));
  if (in == Location::In::Cell) return as_.load(reg, cell_address(static_cast<int>(index)));
  if (index == 0 && !is_xmm(reg))
    as_.mov(gp32(reg), 0);
  else
    as_.move_immediate(reg, index);
}

Reg Registers::use(Node* value) {
  if (const Reg reg = now_.register_of(*value); reg != kNoRegister) return pin(reg);
  const Reg reg = take(*value);
  copy_to(reg, *value);
  if (is_value(*value)) now_.in_register[reg] = value;
  return reg;
}

// A value that will be used again is worth loading, if that costs no other its register.
asmjit::Operand Registers::register_or_memory(Node* value) {
  const auto [in, index] = location_of(*value);
  const bool has_room = (now_.free_registers() & ~pinned_ & registers_for(*value)) != 0;
  if (in == Location::In::Cell && (dies_here(*value) || !has_room)) {
    Mem cell = cell_address(static_cast<int>(index));
    cell.setSize(value->kind == Kind::Int || value->kind == Kind::Float ? sizeof(jint) : sizeof(jlong));
    return cell;
  }
  if (in == Location::In::Constant && value->is_floating()) return as_.constant(index);
  return value->is_floating() ? asmjit::Operand(xmm(use(value))) : use_gp(value);
}

asmjit::Operand Registers::any_operand(Node* value) {
  const bool is_immediate =
      value->is_constant() && !value->is_floating() && value->integer() == static_cast<jint>(value->bits);
  return is_immediate ? Imm(value->integer()) : register_or_memory(value);
}

Reg Registers::temporary(Kind kind) { return take({.op = Opcode::Constant, .kind = kind}); }

void Registers::claim(Reg reg) {
  pin(reg);
  Node* owner = now_.in_register[reg];
  if (owner == nullptr) return;
  if (const Reg other = choose(*owner, now_.free_registers() & ~pinned_ & ~(bit(kRax) | bit(kRdx)));
      other != kNoRegister) {
    as_.move(other, reg);
    now_.in_register[other] = owner;
  } else {
    store(reg);
  }
  now_.in_register[reg] = nullptr;
}

// --- Results ---

bool Registers::is_expendable(const Node& operand) const {
  return dies_here(operand) && now_.register_of(operand) != kNoRegister;
}

Reg Registers::define(const Node& node) { return result_ = take(node); }

Reg Registers::define_late(const Node& node) {
  RegisterSet dying = 0;
  for (const Node* input : node.inputs) dying |= is_expendable(*input) ? bit(now_.register_of(*input)) : 0;
  const Reg best = choose(node, dying | (now_.free_registers() & ~pinned_));
  const bool is_wanted =
      best != kNoRegister && (best == wanted_register(node) || liveness_.outlives_shortcut(node));
  const Reg reused = is_wanted ? best : choose(node, dying);
  return reused != kNoRegister ? result_ = pin(reused) : define(node);
}

Reg Registers::define_as_copy(const Node& node, Node* operand) {
  if (is_expendable(*operand)) return result_ = use(operand);
  if (const Reg reg = now_.register_of(*operand); reg != kNoRegister) pin(reg);
  copy_to(define(node), *operand);
  return result_;
}

// --- Calls ---

bool Registers::is_needed_after(const Node& value, const Node& node) const {
  return !dies_here(value) || (node.state != nullptr && std::ranges::count(node.state->values, &value) != 0);
}

void Registers::save(RegisterSet registers, const Node& node) {
  for (RegisterSet rest = registers & ~now_.free_registers(); rest != 0; rest &= rest - 1) {
    const auto reg = static_cast<Reg>(std::countr_zero(rest));
    if (is_needed_after(*now_.in_register[reg], node)) store(reg);
  }
}

// An argument belongs to the callee now, and must not be kept alive here.
void Registers::forget(RegisterSet registers, const Node& node) {
  for (const Node* input : node.inputs) {
    if (!is_needed_after(*input, node)) release(*input);
  }
  for (RegisterSet rest = registers; rest != 0; rest &= rest - 1)
    now_.in_register[std::countr_zero(rest)] = nullptr;
  pinned_ = 0;
}

}  // namespace tamp::jit::optimizer
