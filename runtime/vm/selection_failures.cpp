#include "runtime/vm/selection_failures.h"

#include "runtime/classfile/names.h"
#include "runtime/object/class.h"
#include "runtime/object/class_loader.h"
#include "runtime/object/lookup.h"
#include "runtime/object/method.h"
#include "runtime/object/object.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/linkage_errors.h"
#include "runtime/vm/stack_walk.h"

namespace tamp {
namespace {

struct SelectionFailure : Method {
  Method* resolved;
  Method* selected;
};

bool was_called_by_invokevirtual(const Thread& thread) {
  const StackWalk walk(thread);  // it starts at the caller, since it leaves out the stand-in
  return !walk.done() && walk->method->has_code() &&
         decode(walk->method->code, walk->bci).op == Op::invokevirtual;
}

Result<Slot> fail_selection(Thread& thread, Method& method, Slot* arguments) {
  const auto& failure = static_cast<SelectionFailure&>(method);
  const Class& receiver = arguments[0].as<Object*>()->type();
  Method* selected = failure.selected;
  if (!selected || selected->flags.is_abstract())
    return throw_selection_error(thread, receiver, *failure.resolved, selected);

  // Only invokeinterface insists on a public method, but invokevirtual of an inherited interface method uses
  // the same slot.
  if (was_called_by_invokevirtual(thread)) return invoke(thread, *selected, arguments);
  return raise(thread, JavaError::IllegalAccess, "'{}'",
               java_method_signature(fmt::format("{}.{}", receiver.java_name(), method.name.text()),
                                     method.descriptor.text()));
}

std::string abstract_prefix(const Method& method) { return method.flags.is_abstract() ? "abstract " : ""; }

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

Thrown throw_selection_error(Thread& thread, const Class& receiver, const Method& resolved,
                             const Method* selected) {
  if (!selected) {
    std::string rivals;
    for (const Method* method : most_specific_methods(receiver, resolved.name, resolved.descriptor))
      if (!method->flags.is_abstract())
        rivals += fmt::format(" {}.{}", method->holder->name.text(), method->name.text());
    if (!rivals.empty())
      return raise(thread, JavaError::IncompatibleClassChange, "Conflicting default methods:{}", rivals);
  }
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

}  // namespace tamp
