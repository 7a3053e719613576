// Settling writes only slots that no operand stands for, so its instructions may come in any order. They
// leave the accumulators alone.
#include "interp/translation/operand_stack.h"

#include <algorithm>
#include <array>

#include "interp/handlers/handlers.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/method.h"

namespace tamp::interp {
namespace {

constexpr int kMostShuffled = 4;  // dup2_x2

bool lies_in(SlotOffset slot, SlotOffset first, int slots) {
  return slot >= first && slot < first + slots * kSlotBytes;
}

template <int kCount>
void emit_copies(CodeBuffer& code, std::span<const Copy> copies) {
  if constexpr (kCount > 0) {
    if (copies.size() < kCount) return emit_copies<kCount - 1>(code, copies);
    std::copy_n(copies.begin(), kCount, code.emit<Copies<kCount>>(copies_handler(kCount)).copies);
  }
}

}  // namespace

OperandStack::OperandStack(const Method& method, CodeBuffer& code)
    : method_(method), code_(code), max_locals_(method.max_locals), operands_(method.max_stack) {}

void OperandStack::reset(int depth) {
  for (depth_ = 0; depth_ < depth; depth_++) operands_[depth_] = {.slot = operand_offset(depth_)};
  settled_ = depth;
  forget_accumulators();
  fresh_ = {};
}

void OperandStack::begin_bytecode(const Bytecode& bytecode) {
  uint8_t unsettled = 0;
  for (int position = settled_; position < std::min(depth_, Instruction::kTrackedOperands); position++)
    unsettled |= is_settled(position) ? 0 : 1U << position;
  code_.begin_bytecode(bytecode.bci, unsettled);
  if (depth_ > Instruction::kTrackedOperands && bytecode.flow() != Flow::Next) settle();
}

// --- Pushing and popping ---

void OperandStack::push_local(int local, Kind kind) {
  for (int i = 0; i < slot_count(kind); i++) operands_[depth_++] = {.slot = local_offset(local + i)};
}

void OperandStack::push_constant(Slot value, Kind kind) {
  operands_[depth_++] = {.is_constant = true, .constant = value};
  if (slot_count(kind) == 2) operands_[depth_++] = {.is_constant = true};
}

void OperandStack::push_result(Producer& producer, Kind kind) {
  producer.result = operand_offset(depth_);
  if (kind == Kind::Void) return;
  note_result(producer.result, kind);
  fresh_ = {code_.offset_of(&producer), code_.size(), kind};
  for (int i = 0; i < slot_count(kind); i++, depth_++) operands_[depth_] = {.slot = operand_offset(depth_)};
}

Location OperandStack::pop(Kind kind) {
  drop(slot_count(kind));
  const Operand& operand = operands_[depth_];
  return operand.is_constant ? Location{Source::Constant, encode(operand.constant, kind)}
                             : locate(operand.slot, kind);
}

Location OperandStack::pop_variable(Kind kind) {
  drop(slot_count(kind));
  if (is_constant(depth_)) set_slot(operand_offset(depth_), operands_[depth_].constant, slot_count(kind));
  return locate(slot_of(depth_), kind);
}

SlotOffset OperandStack::slot_of(int position) const {
  return is_constant(position) ? operand_offset(position) : operands_[position].slot;
}

Location OperandStack::locate(SlotOffset slot, Kind kind) const {
  return {slot == (kind == Kind::Double ? real_ : word_) ? Source::Accumulator : Source::Slot, slot};
}

Input OperandStack::encode(Slot constant, Kind kind) const {
  if (slot_count(kind) == 1) return constant.as<Input>();
  return static_cast<Input>(Low(method_.metadata().create<Slot>(constant)).address());
}

// --- Results and locals ---

void OperandStack::note_result(SlotOffset slot, Kind kind) {
  note_overwritten(slot, slot_count(kind));
  (kind == Kind::Double ? real_ : word_) = slot;
}

void OperandStack::note_overwritten(SlotOffset first, int slots) {
  if (lies_in(word_, first, slots)) word_ = kNoSlot;
  if (lies_in(real_, first, slots)) real_ = kNoSlot;
}

// Whether the top slots are the result of the last instruction, which can then write it somewhere else.
bool OperandStack::is_fresh_result(int slots) const {
  return fresh_.end == code_.size() && slot_count(fresh_.kind) == slots && is_settled(depth_ - slots) &&
         code_.at<Producer>(fresh_.offset).result == operand_offset(depth_ - slots);
}

void OperandStack::redirect_result(SlotOffset slot) {
  code_.at<Producer>(fresh_.offset).result = slot;
  note_result(slot, fresh_.kind);
  const int slots = slot_count(fresh_.kind);
  for (int i = 0; i < slots; i++) operands_[depth_ - slots + i].slot = slot + i * kSlotBytes;
  fresh_ = {};
}

void OperandStack::store_local(int local, Kind kind) {
  const SlotOffset to = local_offset(local);
  const int slots = slot_count(kind);
  drop(slots);
  settle_copies_of(to, slots);
  depth_ += slots;

  const Operand* value = &operands_[depth_ - slots];
  if (is_fresh_result(slots)) {
    redirect_result(to);
  } else if (value->is_constant) {
    set_slot(to, value->constant, slots);
  } else {
    for (int i = 0; i < slots; i++) add_copy(value->slot + i * kSlotBytes, to + i * kSlotBytes);
    flush_copies();
  }
  drop(slots);
}

Location OperandStack::before_increment(int local) {
  settle_copies_of(local_offset(local), 1);
  return locate(local_offset(local), Kind::Int);
}

// --- Settling ---

bool OperandStack::is_settled(int position) const {
  return stands_for(operands_[position], operand_offset(position), 1);
}

bool OperandStack::stands_for(const Operand& operand, SlotOffset first, int slots) const {
  return !operand.is_constant && lies_in(operand.slot, first, slots);
}

void OperandStack::set_slot(SlotOffset slot, Slot value, int slots) {
  auto& instruction = code_.emit<SetSlot>(set_slot_handler(/*zeroes_next=*/slots == 2));
  instruction.to = slot;
  instruction.value = value;
  note_overwritten(slot, slots);
}

void OperandStack::settle_one(int position) {
  if (is_settled(position)) return;
  Operand* operand = &operands_[position];
  const SlotOffset own = operand_offset(position);
  if (!operand->is_constant) {
    add_copy(operand->slot, own);
  } else if (position + 1 < depth_ && operand[1].is_constant && operand[1].constant.bits == 0) {
    set_slot(own, operand->constant, 2);
    operand[1] = {.slot = own + kSlotBytes};
  } else {
    set_slot(own, operand->constant, 1);
  }
  *operand = {.slot = own};
}

void OperandStack::settle_copies_of(SlotOffset first, int slots) {
  for (int position = settled_; position < depth_; position++)
    if (stands_for(operands_[position], first, slots)) settle_one(position);
  flush_copies();
}

void OperandStack::settle_each() {
  for (; settled_ < depth_; settled_++) {
    settle_one(settled_);
    code_.note_settled(settled_);
  }
}

void OperandStack::settle() {
  settle_each();
  flush_copies();
}

std::span<const Copy> OperandStack::settle_leaving_copies() {
  settle_each();
  return {copies_, static_cast<size_t>(std::exchange(copy_count_, 0))};
}

void OperandStack::add_copy(SlotOffset from, SlotOffset to) {
  if (copy_count_ == kMaxCopies) flush_copies();
  copies_[copy_count_++] = {from, to};
  note_overwritten(to, 1);
}

void OperandStack::flush_copies() {
  emit_copies<kMaxCopies>(code_, {copies_, static_cast<size_t>(std::exchange(copy_count_, 0))});
}

// --- Shuffling ---

// Whether these operands keep their meaning at any position from `first` up.
bool OperandStack::can_move(int first, int end) const {
  return std::all_of(operands_.begin() + first, operands_.begin() + end, [&](const Operand& operand) {
    return operand.is_constant || operand.slot < operand_offset(first);
  });
}

void OperandStack::shuffle(Op op) {
  const std::string_view pops = info(op).pops;
  const std::string_view pushes = info(op).pushes;
  const int first = depth_ - static_cast<int>(pops.size());
  const int added = static_cast<int>(pushes.size() - pops.size());

  const bool moves_nothing = pushes.empty() || pushes.starts_with(pops);
  if (!moves_nothing && !can_move(first, depth_)) {
    if (op == Op::swap || !is_fresh_result(added) || !can_move(first, depth_ - added)) {
      settle();
      code_.emit<Consumer>(shuffle_handler(op)).input = operand_offset(first);
      return reset(depth_ + added);
    }
    redirect_result(operand_offset(first));  // where the deeper of its two copies belongs
  }
  std::array<Operand, kMostShuffled> popped = {};
  std::copy_n(operands_.begin() + first, pops.size(), popped.begin());
  drop(depth_ - first);
  for (const char letter : pushes) operands_[depth_++] = popped[pops.find(letter)];
}

}  // namespace tamp::interp
