#include "interp/tracing/explanations.h"

#include <fmt/core.h>

#include "runtime/base/check.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/flow.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/method.h"

namespace tamp::interp {
namespace {

// The opcodes come in runs: each operator for each of its types.
std::string_view operator_of(Op op) {
  constexpr std::string_view kArithmetic[] = {"+", "-", "*", "/", "%"};
  constexpr std::string_view kBitwise[] = {"<<", ">>", ">>>", "&", "|", "^"};
  return op <= Op::drem ? kArithmetic[(op - Op::iadd) / 4] : kBitwise[(op - Op::ishl) / 2];
}

std::string explain_branch(const Bytecode& branch, const FrameView& view) {
  constexpr std::string_view kRelations[] = {"==", "!=", "<", ">=", ">", "<="};
  const bool tests_null = branch.op >= Op::ifnull;
  const std::string_view relation =
      kRelations[tests_null ? branch.op - Op::ifnull : (branch.op - Op::ifeq) % std::size(kRelations)];
  if (info(branch.op).pops.size() == 2) {
    return fmt::format("pop two; go to {} if {} {} {}", branch.operand, view.operand_text(1), relation,
                       view.operand_text(0));
  }
  return fmt::format("pop one; go to {} if {} {} {}", branch.operand, view.operand_text(0), relation,
                     tests_null ? "null" : "0");
}

std::string explain_store(const Bytecode& store, const FrameView& view) {
  const int local = store.operand;
  std::string text = slot_count(store.local_kind()) == 2
                         ? fmt::format("pop {} into locals {} and {}", view.operand_text(0), local, local + 1)
                         : fmt::format("pop {} into local {}", view.operand_text(0), local);
  const std::string former = view.former_name(local, store.bci);
  return former.empty() ? text : fmt::format("{}, reusing the slot of {}", text, former);
}

std::string explain_load(const Bytecode& load) {
  if (slot_count(load.local_kind()) == 1) return fmt::format("push local {}", load.operand);
  return fmt::format("push the value in locals {} and {}", load.operand, load.operand + 1);
}

std::string explain_shuffle(const OpInfo& effect) {
  if (effect.pushes.empty()) return effect.pops.size() == 1 ? "drop the top slot" : "drop the top two slots";
  if (effect.pops.size() == 1) return "copy the top slot";
  return fmt::format("turn the top slots, {}, into {}", effect.pops, effect.pushes);
}

std::string explain_call(const Bytecode& call, const FrameView& view) {
  const Symbol descriptor = view.method().constants().member_descriptor(call.operand);
  int depth = 0;
  std::string arguments;
  for ([[maybe_unused]] const std::string_view parameter : Parameters(descriptor.text()))
    arguments.insert(0, view.operand_text(depth++) + (arguments.empty() ? "" : ", "));
  if (!has_receiver(call.op)) return depth == 0 ? "call" : fmt::format("pop and pass ({})", arguments);
  return fmt::format("pop and pass this = {}{}", view.operand_text(depth),
                     depth == 0 ? "" : " and (" + arguments + ")");
}

std::string_view converted_type(Op op) {
  return primitive_name(op >= Op::i2b ? type_of("BCS"[op - Op::i2b]) : type_of(info(op).pushes[0]));
}

}  // namespace

// clang-format off
std::string explain(const Bytecode& bytecode, const FrameView& view) {
  using fmt::format;
  using enum Op;
  const auto at = [&](int depth) { return view.operand_text(depth); };
  const Op op = bytecode.op;
  switch (op) {
    case nop:                             return "do nothing";
    case aconst_null ... ldc:             return "push a constant";
    case iload ... aload:                 return explain_load(bytecode);
    case istore ... astore:               return explain_store(bytecode, view);
    case iinc:                            return format("add {} to local {}", bytecode.second, bytecode.operand);
    case iaload ... saload:               return format("pop two; push element {} of {}", at(0), at(1));
    case iastore ... sastore:             return format("pop three; set element {} of {} to {}", at(1), at(2), at(0));
    case pop ... swap:                    return explain_shuffle(info(op));
    case iadd ... drem:
    case ishl ... lxor:                   return format("pop two; push {} {} {}", at(1), operator_of(op), at(0));
    case ineg ... dneg:                   return format("pop one; push -({})", at(0));
    case i2l ... i2s:                     return format("pop one; push ({}) {}", converted_type(op), at(0));
    case lcmp ... dcmpg:                  return format("pop two; push -1, 0 or 1 as {} is <, == or > {}", at(1), at(0));
    case ifeq ... if_acmpne:
    case ifnull ... ifnonnull:            return explain_branch(bytecode, view);
    case goto_:                           return format("go to {}", bytecode.operand);
    case jsr:                             return format("push a return address; go to {}", bytecode.operand);
    case ret:                             return format("go to the return address in local {}", bytecode.operand);
    case tableswitch ... lookupswitch:    return format("pop one; go to the case for {}", at(0));
    case ireturn ... areturn:             return format("pop {} and return it", at(0));
    case return_:                         return "return";
    case getstatic:                       return "push the static field";
    case putstatic:                       return format("pop {} into the static field", at(0));
    case getfield:                        return format("pop one; push this field of {}", at(0));
    case putfield:                        return format("pop two; set this field of {} to {}", at(1), at(0));
    case invokevirtual ... invokedynamic: return explain_call(bytecode, view);
    case new_:                            return "push a new object, not constructed yet";
    case newarray ... anewarray:          return format("pop one; push a new array of length {}", at(0));
    case multianewarray:                  return format("pop {} lengths; push a new array of arrays", bytecode.second);
    case arraylength:                     return format("pop one; push the length of {}", at(0));
    case athrow:                          return format("pop {} and throw it", at(0));
    case checkcast:                       return format("throw unless {} is null or has this type", at(0));
    case instanceof:                      return format("pop one; push 1 if {} has this type, else 0", at(0));
    case monitorenter:                    return format("pop {} and lock it", at(0));
    case monitorexit:                     return format("pop {} and unlock it", at(0));
    default:                              UNREACHABLE();  // `decode` gives only general forms
  }
}
// clang-format on

}  // namespace tamp::interp
