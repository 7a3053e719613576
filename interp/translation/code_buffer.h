// Collects instructions until their total size is known. Emitting one may move those before it.
#pragma once

#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "interp/instruction.h"

namespace tamp::interp {

class CodeBuffer {
 public:
  struct Jump {
    size_t field;  // where its Low<Instruction> lies
    int target_bci;
  };

  explicit CodeBuffer(size_t expected_bytes) { grow(expected_bytes); }

  size_t size() const { return size_; }
  const void* data() const { return bytes_.get(); }
  const std::vector<Jump>& jumps() const { return jumps_; }

  // What follows stands for this bytecode.
  void begin_bytecode(int bci, uint8_t unsettled_operands) {
    header_.bci = bci;
    header_.unsettled_operands = unsettled_operands;
  }
  void note_settled(int position) {
    if (position < Instruction::kTrackedOperands) header_.unsettled_operands &= ~(1U << position);
  }

  template <typename Format>
  Format& emit(Handler handler, size_t trailing_bytes = 0) {
    const size_t start = size();
    const size_t end = start + sizeof(Format) + trailing_bytes;
    if (end > capacity_) [[unlikely]]
      grow(2 * end);
    size_ = end;
    Format& instruction = *new (&at<Format>(start)) Format();
    instruction.handler = handler;
    instruction.bci = header_.bci;
    instruction.unsettled_operands = header_.unsettled_operands;
    return instruction;
  }

  // Takes back the last instruction.
  template <typename Format>
  Format retract() {
    size_ -= sizeof(Format);
    return at<Format>(size_);
  }

  // `field` is filled in at the end.
  void aim(Low<Instruction>& field, int target_bci) { jumps_.push_back({offset_of(&field), target_bci}); }

  template <typename T>
  T& at(size_t offset) {
    return *reinterpret_cast<T*>(&bytes_[offset]);
  }
  size_t offset_of(const void* part) const {
    return static_cast<const char*>(part) - static_cast<const char*>(data());
  }

 private:
  [[gnu::noinline]] void grow(size_t capacity) {
    auto larger = std::make_unique_for_overwrite<char[]>(capacity);
    if (size_ != 0) std::memcpy(larger.get(), bytes_.get(), size_);
    bytes_ = std::move(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<char[]> bytes_;
  size_t size_ = 0;
  size_t capacity_ = 0;
  std::vector<Jump> jumps_;
  Instruction header_;
};

}  // namespace tamp::interp
