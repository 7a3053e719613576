// Templates for instructions whose symbolic reference was not resolved at compile time: they had never run.
// The runtime resolves them each time, until that has happened often enough to compile the method again.

#include <algorithm>

#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "jit/templates/bytecodes/templates.h"
#include "runtime/meta/constant_pool.h"

namespace tamp::jit::templates {
namespace {

// Running each such instruction once, as an initialiser does, is not often.
void count_unresolved_use(Context& c) {
  if (JitRecord::of(*c.code.method).recompilations >= tuning::kMaxRecompilations) return;
  int32_t& countdown = c.code.unresolved_countdown;
  countdown = std::max(countdown, tuning::kUnresolvedUsesBeforeRecompiling) + 1;
  c.as.sub(metadata_field(countdown), 1);
  c.as.js(c.guard_failure(ExitReason::NowResolved));
}

// Null passes without resolving the class.
void unresolved_type_test(Context& c) {
  const bool is_cast = c.bytecode().op == Op::checkcast;
  const Reg object = c.frame.load(c.frame.top());
  const Reg answer = c.frame.temporary();
  c.as.move_immediate(answer, 0);
  if (expects_not_to_run(c)) {
    c.as.test(gp64(object), gp64(object));
    c.as.jnz(c.guard_failure(ExitReason::Unreached));
  } else {
    const Bypass bypass(c, object, Nullness::MayBeNull);
    count_unresolved_use(c);
    c.try_runtime<runtime::named_class>(c.method(), c.bytecode().bci);
    if (is_cast)
      c.try_runtime<runtime::check_cast>(object, kScratch);
    else
      c.call_runtime<runtime::is_instance>(object, kScratch);
    c.as.move(answer, kR11);
  }
  if (!is_cast) c.frame.replace(1, Kind::Int, answer, facts_of(Type::Boolean));
}

void unresolved_allocation(Context& c) {
  c.try_runtime<runtime::named_class>(c.method(), c.bytecode().bci);
  const Location type = c.take_metadata_result(0)->location();
  const bool is_array = c.bytecode().op == Op::anewarray;
  if (is_array)
    c.try_runtime<runtime::new_array>(type, c.frame.top(1)->location());
  else
    c.try_runtime<runtime::new_object>(type);
  c.take_runtime_result(is_array ? 2 : 1, Kind::Reference, &kNotNull);
}

// For all that is known, the field is volatile.
void unresolved_field(Context& c, Type type) {
  const Op op = c.bytecode().op;
  const bool stores = op == Op::putfield || op == Op::putstatic;
  const bool has_object = op == Op::getfield || op == Op::putfield;
  if (stores && type == Type::Boolean) narrow(c, type);
  c.try_runtime<runtime::field_offset>(c.method(), c.bytecode().bci);
  Value* offset = c.take_runtime_result(0, Kind::Int);
  if (!has_object) {
    c.try_runtime<runtime::static_holder>(c.method(), c.bytecode().bci);
    c.take_runtime_result(0, Kind::Reference, &kNotNull);
  }
  // The operands are the object if any, the value if any, the offset, and the mirror if there is no object.
  const int operands = stores ? 3 : 2;
  Value* holder = c.frame.top(has_object ? operands - 1 : 0);
  c.null_check(holder);
  const Gp base = c.frame.load_gp(holder);
  const Mem address = x86::ptr(base, gp64(c.frame.load(offset)));
  if (stores) {
    store_value(c, type, address, c.frame.top(has_object ? 1 : 2), emit::StoreInto::Field);
    emit::full_fence(c.as);
    c.frame.pop(operands);
  } else {
    const Reg result = c.frame.temporary(kind_of(type));
    emit::load(c.as, type, result, address);
    c.frame.replace(operands, kind_of(type), result, facts_of(type));
  }
}

}  // namespace

void unresolved_instruction(Context& c) {
  const Bytecode& bytecode = c.bytecode();
  if (bytecode.op == Op::checkcast || bytecode.op == Op:: instanceof) return unresolved_type_test(c);
  if (expects_not_to_run(c)) return c.deoptimize(ExitReason::Unreached);
  count_unresolved_use(c);

  const ConstantPool& pool = c.method().constants();
  if (bytecode.is_call()) {
    call_selected_by_runtime(c, pool.member_descriptor(bytecode.operand).text());
  } else if (bytecode.op == Op::ldc) {
    c.try_runtime<runtime::constant>(c.method(), bytecode.bci);
    c.take_runtime_result(0, pool.constant_kind(bytecode.operand));
  } else if (bytecode.op == Op::new_ || bytecode.op == Op::anewarray) {
    unresolved_allocation(c);
  } else {
    unresolved_field(c, type_of(pool.member_descriptor(bytecode.operand).text().front()));
  }
}

// An exit leaves a note, so one that did not lead to resolution, because that throws, is not made again.
bool expects_not_to_run(const Context& c) {
  return c.scope().speculates && !c.scope().profile.has(c.bytecode().bci, Note::Reached);
}

}  // namespace tamp::jit::templates
