// The state of one translation, which the files of this folder share.
// Invariant: all operands are settled at a jump and at the start of a block, so all paths agree on them.
#pragma once

#include <optional>

#include "interp/handlers/handlers.h"
#include "interp/translation/blocks.h"
#include "interp/translation/code_buffer.h"
#include "interp/translation/operand_stack.h"
#include "interp/translation/translator.h"

namespace tamp {
class ConstantPool;
}

namespace tamp::interp {

inline Kind kind_of_letter(char letter) { return kind_of(type_of(letter)); }
inline Kind popped_kind(Op op, int index) { return kind_of_letter(info(op).pops[index]); }
inline Kind pushed_kind(Op op) { return kind_of_letter(info(op).pushes[0]); }

class MethodTranslator {
 public:
  explicit MethodTranslator(Method& method);

  void translate_start();
  void reuse(const TranslatedCode& earlier);
  void need_entry(int bci, int depth);
  Translation finish(size_t header_bytes);

 private:
  static constexpr int kEndOfFlow = -1;

  // Those that return an int give the bci to go on with.
  void follow_flow(int bci);
  bool begin_block(Block& block);
  int translate(const Bytecode& bytecode);

  void hook(Handler handler);
  void constant(const Bytecode& bytecode);
  void pool_constant(int index);
  void increment(const Bytecode& bytecode);
  void unary(Op op);
  void binary(Op op);

  // control_flow.cpp
  std::optional<Bytecode> branch_after(const Bytecode& bytecode, Op first, Op last);
  int compare(const Bytecode& bytecode);
  int array_length(const Bytecode& bytecode);
  int simple_branch(const Bytecode& bytecode);
  int branch(const Bytecode& bytecode, Kind kind, Location rhs, std::optional<jint> if_unordered = {});
  Branch& emit_branch(int bci, Comparison comparison, Location lhs, Location rhs);
  int go_to(const Bytecode& jump);
  void emit_goto(int bci);
  void aim(Low<Instruction>& target, int bci);
  void switch_on(const Bytecode& bytecode);
  void jump_to_subroutine(const Bytecode& jsr);
  void return_from_subroutine(int local);
  void return_from_method();

  // objects.cpp
  void field_access(const Bytecode& bytecode);
  void array_load(Type type);
  void array_store(const Bytecode& bytecode);
  void allocate(const Bytecode& bytecode);
  void type_test(const Bytecode& bytecode);
  void record_class(int bci);
  void consume_object(Handler handler);
  void call(const Bytecode& bytecode);

  bool is_return(int bci) const { return info(static_cast<Op>(method_.code[bci])).flow == Flow::Return; }

  Method& method_;
  const ConstantPool& constants_;
  MethodProfile* profile_;  // null unless the code is to fill it
  const bool is_traced_;
  Blocks blocks_;
  CodeBuffer code_;
  OperandStack stack_;

  bool is_repeating_test_ = false;
  size_t end_of_increment_ = SIZE_MAX;  // where the block's latest iinc ends
};

}  // namespace tamp::interp
