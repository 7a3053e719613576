#include "runtime/vm/linking/resolution/selection_failures.h"

#include "runtime/classfile/names.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/lookup.h"
#include "runtime/meta/method.h"
#include "runtime/object/object.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/linking/linkage_errors.h"

namespace tamp {
namespace {

struct SelectionFailure : Method {
  Method* resolved;
  Method* selected;
};

// Only an interface call insists on a public method (JVMS 6.5, invokeinterface), but a virtual call may come
// through the same slot.
bool is_interface_call(const Thread& thread, const Method& resolved) {
  const StackWalk caller(thread);  // the walk leaves out the stand-in
  if (caller.done() || !caller->method->has_code()) return resolved.holder->is_interface();
  const Bytecode call = decode(caller->method->code, caller->bci);
  if (call.op != Op::invokestatic) return call.op == Op::invokeinterface;
  return caller->method->constants().member_name(call.operand) == "linkToInterface";
}

std::string abstract_prefix(const Method& method) { return method.flags.is_abstract() ? "abstract " : ""; }

Thrown throw_abstract(Thread& thread, const Class& receiver, const Method& resolved, const Method* selected) {
  std::string message = fmt::format(
      "Receiver class {} does not define or inherit an implementation of the resolved method '{}{}' of {} "
      "{}.",
      receiver.java_name(), abstract_prefix(resolved),
      java_method_signature(resolved.name.text(), resolved.descriptor.text()), resolved.holder->kind_name(),
      resolved.holder->java_name());
  if (selected && selected != &resolved)
    message +=
        fmt::format(" Selected method is '{}{}'.", abstract_prefix(*selected), selected->java_signature());
  return thread.raise(JavaError::AbstractMethod, message);
}

Result<Slot> fail_selection(Thread& thread, Method& method, Slot* arguments) {
  const auto& failure = static_cast<SelectionFailure&>(method);
  const Class& receiver = arguments[0].as<Object*>()->type();
  const Method& resolved = *failure.resolved;
  Method* selected = failure.selected;
  if (!selected) {
    TRY(check_no_rival_defaults(thread, receiver, resolved));
  } else if (!selected->flags.is_public() && is_interface_call(thread, resolved)) {
    return raise(thread, JavaError::IllegalAccess, "'{}'",
                 java_method_signature(fmt::format("{}.{}", receiver.java_name(), method.name.text()),
                                       method.descriptor.text()));
  } else if (!selected->flags.is_abstract()) {
    return invoke(thread, *selected, arguments);
  }
  return throw_abstract(thread, receiver, resolved, selected);
}

}  // namespace

Method& new_selection_failure(const Class& type, Method& resolved, Method* selected) {
  auto& failure = *type.owner->metadata.create<SelectionFailure>();
  failure.resolved = &resolved;
  failure.selected = selected;
  failure.holder = resolved.holder;
  failure.name = resolved.name;
  failure.descriptor = resolved.descriptor;
  failure.argument_slots = resolved.argument_slots;
  failure.return_type = resolved.return_type;
  failure.flags.bits = AccessFlags::kPublic | AccessFlags::kNative | AccessFlags::kSynthetic;
  failure.is_hidden = failure.is_selection_failure = true;
  failure.native = fail_selection;
  return failure;
}

Result<void> check_no_rival_defaults(Thread& thread, const Class& type, const Method& resolved) {
  std::string rivals;
  for (const Method* method : most_specific_methods(type, resolved.name, resolved.descriptor))
    if (!method->flags.is_abstract())
      rivals += fmt::format(" {}.{}", method->holder->name.text(), method->name.text());
  if (rivals.empty()) return {};
  return raise(thread, JavaError::IncompatibleClassChange, "Conflicting default methods:{}", rivals);
}

}  // namespace tamp
