// Where control goes after a bytecode, and what the bytecode does to the operand stack.
#pragma once

#include <vector>

#include "runtime/classfile/bytecode.h"

namespace tamp {

class ConstantTable;

// Whether a call or a field access takes an object.
constexpr bool has_receiver(Op op) {
  return op == Op::getfield || op == Op::putfield || op == Op::invokevirtual || op == Op::invokespecial ||
         op == Op::invokeinterface;
}

// Calls `visit` with each bci that can come next, but for handlers and subroutines. A branch gives its target
// first, and a switch its default.
template <typename Visit>
void for_each_successor(Bytes code, const Bytecode& bytecode, Visit visit) {
  switch (bytecode.flow()) {
    case Flow::Branch: visit(bytecode.operand); [[fallthrough]];
    case Flow::Next:
    case Flow::MayThrow: return visit(bytecode.next_bci);
    case Flow::Jump: return visit(bytecode.operand);
    case Flow::Switch: {
      const SwitchTable table(code, bytecode.bci);
      visit(table.default_target());
      for (int i = 0; i < table.size(); i++) visit(table.target(i));
      return;
    }
    case Flow::Subroutine:
    case Flow::Return:
    case Flow::Throw: return;
  }
}

// pop, dup, swap and their kin, which move slots whatever those hold.
constexpr bool is_shuffle(Op op) { return is_between(op, Op::pop, Op::swap); }

// Applies a shuffle to a model of the operand stack that has an element for each slot.
template <typename Content>
void shuffle(Op op, std::vector<Content>& stack) {
  const OpInfo& effect = info(op);
  const size_t first = stack.size() - effect.pops.size();
  for (const char letter : effect.pushes) stack.push_back(Content(stack[first + effect.pops.find(letter)]));
  stack.erase(stack.begin() + first, stack.begin() + first + effect.pops.size());
}

// Of any bytecode but a shuffle.
struct StackEffect {
  int popped_slots;
  Kind pushed;
};
StackEffect stack_effect(const Bytecode& bytecode, const ConstantTable& constants);

}  // namespace tamp
