// Matches the bytecode that javac writes for accessors and default constructors. None of it can throw once it
// is resolved, so no stack trace misses the frame.
#include "interp/trivial_methods.h"

#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method_selection.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/debugger.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp::interp {
namespace {

using Shape = Triviality::Shape;

constexpr size_t kLongestTrivialCode = 6;  // aload_0, iload_1, putfield, return

Triviality accessor(const Method& method, const Bytecode& access, Shape shape) {
  const Field* field = resolved_field(method, access);
  if (!field) return {Shape::NotYetKnown};
  if (shape == Shape::Setter && field->flags.is_volatile()) return {};
  if (shape == Shape::Getter && field->type != method.return_type) return {};
  return {shape, field};
}

Triviality constructor(const Method& method, const Bytecode& call) {
  const std::optional<CallTarget> target = resolved_call(method, call);
  if (!target) return {Shape::NotYetKnown};
  // Following only calls to superclasses rules out a cycle.
  if (target->method->holder != method.holder->super) return {};
  const Triviality inner = triviality_of(*target->method);
  return inner.field ? Triviality() : inner;
}

}  // namespace

Triviality triviality_of(const Method& method) {
  if (is_tracing() || debugger != nullptr || method.replacement != nullptr) return {};
  const Bytes code = method.code;
  if (code.empty() || code.size() > kLongestTrivialCode || method.flags.is_synchronized()) return {};
  const auto first = static_cast<Op>(code[0]);
  if (first == Op::return_) return {Shape::Empty};
  if (first != Op::aload_0 || method.flags.is_static()) return {};

  const Bytecode second = decode(code, 1);
  if (second.next_bci == static_cast<int>(code.size())) return {};
  const Bytecode third = decode(code, second.next_bci);
  if (second.op == Op::getfield && is_between(third.op, Op::ireturn, Op::areturn))
    return accessor(method, second, Shape::Getter);
  if (second.op == Op::invokespecial && third.op == Op::return_) return constructor(method, second);
  if (second.loads_local() && second.operand == 1 && third.op == Op::putfield &&
      decode(code, third.next_bci).op == Op::return_)
    return accessor(method, third, Shape::Setter);
  return {};
}

}  // namespace tamp::interp
