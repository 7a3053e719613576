#include "runtime/classfile/flow.h"

#include "runtime/classfile/constant_table.h"
#include "runtime/classfile/descriptor.h"

namespace tamp {
namespace {

StackEffect effect_of_member(const Bytecode& bytecode, std::string_view descriptor) {
  const int receiver = has_receiver(bytecode.op) ? 1 : 0;
  if (bytecode.is_call()) return {receiver + parameter_slots(descriptor), kind_of(return_type(descriptor))};
  const Kind field = kind_of(type_of(descriptor.front()));
  if (bytecode.op == Op::getstatic || bytecode.op == Op::getfield) return {receiver, field};
  return {receiver + slot_count(field), Kind::Void};
}

}  // namespace

StackEffect stack_effect(const Bytecode& bytecode, const ConstantTable& constants) {
  if (bytecode.op == Op::ldc) return {0, constants.constant_kind(bytecode.operand)};
  if (bytecode.op == Op::multianewarray) return {bytecode.second, Kind::Reference};
  const OpInfo& effect = info(bytecode.op);
  if (effect.pops == "*" || effect.pushes == "*")
    return effect_of_member(bytecode, constants.text(constants.member_descriptor_index(bytecode.operand)));

  int popped_slots = 0;
  for (const char letter : effect.pops) popped_slots += slot_count(type_of(letter));
  return {popped_slots, effect.pushes.empty() ? Kind::Void : kind_of(type_of(effect.pushes.front()))};
}

}  // namespace tamp
