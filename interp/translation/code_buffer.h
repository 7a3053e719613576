// Collects instructions until their total size is known. Emitting one may move those before it.
#pragma once

#include <cstring>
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

  explicit CodeBuffer(size_t expected_bytes) { words_.reserve(expected_bytes / sizeof(Word)); }

  size_t size() const { return words_.size() * sizeof(Word); }
  const void* data() const { return words_.data(); }
  const std::vector<Jump>& jumps() const { return jumps_; }

  // What follows stands for this bytecode, which finds `depth` operands.
  void begin_bytecode(int bci, int depth) {
    header_.bci = bci;
    header_.set_live_operands(depth);
  }

  template <typename Format>
  Format& emit(Handler handler, size_t trailing_bytes = 0) {
    const size_t start = size();
    words_.resize((start + sizeof(Format) + trailing_bytes) / sizeof(Word));
    Format& instruction = *new (&at<Format>(start)) Format;
    instruction.handler = handler;
    instruction.bci = header_.bci;
    instruction.live_operands = header_.live_operands;
    return instruction;
  }

  // Takes back the last instruction.
  template <typename Format>
  Format retract() {
    const Format last = at<Format>(size() - sizeof(Format));
    words_.resize(words_.size() - sizeof(Format) / sizeof(Word));
    return last;
  }

  // `field` is filled in at the end.
  void aim(Low<Instruction>& field, int target_bci) { jumps_.push_back({offset_of(&field), target_bci}); }

  template <typename T>
  T& at(size_t offset) {
    return *reinterpret_cast<T*>(reinterpret_cast<char*>(words_.data()) + offset);
  }
  size_t offset_of(const void* part) const {
    return static_cast<const char*>(part) - static_cast<const char*>(data());
  }

 private:
  using Word = uint64_t;

  std::vector<Word> words_;
  std::vector<Jump> jumps_;
  Instruction header_;
};

}  // namespace tamp::interp
