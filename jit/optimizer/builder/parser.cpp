#include "jit/optimizer/builder/parser.h"

#include <algorithm>

#include "jit/optimizer/builder/accesses.h"
#include "jit/optimizer/builder/branches.h"
#include "jit/optimizer/builder/calls.h"
#include "jit/optimizer/builder/checks.h"
#include "jit/optimizer/builder/exceptions.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/plan/callees.h"
#include "jit/plan/jit_tuning.h"
#include "jit/plan/liveness.h"
#include "runtime/base/check.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/flow.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp::jit::optimizer {
namespace {

Kind result_kind(Op op) { return kind_of(type_of(info(op).pushes.front())); }

void binary(Parser& b, Opcode op) {
  Node* right = b.pop();
  Node* left = b.pop();
  const bool may_throw = b.bytecode().flow() == Flow::MayThrow;
  b.push(may_throw ? b.add(op, left->kind, {left, right, check_divisor(b, right)})
                   : b.add(op, left->kind, {left, right}));
}

void unary(Builder& b, Opcode op, Type type = Type::Void) {
  b.push(b.add({.op = op, .kind = result_kind(b.bytecode().op), .type = type}, {b.pop()}));
}

void access_local(Builder& b) {
  const Bytecode& access = b.bytecode();
  Node*& local = b.slot(b.scope->first_local + access.operand);
  if (access.loads_local())
    b.push(local);
  else
    local =
        access.stores_local() ? b.pop() : b.add(Opcode::Add, Kind::Int, {local, b.integer(access.second)});
  if (b.scope->flow.ends_local[access.bci]) local = nullptr;
}

void load_constant(Builder& b) {
  const Class& holder = b.scope->method.version();
  const std::optional<Slot> constant = resolved_constant(holder, b.bytecode().operand);
  if (!constant) return b.deoptimize(ExitReason::Unreached);
  b.push(b.constant(holder.constants->constant_kind(b.bytecode().operand), *constant));
}

// Whether the bytecodes from `bci` to the end of the block do no more than test or pass on the top operand.
bool only_passes_on_operand(Bytes code, const jit::Block& block, int bci) {
  const auto skip = [&](auto is_skipped) {
    const bool skips = bci < block.end && is_skipped(decode(code, bci));
    if (skips) bci = decode(code, bci).next_bci;
    return skips;
  };
  const bool duplicates = skip([](const Bytecode& next) { return next.op == Op::dup; });
  int local = kNone;
  const bool stores = skip([&](const Bytecode& next) { return local = next.operand, next.stores_local(); });
  if (stores && !duplicates &&
      !skip([&](const Bytecode& next) { return next.loads_local() && next.operand == local; }))
    return false;
  const size_t tested = skip([](const Bytecode& next) { return next.op == Op::sipush; }) ? 2 : 1;
  if (bci == block.end) return tested == 1;
  const Bytecode last = decode(code, bci);
  if (last.flow() == Flow::Jump) return tested == 1;
  return (last.flow() == Flow::Branch || last.flow() == Flow::Return) && info(last.op).pops.size() == tested;
}

}  // namespace

// --- Methods ---

const FlowGraph& Parser::flow_of(Method& method) {
  for (const auto& [known, flow] : flows_) {
    if (known == &method) return *flow;
  }
  auto flow = std::make_unique<FlowGraph>(method, 0, LoopShape::AsWritten);
  return *flows_.emplace_back(&method, std::move(flow)).second;
}

Scope Parser::make_scope(Method& method, const FlowGraph& flow, Join* after_call) {
  return {.method = method,
          .flow = flow,
          .profile = MethodProfile::of(method),
          .caller = scope,
          .after_call = after_call,
          .first_local = size(),
          .depth = scope != nullptr ? scope->depth + 1 : 0,
          .speculates = may_trust_profile(method, graph.method),
          .targets = ArenaVector<Scope::Target>(flow.blocks.size()),
          .block = &flow.blocks.front(),
          .bytecode = {.bci = flow.blocks.front().start}};
}

void Parser::parse_outermost_method() {
  Method& method = graph.method;
  const FlowGraph flow(method, std::max(graph.entry_bci, 0), LoopShape::AsWritten);
  if (flow.has_subroutines || flow.is_irreducible) {
    declined_because = "has a loop with two entries";
    return;
  }
  Scope outermost = make_scope(method, flow, nullptr);
  scope = &outermost;
  resize(outermost.first_operand());
  if (graph.entry_bci == kMethodEntry)
    receive_arguments();
  else
    receive_interpreted_frame();
  parse_blocks();
  scope = nullptr;
}

void Parser::receive_arguments() {
  const Method& method = graph.method;
  int next = 0;
  const auto receive = [&](Kind kind, const Facts& facts) {
    slot(next) =
        add({.op = Opcode::Parameter, .kind = kind, .bits = static_cast<uint64_t>(next), .facts = facts});
    next += slot_count(kind);
  };
  if (!method.flags.is_static()) {
    const Facts own = method.holder->is_interface() ? Facts{} : Facts::instance_of(*method.holder);
    receive(Kind::Reference, both(own, {.non_null = true}));
  }
  for (const std::string_view parameter : Parameters(method.descriptor.text())) {
    const Kind kind = kind_of(type_of(parameter.front()));
    receive(kind, kind == Kind::Reference ? declared_facts(*method.holder, parameter) : Facts{});
  }
  add({.op = Opcode::Poll,
       .reason = ExitReason::AtEntry,
       .throws_to_caller = true,
       .state = state_of(size())});
  lock_if_synchronized(*this);
}

void Parser::receive_interpreted_frame() {
  const auto receive = [&](int index, Kind kind) {
    slot(index) = add({.op = Opcode::Parameter, .kind = kind, .bits = static_cast<uint64_t>(index)});
  };
  for (int local = 0; local < graph.method.max_locals; local++) {
    if (scope->block->live_in.contains(local)) receive(local, kind_at_entry(scope->flow, local));
  }
  if (scope->is_synchronized()) receive(scope->lock_slot(), Kind::Reference);
}

void Parser::parse_inlined_method(Method& callee, std::span<Node* const> arguments, Join& after) {
  dependencies.add_inlined(callee);
  inlining.inlined_bytes += static_cast<int>(callee.code.size());
  Scope inlined = make_scope(callee, flow_of(callee), &after);
  scope = &inlined;
  for (Node* argument : arguments) push(argument);
  resize(inlined.first_operand());
  lock_if_synchronized(*this);
  parse_blocks();
  scope = inlined.caller;
}

// --- Blocks ---

void Parser::jump_to_block(int index) {
  if (!is_reachable()) return;
  const jit::Block& next = scope->flow.blocks[index];
  for (int local = 0; local < scope->method.max_locals; local++) {
    if (!next.live_in.contains(local)) slot(scope->first_local + local) = nullptr;
  }
  // A loop is left as often as it is entered, however often it goes round.
  if (next.loop_depth < std::min<int>(scope->block->loop_depth, std::ssize(scope->loop_entry_frequencies)))
    frequency = std::min(frequency / tuning::kLeastChance, scope->loop_entry_frequencies[next.loop_depth]);
  Scope::Target& target = scope->targets[index];
  if (target.is_built && target.loop_header == nullptr)
    declined_because = "has a loop that only exceptions close";
  jump(target.paths);
}

void Parser::parse_blocks() {
  jump_to_block(0);
  for (size_t index = 0; index < scope->targets.size() && declined_because == nullptr; index++) {
    Scope::Target& target = scope->targets[index];
    target.is_built = true;
    if (target.paths.empty()) continue;
    const jit::Block& next = scope->flow.blocks[index];
    scope->block = &next;
    if (next.heads_loop != kNone) {
      begin_loop(target, scope->flow.loops[next.heads_loop]);
    } else {
      thread_jumps(target.paths, next.start);
      enter(target.paths);
    }
    parse_from(next.start);
    stop_if_asked(Thread::current(), CallerHolds::Objects);
  }
  for (Scope::Target& target : scope->targets) {
    if (target.loop_header != nullptr) close_loop(target);
  }
}

// Each phi starts with its value at the entry for both inputs.
void Parser::begin_loop(Scope::Target& target, const jit::Loop& loop) {
  enter(target.paths);
  scope->loop_entry_frequencies.resize(scope->block->loop_depth, frequency);
  scope->loop_entry_frequencies.back() = frequency;
  Path entry = suspend();
  target.loop_header = &Graph::new_block();
  entry.block->finish(graph.create({.op = Opcode::Jump}), {target.loop_header});
  resume({target.loop_header, entry.slots, entry.frequency * tuning::kAssumedIterations});
  for (int index = scope->first_local; index < size(); index++) {
    Node*& value = slot(index);
    if (value == nullptr ||
        !(index >= scope->first_operand() || loop.stored.contains(index - scope->first_local)))
      continue;
    Node* const inputs[] = {value, value};
    value = graph.add_phi(block(), value->kind, inputs);
    target.changing_slots.push_back(index);
  }
  begin_bytecode({.bci = scope->block->start});
  add({.op = Opcode::Poll, .reason = ExitReason::AtPoll, .state = state_before_bytecode()});
}

void Parser::close_loop(Scope::Target& target) {
  Block& header = *target.loop_header;
  enter(target.paths);
  for (size_t i = 0; i < header.phis.size(); i++) {
    if (is_reachable())
      header.phis[i]->inputs[1] = slot(target.changing_slots[i]);
    else
      header.phis[i]->inputs = header.phis[i]->inputs.first(1);
  }
  if (is_reachable()) suspend().block->finish(graph.create({.op = Opcode::Jump}), {&header});
}

// A path that brings the outcome of the test that follows, as a boolean method's returns do, goes on alone.
void Parser::thread_jumps(Join& join, int bci) {
  if (join.size() < 2 || !allows(Optimization::JumpThreading)) return;
  if (!only_passes_on_operand(scope->method.code, *scope->block, bci)) return;
  std::erase_if(join, [&](const Path& path) {
    const Node* top = std::ssize(path.slots) > scope->first_operand() ? path.slots.back() : nullptr;
    if (top == nullptr || !(top->is_constant() || top->facts.non_null)) return false;
    resume(path);
    parse_from(bci);
    return true;
  });
}

void Parser::parse_from(int bci) {
  for (; bci < scope->block->end && is_reachable(); bci = bytecode().next_bci) {
    begin_bytecode(decode(scope->method.code, bci));
    parse_bytecode();
    if (is_too_large()) declined_because = "too large for the optimiser";
  }
  if (is_reachable()) jump_to_block(scope->successor(0));
}

// --- Bytecodes ---

void Parser::invoke() {
  const Bytecode call = bytecode();
  Join after;
  parse_call(*this, after);
  thread_jumps(after, call.next_bci);
  enter(after);
  scope->bytecode = call;
  if (is_reachable()) give_result_its_type(*this);
}

// clang-format off
void Parser::parse_bytecode() {
  using enum Op;
  const Op op = bytecode().op;
  switch (op) {
    case nop: return;
    case aconst_null: return push(graph.null());
    case sipush: return push(integer(bytecode().operand));
    case lconst_0: case lconst_1: return push(graph.integer(Kind::Long, op - lconst_0));
    case fconst_0: case fconst_1: case fconst_2:
      return push(constant(Kind::Float, Slot::of(static_cast<jfloat>(op - fconst_0))));
    case dconst_0: case dconst_1: return push(constant(Kind::Double, Slot::of(static_cast<jdouble>(op - dconst_0))));
    case ldc: return load_constant(*this);
    case iload: case lload: case fload: case dload: case aload: case iinc:
    case istore: case lstore: case fstore: case dstore: case astore: return access_local(*this);
    case pop: case pop2: case dup: case dup_x1: case dup_x2: case dup2: case dup2_x1: case dup2_x2: case swap:
      return shuffle(op);

    case iadd: case ladd: case fadd: case dadd: return binary(*this, Opcode::Add);
    case isub: case lsub: case fsub: case dsub: return binary(*this, Opcode::Subtract);
    case imul: case lmul: case fmul: case dmul: return binary(*this, Opcode::Multiply);
    case idiv: case ldiv: case fdiv: case ddiv: return binary(*this, Opcode::Divide);
    case irem: case lrem: case frem: case drem: return binary(*this, Opcode::Remainder);
    case ineg: case lneg: case fneg: case dneg: return unary(*this, Opcode::Negate);
    case iand: case land: return binary(*this, Opcode::And);
    case ior: case lor: return binary(*this, Opcode::Or);
    case ixor: case lxor: return binary(*this, Opcode::Xor);
    case ishl: case lshl: return binary(*this, Opcode::ShiftLeft);
    case ishr: case lshr: return binary(*this, Opcode::ShiftRight);
    case iushr: case lushr: return binary(*this, Opcode::ShiftRightUnsigned);
    case i2l: case i2f: case i2d: case l2i: case l2f: case l2d: case f2i: case f2l: case f2d:
    case d2i: case d2l: case d2f: return unary(*this, Opcode::Convert);
    case i2b: return unary(*this, Opcode::Narrow, Type::Byte);
    case i2c: return unary(*this, Opcode::Narrow, Type::Char);
    case i2s: return unary(*this, Opcode::Narrow, Type::Short);

    case lcmp: case fcmpl: case dcmpl: case fcmpg: case dcmpg: return parse_comparison(*this);
    case ifeq: case ifne: case iflt: case ifge: case ifgt: case ifle: case if_icmpeq: case if_icmpne:
    case if_icmplt: case if_icmpge: case if_icmpgt: case if_icmple: case if_acmpeq: case if_acmpne:
    case ifnull: case ifnonnull: return parse_branch(*this);
    case goto_: return jump_to_block(scope->successor(0));
    case tableswitch: case lookupswitch: return parse_switch(*this);
    case ireturn: case lreturn: case freturn: case dreturn: case areturn: case return_: return parse_return(*this);

    case getstatic: case putstatic: case getfield: case putfield: return parse_field_access(*this);
    case arraylength: return push(length_of(*this, check_null(*this, Builder::pop())));
    case iaload: case laload: case faload: case daload: case aaload: case baload: case caload: case saload:
      return parse_array_load(*this);
    case iastore: case lastore: case fastore: case dastore: case aastore: case bastore: case castore:
    case sastore: return parse_array_store(*this);
    case new_: case newarray: case anewarray: case multianewarray: return parse_allocation(*this);
    case checkcast: return parse_cast(*this);
    case instanceof: return parse_instance_of(*this);

    case invokevirtual: case invokespecial: case invokestatic: case invokeinterface: case invokedynamic:
      return invoke();
    case athrow: return parse_throw(*this);
    case monitorenter: case monitorexit: return parse_monitor_instruction(*this);
    default: UNREACHABLE();  // jsr, ret, and the short forms that `decode` has made general
  }
}
// clang-format on

}  // namespace tamp::jit::optimizer
