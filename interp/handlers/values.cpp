// Handlers that move values and compute with them.
#include "interp/handlers/machine.h"
#include "interp/linking.h"

namespace tamp::interp {
namespace {

template <bool kZeroesNext>
INLINE Outcome set_slot(Machine m, SetSlot& instruction) {
  Slot* slots = &m.slot(instruction.to);
  slots[0] = instruction.value;
  if constexpr (kZeroesNext) slots[1] = {};
  return m.next(instruction);
}

template <int kCount>
INLINE Outcome copy_slots(Machine m, Copies<kCount>& instruction) {
  m.copy<kCount>(instruction.copies);
  return m.next(instruction);
}

// The opcode table says where each operand goes.
template <Op kOp, size_t kPlace = 0>
INLINE void rearrange(Slot* operands) {
  constexpr OpInfo kInfo = info(kOp);
  if constexpr (kPlace < kInfo.pushes.size()) {
    constexpr size_t kFrom = kInfo.pops.find(kInfo.pushes[kPlace]);
    const Slot value = operands[kFrom];
    rearrange<kOp, kPlace + 1>(operands);
    operands[kPlace] = value;
  }
}

template <Op kOp>
INLINE Outcome shuffle(Machine m, Consumer& instruction) {
  rearrange<kOp>(&m.slot(instruction.input));
  return m.next(instruction);
}

template <typename T>
INLINE Outcome load_constant(Machine m, LoadConstant& instruction) {
  return m.produce(instruction, instruction.value.as<T>());
}

template <Op kOp, int kIndex>
using Popped = Stacked<type_of(info(kOp).pops[kIndex])>;
template <Op kOp>
using Pushed = Stacked<type_of(info(kOp).pushes[0])>;

template <Op kOp, typename From>
INLINE Pushed<kOp> compute(From value) {
  using To = Pushed<kOp>;
  if constexpr (is_between(kOp, Op::ineg, Op::dneg)) return java::neg(value);
  if constexpr (kOp == Op::i2b) return static_cast<jbyte>(value);
  if constexpr (kOp == Op::i2c) return static_cast<jchar>(value);
  if constexpr (kOp == Op::i2s) return static_cast<jshort>(value);
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) return java::truncate<To>(value);
  return static_cast<To>(value);
}

template <Op kOp, typename Lhs, typename Rhs>
INLINE Pushed<kOp> compute(Lhs lhs, Rhs rhs) {
  if constexpr (is_between(kOp, Op::iadd, Op::dadd)) return java::add(lhs, rhs);
  if constexpr (is_between(kOp, Op::isub, Op::dsub)) return java::sub(lhs, rhs);
  if constexpr (is_between(kOp, Op::imul, Op::dmul)) return java::mul(lhs, rhs);
  if constexpr (is_between(kOp, Op::idiv, Op::ddiv)) return java::div(lhs, rhs);
  if constexpr (is_between(kOp, Op::irem, Op::drem)) return java::rem(lhs, rhs);
  if constexpr (kOp == Op::ishl || kOp == Op::lshl) return java::shl(lhs, rhs);
  if constexpr (kOp == Op::ishr || kOp == Op::lshr) return java::shr(lhs, rhs);
  if constexpr (kOp == Op::iushr || kOp == Op::lushr) return java::ushr(lhs, rhs);
  if constexpr (kOp == Op::iand || kOp == Op::land) return lhs & rhs;
  if constexpr (kOp == Op::ior || kOp == Op::lor) return lhs | rhs;
  if constexpr (kOp == Op::ixor || kOp == Op::lxor) return lhs ^ rhs;
  if constexpr (kOp >= Op::lcmp)
    return java::compare(lhs, rhs, kOp == Op::fcmpg || kOp == Op::dcmpg ? 1 : -1);
}

template <Op kOp, Source kInput>
INLINE Outcome unary(Machine m, Unary& instruction) {
  return m.produce(instruction, compute<kOp>(m.read<Popped<kOp, 0>, kInput>(instruction.input)));
}

template <Op kOp, Source kLhs, Source kRhs>
INLINE Outcome binary(Machine m, Binary& instruction) {
  const auto lhs = m.read<Popped<kOp, 0>, kLhs>(instruction.lhs);
  const auto rhs = m.read<Popped<kOp, 1>, kRhs>(instruction.rhs);
  if constexpr (info(kOp).flow == Flow::MayThrow) {
    if (rhs == 0) [[unlikely]]
      return m.fail<throw_division_by_zero>();
  }
  return m.produce(instruction, compute<kOp>(lhs, rhs));
}

}  // namespace

Handler set_slot_handler(bool zeroes_next) {
  return zeroes_next ? handler<set_slot<true>> : handler<set_slot<false>>;
}

Handler copies_handler(int count) {
  return specialize([]<int kCount> { return handler<copy_slots<kCount>>; }, Between<1, kMaxCopies>{count});
}

Handler shuffle_handler(Op op) {
  return specialize([]<Op kOp> { return handler<shuffle<kOp>>; },
                    OneOf<Op::dup_x1, Op::dup_x2, Op::dup2_x1, Op::dup2_x2, Op::swap>{op});
}

Handler load_constant_handler(Kind kind) {
  if (kind == Kind::Long) return handler<load_constant<jlong>>;
  if (kind == Kind::Double) return handler<load_constant<jdouble>>;
  return handler<load_constant<Object*>>;  // or any other single slot
}

Handler unlinked_constant_handler() { return handler<unlinked<LoadConstant, link_constant>>; }

Handler unary_handler(Op op, Source input) {
  const auto make = []<Op kOp, Source kInput> { return handler<unary<kOp, kInput>>; };
  if (op <= Op::dneg) return specialize(make, Between<Op::ineg, Op::dneg>{op}, Variable{input});
  return specialize(make, Between<Op::i2l, Op::i2s>{op}, Variable{input});
}

Handler binary_handler(Op op, Source lhs, Source rhs) {
  const auto among = [&](auto ops) {
    return specialize([]<Op kOp, Source kLhs, Source kRhs> { return handler<binary<kOp, kLhs, kRhs>>; }, ops,
                      Variable{lhs}, AnySource{rhs});
  };
  if (op <= Op::drem) return among(Between<Op::iadd, Op::drem>{op});
  if (op <= Op::lxor) return among(Between<Op::ishl, Op::lxor>{op});
  return among(Between<Op::lcmp, Op::dcmpg>{op});
}

}  // namespace tamp::interp
