// Applies one instruction to the type state (JVMS 4.10.1.9). Where control goes next is the caller's concern.
#pragma once

#include "runtime/classfile/verifier/type_state.h"

namespace tamp {

class InstructionChecker {
 public:
  InstructionChecker(const ClassToVerify& type, const MethodToVerify& method, TypeState& state)
      : class_(type), constants_(type.constants), method_(method), state_(state) {}

  Result<void> check(const Bytecode& bytecode);

 private:
  Result<void> check_by_table(Op op);
  Result<void> check_store(const Bytecode& store);
  Result<void> check_constant(const Bytecode& ldc);
  Result<void> check_return(Op op);

  Result<VerificationType> pop_array(Op op);
  Result<void> check_array_load(Op op);
  Result<void> check_array_store(Op op);
  Result<void> check_new(const Bytecode& bytecode);
  Result<void> check_new_array(const Bytecode& bytecode);

  Result<void> check_field(const Bytecode& access);
  Result<void> check_call(const Bytecode& call);
  Result<void> check_call_operands(const Bytecode& call);
  Result<void> check_receiver(const Bytecode& call);
  Result<void> check_special_class(const Bytecode& call, VerificationType named);
  Result<void> check_constructor_call(const Bytecode& call);
  Result<void> check_protected(const Bytecode& access, VerificationType receiver);

  Result<void> expect_entry(int index, std::initializer_list<Tag> tags);
  Result<VerificationType> class_operand(const Bytecode& bytecode);
  VerificationType named_class(const Bytecode& access) {
    return state_.class_type(constants_.member_class_index(access.operand));
  }
  std::string_view name_of(const Bytecode& access) const {
    return constants_.text(constants_.member_name_index(access.operand));
  }
  std::string_view descriptor_of(const Bytecode& access) const {
    return constants_.text(constants_.member_descriptor_index(access.operand));
  }

  const ClassToVerify& class_;
  const ConstantTable& constants_;
  const MethodToVerify& method_;
  TypeState& state_;
};

}  // namespace tamp
