// Translates the bytecodes that use fields, arrays and classes, and calls. Nothing is resolved here.
#include <algorithm>

#include "interp/translation/method_translator.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/flow.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::interp {

void MethodTranslator::field_access(const Bytecode& bytecode) {
  const Kind kind = kind_of_letter(constants_.text(constants_.member_descriptor_index(bytecode.operand))[0]);
  const Handler unlinked = unlinked_field_handler(bytecode.op);
  if (bytecode.op == Op::getstatic) {
    stack_.push_result(code_.emit<GetStatic>(unlinked), kind);
  } else if (bytecode.op == Op::putstatic) {
    const Location value = stack_.pop(kind);
    auto& instruction = code_.emit<PutStatic>(unlinked);
    instruction.first_source = value.source;
    instruction.value = value.input;
  } else if (bytecode.op == Op::getfield) {
    const Location object = stack_.pop_variable(Kind::Reference);
    auto& instruction = code_.emit<GetField>(unlinked);
    instruction.first_source = object.source;
    instruction.object = object.input;
    stack_.push_result(instruction, kind);
  } else {
    const Location value = stack_.pop(kind);
    const Location object = stack_.pop_variable(Kind::Reference);
    auto& instruction = code_.emit<PutField>(unlinked);
    instruction.first_source = object.source;
    instruction.object = object.input;
    instruction.second_source = value.source;
    instruction.value = value.input;
  }
}

void MethodTranslator::array_load(Type type) {
  const Location index = stack_.pop(Kind::Int);
  const Location array = stack_.pop_variable(Kind::Reference);
  auto& instruction = code_.emit<Binary>(array_load_handler(type, array.source, index.source));
  instruction.lhs = array.input;
  instruction.rhs = index.input;
  stack_.push_result(instruction, kind_of(type));
}

void MethodTranslator::array_store(const Bytecode& bytecode) {
  const Type type = array_access_type(bytecode.op);
  if (type == Type::Reference) record_class(bytecode.bci);
  const Location value = stack_.pop(kind_of(type));
  const Location index = stack_.pop(Kind::Int);
  const Location array = stack_.pop_variable(Kind::Reference);
  auto& instruction = code_.emit<ArrayStore>(array_store_handler(type, index.source, value.source));
  instruction.array = array.input;
  instruction.index = index.input;
  instruction.value = value.input;
}

void MethodTranslator::allocate(const Bytecode& bytecode) {
  WithClass* instruction = nullptr;
  if (bytecode.op == Op::new_) {
    instruction = &code_.emit<WithClass>(unlinked_new_handler());
  } else if (bytecode.op == Op::multianewarray) {
    stack_.settle();
    stack_.drop(bytecode.second);
    instruction = &code_.emit<WithClass>(multi_array_handler());
    instruction->input = operand_offset(stack_.depth());
  } else {
    const Input length = stack_.pop_variable(Kind::Int).input;
    instruction = &code_.emit<WithClass>(unlinked_new_array_handler());
    instruction->input = length;
    if (bytecode.op == Op::newarray) {
      instruction->type = &primitive_array_class(new_array_type(bytecode.operand));
      instruction->handler = new_array_handler();
    }
  }
  stack_.forget_accumulators();
  stack_.push_result(*instruction, Kind::Reference);
}

void MethodTranslator::type_test(const Bytecode& bytecode) {
  record_class(bytecode.bci);
  const Location object = stack_.pop_variable(Kind::Reference);
  auto& instruction = code_.emit<WithClass>(unlinked_type_test_handler());
  instruction.first_source = object.source;
  instruction.input = object.input;
  stack_.push_result(instruction, pushed_kind(bytecode.op));
}

// Of the top operand.
void MethodTranslator::record_class(int bci) {
  const int top = stack_.depth() - 1;
  if (!profile_ || stack_.is_constant(top)) return;
  auto& instruction = code_.emit<RecordClass>(record_class_handler());
  instruction.input = stack_.slot_of(top);
  instruction.cache = &profile_->cache_at(bci);
}

void MethodTranslator::consume_object(Handler handler) {
  const Location object = stack_.pop_variable(Kind::Reference);
  code_.emit<Consumer>(handler).input = object.input;
  stack_.forget_accumulators();
}

void MethodTranslator::call(const Bytecode& bytecode) {
  const std::string_view descriptor = constants_.text(constants_.member_descriptor_index(bytecode.operand));
  int slots = has_receiver(bytecode.op) ? 1 : 0;
  auto parameter = Parameters(descriptor).begin();
  for (; parameter != Parameters::end(); ++parameter) slots += slot_count(type_of(parameter.rest[0]));
  const int first = stack_.depth() - slots;
  const SlotOffset receiver = has_receiver(bytecode.op) ? stack_.slot_of(first) : operand_offset(first);
  const std::span<const Copy> copies = stack_.settle_leaving_copies();
  const Kind result = kind_of_letter(parameter.rest[1]);

  auto& instruction = code_.emit<Call>(unlinked_call_handler());
  instruction.arguments = operand_offset(first);
  instruction.receiver = receiver;
  instruction.copy_count = copies.size();
  std::copy(copies.begin(), copies.end(), instruction.copies);
  instruction.result_slots = slot_count(result);
  stack_.drop(slots);
  stack_.forget_accumulators();
  stack_.push_result(instruction, result);
}

}  // namespace tamp::interp
