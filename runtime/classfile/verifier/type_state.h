// The types of the locals and operands before one instruction, and the words for what is wrong with them.
// Invariant: a long or double is followed by its second half, in the locals and on the stack alike.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/classfile/verifier/type_checker.h"
#include "runtime/classfile/verifier/verification_type.h"

namespace tamp {

// A view of a stack map frame. The locals that it leaves out are Top.
struct TypeFrame {
  std::span<const VerificationType> locals;
  std::span<const VerificationType> stack;
  bool is_this_uninitialized;
};

// A failed Result means that there is a `rejection`, or else that the hierarchy has failed.
class TypeState {
 public:
  static constexpr std::string_view kBadOperand = "Bad type on operand stack";

  explicit TypeState(const ClassToVerify& type) : class_(type), class_types_(type.constants.size()) {}

  void start_method(const MethodToVerify& method);  // with the frame that its descriptor implies
  void move_to(int bci) { bci_ = bci; }

  TypeFrame frame() const { return {locals_, stack_, is_this_uninitialized_}; }
  void become(const TypeFrame& frame);
  // Rejects with `complaint`, in which {} is `target_bci`, unless `source` is assignable to `target`.
  Result<void> check_assignable(const TypeFrame& source, const TypeFrame& target, std::string_view complaint,
                                int target_bci);
  // Whether the locals may have changed since this was last asked.
  bool take_locals_changed() { return std::exchange(locals_changed_, false); }

  Result<void> push(VerificationType type);
  Result<VerificationType> pop(VerificationType expected,
                               std::string_view complaint = kBadOperand);  // gives the actual type
  Result<VerificationType> pop_reference();                                // initialised or not
  Result<void> shuffle(std::string_view pops, std::string_view pushes);    // as the opcode table spells them

  Result<VerificationType> local(int index, Kind kind);
  Result<void> set_local(int index, VerificationType type);
  void initialize(VerificationType uninitialized, VerificationType initialized);

  VerificationType class_type(int index);  // of a Class entry
  VerificationType own_type() const { return VerificationType::named(class_.name); }

  [[gnu::cold]] Thrown reject(std::string_view complaint,
                              std::string_view reason = "Error exists in the bytecode");
  [[gnu::cold]] Thrown reject_format(std::string_view complaint);
  // `place` is like "stack[0]".
  [[gnu::cold]] Thrown reject_type(std::string_view complaint, VerificationType found, std::string_view place,
                                   std::string_view wanted);
  [[gnu::cold]] Thrown reject_popped(std::string_view complaint, VerificationType found,
                                     std::string_view wanted);
  std::optional<Rejection> rejection;

 private:
  Result<VerificationType> pop_slot();
  Result<void> check_local_index(int index, int slots);
  Result<std::string> find_mismatch(const TypeFrame& source, const TypeFrame& target);

  const ClassToVerify& class_;
  std::vector<VerificationType> class_types_;  // by constant pool index; Top until needed
  const MethodToVerify* method_ = nullptr;
  int bci_ = 0;

  std::vector<VerificationType> locals_;
  std::vector<VerificationType> stack_;
  bool is_this_uninitialized_ = false;
  bool locals_changed_ = false;
};

// Appends a type, and its second half if it has one.
inline void append_type(std::vector<VerificationType>& types, VerificationType type) {
  types.push_back(type);
  if (type.is_wide()) types.emplace_back(VerificationType::SecondHalf);
}

}  // namespace tamp
