// Templates for instructions whose symbolic reference was not resolved at compile time: they had never run.
// The runtime resolves them each time, until that has happened often enough to compile the method again.

#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "jit/x64/method_compiler.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/constant_pool.h"

namespace tamp::jit {

void MethodCompiler::unresolved_instruction() {
  const Op op = bytecode().op;
  const bool tests_type = op == Op::checkcast || op == Op:: instanceof ;
  if (!tests_type && expects_not_to_run()) return leave_to_interpreter(ExitReason::Unreached);
  escape_from(scope_->first_operand());
  if (tests_type) return unresolved_type_test();
  frame_.clobber_all();  // resolving may run a class loader or an initialiser
  count_unresolved_use();

  Method& method = scope_->method;
  const ConstantPool& pool = *method.holder->constants;
  if (bytecode().is_call()) {
    const std::string_view descriptor = pool.member_descriptor(bytecode().operand).text();
    const bool has_receiver = op != Op::invokestatic && op != Op::invokedynamic;
    call_selected_by_runtime(parameter_slots(descriptor) + (has_receiver ? 1 : 0), descriptor);
  } else if (op == Op::ldc) {
    try_runtime<runtime::constant>(method, bytecode().bci);
    runtime_result(0, pool.constant_kind(bytecode().operand));
  } else if (op == Op::new_ || op == Op::anewarray) {
    try_runtime<runtime::named_class>(method, bytecode().bci);
    const Value* type = metadata_result(0);
    if (op == Op::new_)
      try_runtime<runtime::new_object>(type);
    else
      try_runtime<runtime::new_array>(type, frame_.top(1));
    runtime_result(op == Op::new_ ? 1 : 2, Kind::Reference, arena.create(Facts{.non_null = true}));
  } else {
    unresolved_field(type_of(pool.member_descriptor(bytecode().operand).text().front()));
  }
}

// An exit leaves a note, so one that did not lead to resolution, because that throws, is not made again.
bool MethodCompiler::expects_not_to_run() const {
  return scope_->speculates && !scope_->profile.has(bytecode().bci, Note::Reached);
}

// Running each such instruction once, as an initialiser does, is not often.
void MethodCompiler::count_unresolved_use() {
  if (JitRecord::of(method_).recompilations >= tuning::kMaxRecompilations) return;
  code_.unresolved_countdown =
      std::max(code_.unresolved_countdown, tuning::kUnresolvedUsesBeforeRecompiling) + 1;
  as_.sub(metadata_field(code_.unresolved_countdown), 1);
  as_.js(cold_exit(ExitReason::NowResolved));
}

// Null passes without resolving the class.
void MethodCompiler::unresolved_type_test() {
  const bool leaves = expects_not_to_run();
  if (!leaves) frame_.clobber_all();
  const Gp object = frame_.load_gp(frame_.top());
  const Reg answer = frame_.temporary();
  as_.move_immediate(answer, 0);
  as_.test(object, object);
  if (leaves) {
    as_.jnz(cold_exit(ExitReason::Unreached));
  } else {
    const Label done = as_.new_label();
    as_.jz(done);
    count_unresolved_use();
    try_runtime<runtime::named_class>(scope_->method, bytecode().bci);
    if (bytecode().op == Op::checkcast)
      try_runtime<runtime::check_cast>(object, kScratch);
    else
      call_runtime<runtime::is_instance>(object, kScratch);
    as_.move(answer, kR11);
    as_.bind(done);
  }
  if (bytecode().op == Op:: instanceof) frame_.replace(1, Kind::Int, answer, facts_of(Type::Boolean));
}

// For all that is known, the field is volatile.
void MethodCompiler::unresolved_field(Type type) {
  const Op op = bytecode().op;
  const bool stores = op == Op::putfield || op == Op::putstatic;
  const bool has_object = op == Op::getfield || op == Op::putfield;
  if (stores && type == Type::Boolean) narrow(type);
  try_runtime<runtime::field_offset>(scope_->method, bytecode().bci);
  Value* offset = runtime_result(0, Kind::Int);
  if (!has_object) {
    try_runtime<runtime::static_holder>(scope_->method, bytecode().bci);
    runtime_result(0, Kind::Reference, arena.create(Facts{.non_null = true}));
  }
  // The operands are the object if any, the value if any, the offset, and the mirror if there is no object.
  const int operands = stores ? 3 : 2;
  Value* holder = frame_.top(has_object ? operands - 1 : 0);
  null_check(holder);
  const Gp base = frame_.load_gp(holder);
  const Mem address = x86::ptr(base, gp64(frame_.load(offset)));
  if (stores) {
    Value* content = frame_.top(has_object ? 1 : 2);
    if (type == Type::Reference) write_barrier(nullptr, address, content, /*may_have_cards=*/false);
    store_as(type, address, storable(type, content));
    full_fence();
    frame_.pop(operands);
  } else {
    const Reg result = frame_.temporary(kind_of(type));
    load_as(type, result, address);
    frame_.replace(operands, kind_of(type), result, facts_of(type));
  }
}

}  // namespace tamp::jit
