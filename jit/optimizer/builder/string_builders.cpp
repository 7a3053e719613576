#include "jit/optimizer/builder/string_builders.h"

#include "runtime/classfile/flow.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"

namespace tamp::jit::optimizer {
namespace {

constexpr int kDefaultCapacity = 16, kUsualPieceLength = 12;
constexpr int kMostBytecodes = 200;  // it keeps the time linear

// Of what an `append` is given, where `before` is the last bytecode of its argument.
int likely_length(const ConstantPool& pool, const Bytecode& before, const Bytecode& append) {
  if (before.op == Op::ldc && pool.has(before.operand, Tag::String))
    return static_cast<int>(pool.text(pool.text_index(before.operand)).size());
  return pool.member_descriptor(append.operand).text().starts_with("(C)") ? 1 : kUsualPieceLength;
}

// The builder is on top of the stack after the present bytecode. Zero unless straight code follows, in which
// it is only appended to and then turned into a string.
int likely_length_of_chain(const Scope& scope) {
  const ConstantPool& pool = scope.method.constants();
  Bytecode bytecode = scope.bytecode;
  int length = 0, slots_above = 0;
  for (int count = 0; count < kMostBytecodes; count++) {
    const Bytecode before = std::exchange(bytecode, decode(scope.method.code, bytecode.next_bci));
    if (bytecode.flow() != Flow::Next && bytecode.flow() != Flow::MayThrow) return 0;
    if (is_shuffle(bytecode.op)) {
      const OpInfo& effect = info(bytecode.op);
      if (std::ssize(effect.pops) > slots_above) return 0;
      slots_above += static_cast<int>(std::ssize(effect.pushes) - std::ssize(effect.pops));
      continue;
    }
    const auto [popped, pushed] = stack_effect(bytecode, pool);
    if (popped <= slots_above) {
      slots_above += slot_count(pushed) - popped;
      continue;
    }
    if (bytecode.op != Op::invokevirtual || popped != slots_above + 1) return 0;
    const Symbol name = pool.member_name(bytecode.operand);
    if (name != "append") return name == "toString" ? length : 0;
    length += likely_length(pool, before, bytecode);
    slots_above = 0;
  }
  return 0;
}

bool is_only_on_top(Parser& p, const Node* builder) {
  int holders = 0;
  for (int slot = p.scope->first_local; slot < p.size(); slot++) holders += p.slot(slot) == builder ? 1 : 0;
  return holders == 1 && p.size() > p.scope->first_operand() && p.slot(p.size() - 1) == builder;
}

}  // namespace

Method* presized_constructor(Parser& p, const Method& callee, ArenaVector<Node*>& arguments) {
  if (callee.intrinsic != Intrinsic::NewStringBuilder || p.bytecode().op != Op::invokespecial ||
      !arguments.front()->is(Opcode::New) || !is_only_on_top(p, arguments.front()))
    return nullptr;
  const int length = likely_length_of_chain(*p.scope);
  if (length <= kDefaultCapacity) return nullptr;
  arguments.push_back(p.integer(length));
  return callee.holder->find_method(callee.name, Symbol::intern("(I)V"));
}

}  // namespace tamp::jit::optimizer
