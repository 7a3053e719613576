#include "jit/x64/parallel_move.h"

#include <algorithm>

namespace tamp::jit {
namespace {

using In = Location::In;

Mem address_of(Location location) {
  const int index = static_cast<int>(location.index);
  return location.in == In::Cell ? cell_address(index) : argument_address(index);
}

void emit_move(Assembler& as, Location to, Location from) {
  if (to.in == In::Register) {
    const auto reg = static_cast<Reg>(to.index);
    if (from.in == In::Constant) return as.move_immediate(reg, from.index);
    if (from.in == In::Register) return as.move(reg, static_cast<Reg>(from.index));
    return as.load(reg, address_of(from));
  }
  if (from.in == In::Register) return as.store(address_of(to), static_cast<Reg>(from.index));
  if (from.in == In::Constant && from.index <= INT32_MAX) {
    as.mov(address_of(to), from.index);
    return;
  }
  emit_move(as, Location::reg(kR11), from);
  as.store(address_of(to), kR11);
}

void emit_vector_move(Assembler& as, Location to, Location from) {
  const auto target = static_cast<Reg>(to.index), source = static_cast<Reg>(from.index);
  if (to.in == In::Register)
    return from.in == In::Register ? as.move_vector(target, source)
                                   : as.load_vector(target, address_of(from));
  if (from.in == In::Register) return as.store_vector(address_of(to), source);
  for (size_t i = 0; i < vector_bytes() / sizeof(Slot); i++)
    emit_move(as, {In::Cell, to.index - i}, {In::Cell, from.index - i});
}

void emit_move(Assembler& as, Location to, Location from, ParallelMove::Width width) {
  return width == ParallelMove::Width::Vector ? emit_vector_move(as, to, from) : emit_move(as, to, from);
}

}  // namespace

void ParallelMove::emit(Assembler& as) {
  const auto is_still_read = [&](Location location) {
    return std::any_of(moves_.begin(), moves_.end(), [&](const Move& move) { return move.from == location; });
  };
  while (!moves_.empty()) {
    const size_t before = moves_.size();
    for (size_t i = 0; i < moves_.size();) {
      if (is_still_read(moves_[i].to)) {
        i++;
        continue;
      }
      emit_move(as, moves_[i].to, moves_[i].from, moves_[i].width);
      moves_[i] = moves_.back();
      moves_.pop_back();
    }
    if (moves_.size() < before) continue;

    // Only cycles remain. Break one, by the quicker scratch register unless a move within memory needs that.
    const bool needs_scratch = std::any_of(moves_.begin(), moves_.end(), [](const Move& move) {
      return move.to.in != In::Register && move.from.in != In::Register;
    });
    Location& blocked = moves_.back().from;
    const Width width = moves_.back().width;
    const bool is_floating =
        width == Width::Vector || (blocked.in == In::Register && is_xmm(static_cast<Reg>(blocked.index)));
    const Location aside = Location::reg(needs_scratch || is_floating ? kXmm15 : kR11);
    emit_move(as, aside, blocked, width);
    blocked = aside;
  }
}

}  // namespace tamp::jit
