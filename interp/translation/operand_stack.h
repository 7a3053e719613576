// Tracks where each operand is while a method is translated, so that loads, constants and most stores cost no
// instruction. An operand is *settled* when it is in its own slot.
//
// Invariant: an operand that is not settled is a constant, or equals a local or a deeper, settled operand. So
// a store to a local first settles the operands that stand for it. The second slot of a long or double is an
// operand like any other, whose content means nothing.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "interp/translation/code_buffer.h"
#include "runtime/classfile/bytecode.h"

namespace tamp::interp {

// An operand as an instruction names it.
struct Location {
  Source source;
  Input input;
};

class OperandStack {
 public:
  OperandStack(const Method& method, CodeBuffer& code);

  int depth() const { return depth_; }
  SlotOffset local_offset(int local) const { return (local - max_locals_) * kSlotBytes; }
  // At the start of a block.
  void reset(int depth);

  // Tells the instructions that follow where a collection would find the operands.
  void begin_bytecode(const Bytecode& bytecode);

  void push_local(int local, Kind kind);
  void push_constant(Slot value, Kind kind);
  // `producer` is the last instruction, and its inputs are popped.
  void push_result(Producer& producer, Kind kind);

  Location pop(Kind kind);
  Location pop_variable(Kind kind);  // never a constant
  void drop(int slots) {
    depth_ -= slots;
    settled_ = std::min(settled_, depth_);
  }
  bool is_constant(int position) const { return operands_[position].is_constant; }
  // Where the operand is once it is not a constant.
  SlotOffset slot_of(int position) const;

  void store_local(int local, Kind kind);
  // Brackets an instruction that adds to an int local.
  Location before_increment(int local);
  void after_increment(int local) { note_result(local_offset(local), Kind::Int); }

  void shuffle(Op op);  // pop, dup, swap and their kin

  // Before a jump.
  void settle();
  // Before a call, which makes the last few copies itself.
  std::span<const Copy> settle_leaving_copies();

  // After an instruction that loses the accumulators.
  void forget_accumulators() { word_ = real_ = kNoSlot; }

 private:
  static constexpr SlotOffset kNoSlot = 0;  // the Frame lies there

  struct Operand {
    bool is_constant;
    SlotOffset slot;
    Slot constant;
  };

  bool is_settled(int position) const;
  bool stands_for(const Operand& operand, SlotOffset first, int slots) const;
  Location locate(SlotOffset slot, Kind kind) const;
  Input encode(Slot constant, Kind kind) const;

  void note_result(SlotOffset slot, Kind kind);
  void note_overwritten(SlotOffset first, int slots);
  bool is_fresh_result(int slots) const;
  void redirect_result(SlotOffset slot);

  void set_slot(SlotOffset slot, Slot value, int slots);
  void settle_one(int position);
  void settle_each();
  void settle_copies_of(SlotOffset first, int slots);
  void add_copy(SlotOffset from, SlotOffset to);
  void flush_copies();
  bool can_move(int first, int end) const;

  const Method& method_;
  CodeBuffer& code_;
  int max_locals_;
  std::vector<Operand> operands_;
  int depth_ = 0;
  int settled_ = 0;  // at least this many at the bottom are

  SlotOffset word_ = kNoSlot;  // the slots whose values the accumulators hold
  SlotOffset real_ = kNoSlot;

  struct {  // the latest producer
    size_t offset = 0, end = 0;
    Kind kind = Kind::Void;
  } fresh_;

  Copy copies_[kMaxCopies] = {};  // not emitted yet
  int copy_count_ = 0;
};

}  // namespace tamp::interp
