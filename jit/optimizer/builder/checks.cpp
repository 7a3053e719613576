#include "jit/optimizer/builder/checks.h"

#include "jit/optimizer/builder/accesses.h"
#include "jit/optimizer/builder/exceptions.h"
#include "jit/optimizer/graph/inference.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/plan/callees.h"
#include "runtime/vm/debugger.h"

namespace tamp::jit::optimizer {
namespace {

Node* check(Parser& p, const Condition& condition, ExitReason reason, Service error,
            std::initializer_list<Node*> arguments = {}) {
  if (!p.scope->has(Note::Threw)) return p.guard(condition, reason);
  if (debugger != nullptr) return p.guard(condition, ExitReason::Debugger);
  p.state_before_bytecode();  // the way to a handler will overwrite the operands
  const auto [passed, failed] = p.fork(condition, 1 - tuning::kExceptionChance);
  p.resume(failed);
  raise(p, error, arguments);
  p.resume(passed);
  return p.anchor();
}

bool is_certain(Builder& b, const Condition& condition) {
  const Node model{.op = Opcode::Guard, .test = condition.test, .bits = condition.bits};
  return decide(*b.graph.create(model, {condition.left, condition.right})) == true;
}

}  // namespace

Node* check_null(Parser& p, Node* object) {
  if (object->facts.non_null) return object;
  Node* proof = check(p, {kNotEqual, object, p.graph.null()}, ExitReason::NullCheck, Service::NullPointer);
  return p.refine(object, proof, {.non_null = true});
}

Node* check_divisor(Parser& p, Node* divisor) {
  const Condition is_not_zero{kNotEqual, divisor, p.graph.integer(divisor->kind, 0)};
  return check(p, is_not_zero, ExitReason::DivisorCheck, Service::DivisionByZero);
}

Node* check_bounds(Parser& p, Node* array, Node* index) {
  return check(p, {kBelow, index, length_of(p, array)}, ExitReason::BoundsCheck, Service::IndexOutOfBounds,
               {array, index});
}

Node* check_array_length(Parser& p, Class& array_class, Node* length) {
  return check(p, {kNotLess, length, p.integer(0)}, ExitReason::BoundsCheck, Service::NegativeArraySize,
               {p.integer(static_cast<jint>(array_class.address())), length});
}

// Most arrays have the very class that is declared for them, and a test of that can leave a loop.
void check_array_store(Parser& p, Node* array, Node* element) {
  const Condition fits{{Relation::CanStore}, array, element};
  if (is_certain(p, fits)) return;
  Class* declared = array->facts.type;
  if (declared != nullptr && declared->component != nullptr && may_guess(p) &&
      element->facts.known_type().is_instance_of(*declared->component) == true) {
    guard_class(p, array, *declared, ExitReason::UnexpectedClass);
  } else {
    check(p, fits, ExitReason::StoreCheck, Service::ArrayStore, {element});
  }
}

// Where one class has always passed, guessing that class is as quick, and tells later calls their target.
void parse_cast(Parser& p) {
  Node* object = p.pop();
  Class* type = resolved_class(p.scope->method.version(), p.bytecode().operand);
  if (type == nullptr) {  // null passes without resolving the class
    p.guard({kEqual, object, p.graph.null()}, ExitReason::Unreached);
    return p.push(p.graph.null());
  }
  const Condition passes = p.about_class(Relation::IsNullOrInstance, object, *type);
  if (is_certain(p, passes)) return p.push(object);
  Class* usual = only_class_in(p.scope->profile.cache_at(p.bytecode().bci), p.dependencies);
  if (usual != nullptr && usual->is_subtype_of(*type) && may_guess(p) && !has_no_subtypes(*type)) {
    Node* proof =
        p.guard(p.about_class(Relation::IsNullOrHasClass, object, *usual), ExitReason::UnexpectedClass);
    return p.push(p.refine(object, proof, {.type = usual, .is_exact = true}));
  }
  Node* proof = check(p, passes, ExitReason::CastCheck, Service::ClassCast,
                      {object, p.integer(static_cast<jint>(type->address()))});
  p.push(p.refine(object, proof, Facts::instance_of(*type)));
}

Node* guard_class(Builder& b, Node* object, Class& type, ExitReason reason, const Class* verified) {
  const bool is_only_choice =
      (object->facts.type == &type || verified == &type) && !type.is_array() && type.no_subclass.holds();
  Node* proof = is_only_choice
                    ? b.guard(b.about_class(Relation::HasNoSubclass, object, type), ExitReason::Subclassed)
                    : b.guard(b.about_class(Relation::HasClass, object, type), reason);
  return b.refine(object, proof, Facts::exactly(type));
}

bool may_guess(const Builder& b) {
  return b.scope->speculates && !b.scope->has(Note::GuardFailed) && !b.scope->has(Note::Threw);
}

void ensure_initialized(Parser& p, Class& type) {
  if (type.is_initialized()) return;
  // Whoever called a static method of the class has seen to it.
  for (const Scope* scope = p.scope; scope != nullptr; scope = scope->caller) {
    if (scope->method.holder == &type && scope->method.flags.is_static()) return;
  }
  add_call(p, {.op = Opcode::Initialize, .bits = bits_of(&type)}, {});
}

}  // namespace tamp::jit::optimizer
