// Templates that test the class of an object.

#include "jit/x64/emit/types.h"
#include "jit/plan/callees.h"
#include "jit/templates/bytecodes/templates.h"

namespace tamp::jit::templates {
namespace {

Facts with_type(Facts facts, KnownType known) {
  if (facts.is_exact || (!known.is_exact && facts.type != nullptr && known.type->is_interface()))
    return facts;
  facts.type = known.type;
  facts.is_exact = known.is_exact || has_no_subtypes(*known.type);
  return facts;
}

// Where one class has always passed, guessing that class is as quick, and tells later calls their target.
Class* class_to_guess(Context& c, const Value& object, const Class& type) {
  if (!c.scope().speculates || has_no_subtypes(type) || object.facts->is_exact) return nullptr;
  Class* usual = only_class_in(c.scope().profile.cache_at(c.bytecode().bci), c.dependencies);
  return usual != nullptr && usual->is_subtype_of(type) ? usual : nullptr;
}

void branch_on_instance(Context& c, Class& type, int operands, Op branch) {
  Value* object = c.frame.top();
  Facts instance = with_type(*object->facts, {&type});
  instance.non_null = true;
  fuse_with_branch(c, branch == Op::ifne
                          ? Condition{CondCode::kEqual, operands, object, instance, *object->facts}
                          : Condition{CondCode::kNotEqual, operands, object, *object->facts, instance});
}

}  // namespace

void learn_type(Context& c, Value* object, KnownType known) {
  c.frame.learn(object, with_type(*object->facts, known));
}

void compare_class(Context& c, Value* object, const Class& type) {
  const Reg reg = c.frame.load(object);
  c.null_check_by(object, reg, layout::kClass, [&] { emit::compare_class(c.as, reg, type); });
}

void check_cast(Context& c) {
  Value* object = c.frame.top();
  if (object->is_null()) return;
  Class* type = resolved_class(c.method().version(), c.bytecode().operand);
  if (type == nullptr) return unresolved_instruction(c);
  if (object->facts->known_type().is_instance_of(*type) == true) return;
  if (object->is_constant) return c.try_runtime<runtime::check_cast>(object->location(), *type);

  Class* guess = class_to_guess(c, *object, *type);
  const Reg reg = c.frame.load(object);
  const Reg spare = guess == nullptr && type->is_interface() ? c.frame.temporary() : kNoRegister;
  const Bypass bypass(c, reg, object->facts->nullness());
  if (guess != nullptr) {
    emit::compare_class(c.as, reg, *guess);
    c.as.jne(c.guard_failure(ExitReason::UnexpectedClass, object));
    learn_type(c, object, {.type = guess, .is_exact = true});
  } else {
    emit::test_instance(c, reg, Nullness::NotNull, *type, spare);
    c.as.jne(c.cold_throw<runtime::check_cast>(reg, *type));
    learn_type(c, object, {type});
  }
}

void instance_of(Context& c) {
  if (c.frame.top()->is_null()) return c.frame.replace(1, c.frame.int_constant(0));
  Class* type = resolved_class(c.method().version(), c.bytecode().operand);
  if (type == nullptr) return unresolved_instruction(c);
  test_instance(c, *type, 1);
}

// Usually a branch follows, and the two become one.
void test_instance(Context& c, Class& type, int operands) {
  Value* object = c.frame.top();
  const std::optional<bool> known =
      object->is_null() ? false : object->facts->known_type().is_instance_of(type);
  if (known == false || (known == true && object->facts->non_null))
    return c.frame.replace(operands, c.frame.int_constant(*known ? 1 : 0));

  const Reg reg = c.frame.load(object);
  const Reg result = c.frame.temporary();
  emit::test_instance(c, reg, object->facts->nullness(), type, result);
  if (const Op next = c.scope().lookahead().op; next == Op::ifeq || next == Op::ifne)
    return branch_on_instance(c, type, operands, next);
  c.as.sete(gp32(result).r8());
  c.as.movzx(gp32(result), gp32(result).r8());
  c.frame.replace(operands, Kind::Int, result, facts_of(Type::Boolean));
}

}  // namespace tamp::jit::templates
