// See calling_convention.h.
#include "jit/code/runtime_calls.h"
#include "jit/optimizer/backend/instructions.h"
#include "jit/x64/emit/calls.h"
#include "jit/x64/parallel_move.h"

namespace tamp::jit::optimizer {
namespace {

using Through = Callee::Through;

constexpr RegisterSet kAllRegisters = kGeneralRegisters | kXmmRegisters;

// A last input that only selects the method goes to rax.
void pass_arguments(Context& c, RegisterSet lost, int in_registers) {
  const Node& call = *c.node;
  const Through through = call.callee().through;
  c.registers.save(lost, call);
  ParallelMove moves;
  int slot = 0;
  for (Node* const& argument : call.inputs) {
    Location to = slot < in_registers ? Location::reg(kArgumentRegisters[slot]) : Location::argument(slot);
    if ((through == Through::Member || through == Through::Selection) && &argument == &call.inputs.back())
      to = Location::reg(kRax);
    if (through == Through::Downcall)
      to = Location::reg(call.callee().registers[&argument - call.inputs.data()]);
    moves.add(to, c.registers.location_of(*argument));
    slot += slot_count(argument->kind);
  }
  moves.emit(c.as);
  c.registers.forget(lost, call);
  c.end_vectors_of_api();
}

// If it declines, the real method runs, and keeps none of the registers that C++ does.
void call_shortcut(Context& c, const Method& method) {
  const Label declined = c.as.new_label();
  const Label done = c.as.new_label();
  pass_arguments(c, kAllRegisters & ~emit::kKeptByShortcuts, 0);
  emit::try_shortcut(c.as, method, declined);
  c.as.bind(done);

  const ColdPath cold(c.as, declined);
  const Allocation kept = c.registers.allocation();
  c.registers.save(emit::kKeptByShortcuts, *c.node);
  c.registers.forget(emit::kKeptByShortcuts, *c.node);
  emit::call_instead_of_shortcut(c, method, c.if_thrown());
  for (Reg reg = 0; reg < kRegisterCount; reg++) {
    if (kept.in_register[reg] != nullptr) c.registers.copy_to(reg, *kept.in_register[reg]);
  }
  c.registers.restore(kept);
  c.as.jmp(done);
}

void call_java(Context& c, const Callee& callee) {
  pass_arguments(c, kAllRegisters, kRegisterArguments);
  const Label if_thrown = c.if_thrown();
  const emit::VirtualCall call{*c.node->position->method, c.node->position->bci, callee.target};
  switch (callee.through) {
    case Through::Entry: return emit::call_direct(c, *callee.target.method, if_thrown);
    case Through::Table: emit::look_up_in_table(c, call, if_thrown); break;
    case Through::Cache: emit::look_up_in_cache(c, call, *callee.cache, if_thrown); break;
    case Through::Handle: emit::load_handle_target(c.as, kRax, kArgumentRegisters[0]); break;
    case Through::Member: emit::load_member_target(c.as, kRax, kRax); break;
    case Through::Selection: emit::look_up_member(c, if_thrown); break;
    case Through::Downcall: return emit::call_c_function(c, *callee.stub, if_thrown);
    case Through::Shortcut: break;
  }
  emit::call_selected(c, if_thrown);
}

void new_multi_array(Context& c) {
  const std::span<Node*> lengths = c.node->inputs.subspan(1);
  ParallelMove moves;
  for (int i = 0; i < std::ssize(lengths); i++)
    moves.add(Location::argument(i), c.registers.location_of(*lengths[i]));
  moves.emit(c.as);
  c.call_runtime<runtime::new_multi_array>(c.registers.location_of(*c.node->left()),
                                           static_cast<int>(lengths.size()));
}

}  // namespace

void emit_call(Context& c) {
  const Node& node = *c.node;
  if (node.callee().through == Through::Shortcut)
    call_shortcut(c, *node.callee().target.method);
  else
    call_java(c, node.callee());
  if (node.is_floating())
    c.as.move(c.registers.define(node), kRax);
  else if (is_value(node))
    c.registers.define_in(kRax);
}

void emit_rare_call(Context& c, Reg result) {
  const Callee& callee = c.node->callee();
  const Allocation before = c.registers.allocation();
  if (callee.through == Through::Shortcut)
    call_shortcut(c, *callee.target.method);
  else
    call_java(c, callee);
  if (result != kNoRegister) c.as.move(result, kRax);
  const Allocation& after = c.registers.allocation();
  for (Reg reg = 0; reg < kRegisterCount; reg++) {
    const Node* value = before.in_register[reg];
    if (value == nullptr || after.in_register[reg] == value) continue;
    if (after.in_cell.contains(*value) || value->is(Opcode::KeptConstant)) c.registers.copy_to(reg, *value);
  }
  c.registers.restore(before);
}

// One without a result always throws, and the next node takes its exception.
void emit_runtime_call(Context& c) {
  const Node& node = *c.node;
  const Reg result = is_value(node) ? c.registers.define(node) : kNoRegister;
  const auto input = [&](int index) { return c.registers.location_of(*node.inputs[index]); };
  switch (node.service()) {
    case Service::NewObject: c.call_runtime<runtime::new_object>(input(0)); break;
    case Service::NewMultiArray: new_multi_array(c); break;
    case Service::Copy: c.call_runtime<runtime::copy>(input(0)); break;
    case Service::NullPointer: return c.call_runtime<runtime::null_pointer>();
    case Service::DivisionByZero: return c.call_runtime<runtime::division_by_zero>();
    case Service::IndexOutOfBounds: return c.call_runtime<runtime::index_out_of_bounds>(input(0), input(1));
    case Service::ClassCast: return c.call_runtime<runtime::check_cast>(input(0), input(1));
    case Service::ArrayStore: return c.call_runtime<runtime::unfit_element>(input(0));
    case Service::NegativeArraySize: return c.call_runtime<runtime::new_array>(input(0), input(1));
  }
  c.as.jc(c.if_thrown());
  c.as.move(result, kR11);
}

}  // namespace tamp::jit::optimizer
