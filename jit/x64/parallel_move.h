// A set of moves that must behave as if they all happened at once.
#pragma once

#include "jit/plan/arena.h"
#include "jit/x64/assembler.h"
#include "jit/x64/location.h"

namespace tamp::jit {

class ParallelMove {
 public:
  enum class Width : uint8_t { Slot, Vector };  // a vector's cell is the last of several

  void add(Location to, Location from, Width width = Width::Slot) {
    constexpr size_t kUsualMoves = 16;
    if (to == from) return;
    if (moves_.empty()) moves_.reserve(kUsualMoves);
    moves_.push_back({to, from, width});
  }
  bool empty() const { return moves_.empty(); }
  // Uses both scratch registers, and clobbers the flags.
  void emit(Assembler& as);

 private:
  struct Move {
    Location to;
    Location from;
    Width width;
  };
  ArenaVector<Move> moves_;
};

}  // namespace tamp::jit
