// Real calls. See calling_convention.h.

#include "jit/templates/bytecodes/templates.h"
#include "jit/x64/emit/calls.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/flow.h"

namespace tamp::jit::templates {
namespace {

enum class Passing : uint8_t {
  Usual,
  WithMethod,  // that lies above the arguments, and goes to rax
  InMemory,    // all in Thread::arguments
};

// Pops `slots` of arguments into place, and saves all other values in the frame.
void pass_arguments(Context& c, int slots, Passing passing) {
  const int first = c.frame.size() - slots - (passing == Passing::WithMethod ? 1 : 0);
  const int in_registers = passing == Passing::InMemory ? 0 : kRegisterArguments;
  c.frame.spill_below(first);
  ParallelMove moves;
  c.frame.for_each_slot(first, c.frame.size(), [&](int slot) {
    const int argument = slot - first;
    const Location to = argument == slots         ? Location::reg(kRax)
                        : argument < in_registers ? Location::reg(kArgumentRegisters[argument])
                                                  : Location::argument(argument);
    moves.add(to, c.frame.at(slot)->location());
  });
  moves.emit(c.as);
  c.frame.resize(first);
  c.frame.forget_registers();
}

void take_result(Context& c, std::string_view descriptor) {
  const std::string_view returned = return_descriptor(descriptor);
  const Type type = type_of(returned.front());
  if (type == Type::Void) return;
  const Kind kind = kind_of(type);
  const Reg result = registers_for(kind) == kXmmRegisters ? kXmm0 : kRax;
  c.as.move(result, kRax);
  c.frame.replace(0, kind, result, facts_of(returned));
}

// `look_up` takes the call and where an exception goes, and puts the Method in rax.
template <typename LookUp>
void call_virtual(Context& c, const CallTarget& target, LookUp look_up) {
  Value* receiver = c.frame.first_argument(target.method->argument_slots);
  pass_arguments(c, target.method->argument_slots, Passing::Usual);
  const Label if_thrown = c.exception_target();
  c.null_check_by(receiver, kArgumentRegisters[0], layout::kClass, [&] {
    look_up({c.method(), c.bytecode().bci, target}, if_thrown);
  });
  emit::call_selected(c, if_thrown);
  take_result(c, target.method->descriptor.text());
}

}  // namespace

void call_direct(Context& c, const Method& callee) {
  pass_arguments(c, callee.argument_slots, Passing::Usual);
  emit::call_direct(c, callee, c.exception_target());
  take_result(c, callee.descriptor.text());
}

void call_shortcut(Context& c, const Method& callee) {
  pass_arguments(c, callee.argument_slots, Passing::InMemory);
  const Label declined = c.as.new_label();
  const Label done = c.as.new_label();
  emit::try_shortcut(c.as, callee, declined);
  c.as.bind(done);
  {
    const SlowPath slow(c, declined);
    emit::call_instead_of_shortcut(c, callee, c.exception_target());
    c.as.jmp(done);
  }
  take_result(c, callee.descriptor.text());
}

void call_through_table(Context& c, const CallTarget& target) {
  call_virtual(c, target, [&](const emit::VirtualCall& call, Label if_thrown) {
    emit::look_up_in_table(c, call, if_thrown);
  });
}

void call_through_cache(Context& c, const CallTarget& target) {
  const InlineCache& cache = c.scope().profile.cache_at(c.bytecode().bci);
  call_virtual(c, target, [&](const emit::VirtualCall& call, Label if_thrown) {
    emit::look_up_in_cache(c, call, cache, if_thrown);
  });
}

void call_method_on_top(Context& c, int slots, std::string_view descriptor) {
  pass_arguments(c, slots, Passing::WithMethod);
  emit::call_selected(c, c.exception_target());
  take_result(c, descriptor);
}

// The runtime resolves the call and selects its target each time.
void call_selected_by_runtime(Context& c, std::string_view descriptor) {
  const bool takes_object = has_receiver(c.bytecode().op);
  const int slots = parameter_slots(descriptor) + (takes_object ? 1 : 0);
  c.try_runtime<runtime::callee>(
      c.method(), c.bytecode().bci,
      takes_object ? c.frame.first_argument(slots)->location() : Location::constant(0));
  c.take_metadata_result(0);
  pass_arguments(c, slots, Passing::WithMethod);
  if (slots < kRegisterArguments)
    c.as.load(kArgumentRegisters[slots], argument_address(slots));  // any appendix
  emit::call_selected(c, c.exception_target());
  take_result(c, descriptor);
}

}  // namespace tamp::jit::templates
