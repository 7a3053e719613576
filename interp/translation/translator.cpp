// Follows a method's flow, block by block, and emits an instruction for each bytecode that does real work.
#include "interp/translation/translator.h"

#include <algorithm>

#include "interp/tiering.h"
#include "interp/translation/method_translator.h"
#include "runtime/base/check.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/method_selection.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/debugger.h"

namespace tamp::interp {
namespace {

constexpr size_t kUsualGrowth = 16;  // bytes of instructions for a byte of bytecode

bool is_commutative(Op op) {
  return is_between(op, Op::iadd, Op::dadd) || is_between(op, Op::imul, Op::dmul) ||
         is_between(op, Op::iand, Op::lxor);
}

}  // namespace

MethodTranslator::MethodTranslator(Method& method)
    : method_(method),
      constants_(method.constants()),
      profile_(is_profiling() ? &MethodProfile::of(method) : nullptr),
      is_traced_(is_traced(method)),
      // Compiled code takes a loop over at its header, so profiled code must pass there each time round.
      blocks_(method.code, /*repeats_loop_tests=*/profile_ == nullptr),
      code_(method.code.size() * kUsualGrowth),
      stack_(method, code_) {}

// --- Blocks ---

void MethodTranslator::translate_start() {
  if (is_traced_) hook(trace_entry_handler());
  if (method_.flags.is_synchronized()) {
    code_.begin_bytecode(0, 0);
    code_.emit<Instruction>(lock_method_handler());
  }
  if (debugger != nullptr) hook(debug_entry_handler());
  follow_flow(0);
}

void MethodTranslator::reuse(const TranslatedCode& earlier) {
  for (const auto* some = earlier.newest_entries.load(std::memory_order_acquire); some; some = some->older) {
    for (const TranslatedCode::Entry& entry : some->entries)
      if (Block* block = blocks_.at(static_cast<int>(entry.bci))) block->earlier = entry.instruction.get();
  }
}

void MethodTranslator::need_entry(int bci, int depth) {
  blocks_.add(bci).earlier = nullptr;  // even if another thread has just translated it
  blocks_.need(bci, depth);
}

Translation MethodTranslator::finish(size_t header_bytes) {
  while (const Block* block = blocks_.next_needed()) {
    stack_.reset(block->depth);
    follow_flow(block->bci);
  }

  MetadataArena& arena = method_.metadata();
  auto* memory = static_cast<char*>(arena.allocate(header_bytes + code_.size()));
  const auto address_of = [&](const Block& block) {
    return block.earlier ? block.earlier
                         : reinterpret_cast<Instruction*>(memory + header_bytes + block.offset);
  };
  for (const CodeBuffer::Jump& jump : code_.jumps())
    code_.at<Low<Instruction>>(jump.field) = address_of(*blocks_.at(jump.target_bci));
  std::memcpy(memory + header_bytes, code_.data(), code_.size());

  const auto is_new = [](const Block& block) { return block.offset != Block::kUnknown; };
  const size_t new_blocks = std::count_if(blocks_.all().begin(), blocks_.all().end(), is_new);
  if (new_blocks == 0) return {memory};
  const auto entries = arena.create_array<TranslatedCode::Entry>(new_blocks);
  auto entry = entries.begin();
  for (const Block& block : blocks_.all())
    if (is_new(block)) *entry++ = {static_cast<uint32_t>(block.bci), address_of(block)};
  return {memory, entries};
}

void MethodTranslator::follow_flow(int bci) {
  while (bci != kEndOfFlow) {
    Block* block = blocks_.at(bci);
    // A return is repeated rather than jumped to, so that its operand need not be settled.
    if (block && (block->is_needed() || !is_return(bci)) && !begin_block(*block)) return;
    bci = translate(decode(method_.code, bci));
  }
}

// False if the flow has joined code that is translated already.
bool MethodTranslator::begin_block(Block& block) {
  code_.begin_bytecode(block.bci, 0);  // all are settled before the jump or the count
  if (block.is_translated()) {
    emit_goto(block.bci);
    return false;
  }
  stack_.settle();
  stack_.reset(stack_.depth());
  end_of_increment_ = SIZE_MAX;
  block.offset = static_cast<int>(code_.size());
  if (profile_ && block.is_loop_header) {
    auto& count = code_.emit<CountIteration>(count_iteration_handler());
    count.has_operands = stack_.depth() != 0;
    count.profile = profile_;
  }
  return true;
}

int MethodTranslator::translate(const Bytecode& bytecode) {
  stack_.begin_bytecode(bytecode);
  if (debugger != nullptr) hook(debug_bytecode_handler());
  if (is_traced_) hook(trace_bytecode_handler());
  const Op op = bytecode.op;
  const int operand = bytecode.operand;
  // clang-format off
  switch (op) {
    case Op::nop:                                 break;
    case Op::aconst_null ... Op::ldc:             constant(bytecode); break;
    case Op::iload ... Op::aload:                 stack_.push_local(operand, bytecode.local_kind()); break;
    case Op::istore ... Op::astore:               stack_.store_local(operand, bytecode.local_kind()); break;
    case Op::iaload ... Op::saload:               array_load(array_access_type(op)); break;
    case Op::iastore ... Op::sastore:             array_store(bytecode); break;
    case Op::pop ... Op::swap:                    stack_.shuffle(op); break;
    case Op::iadd ... Op::drem:
    case Op::ishl ... Op::lxor:                   binary(op); break;
    case Op::ineg ... Op::dneg:
    case Op::i2l ... Op::i2s:                     unary(op); break;
    case Op::iinc:                                increment(bytecode); break;
    case Op::getstatic ... Op::putfield:          field_access(bytecode); break;
    case Op::invokevirtual ... Op::invokedynamic: call(bytecode); break;
    case Op::new_ ... Op::anewarray:
    case Op::multianewarray:                      allocate(bytecode); break;
    case Op::checkcast ... Op::instanceof:        type_test(bytecode); break;
    case Op::monitorenter ... Op::monitorexit:    consume_object(monitor_handler(op)); break;

    case Op::lcmp ... Op::dcmpg:                  return compare(bytecode);
    case Op::arraylength:                         return array_length(bytecode);
    case Op::ifeq ... Op::if_acmpne:
    case Op::ifnull ... Op::ifnonnull:            return simple_branch(bytecode);
    case Op::goto_:                               return go_to(bytecode);

    case Op::jsr:                                 jump_to_subroutine(bytecode); return kEndOfFlow;
    case Op::ret:                                 return_from_subroutine(operand); return kEndOfFlow;
    case Op::tableswitch ... Op::lookupswitch:    switch_on(bytecode); return kEndOfFlow;
    case Op::ireturn ... Op::return_:             return_from_method(); return kEndOfFlow;
    case Op::athrow:                              consume_object(throw_handler()); return kEndOfFlow;
    default:                                      UNREACHABLE();  // `decode` gives only general forms
  }
  // clang-format on
  return bytecode.next_bci;
}

// Traces and debuggers show the JVM's own frame, so every operand is in its slot and nothing is folded across
// it.
void MethodTranslator::hook(Handler handler) {
  stack_.settle();
  code_.emit<Hook>(handler).depth = stack_.depth();
  stack_.reset(stack_.depth());
}

// --- Values ---

void MethodTranslator::constant(const Bytecode& bytecode) {
  const Op op = bytecode.op;
  if (op == Op::sipush) return stack_.push_constant(Slot::of(bytecode.operand), Kind::Int);
  if (op == Op::ldc) return pool_constant(bytecode.operand);
  if (op == Op::aconst_null) return stack_.push_constant({}, Kind::Reference);
  if (op <= Op::lconst_1) return stack_.push_constant(Slot::of<jlong>(op - Op::lconst_0), Kind::Long);
  if (op <= Op::fconst_2) return stack_.push_constant(Slot::of<jfloat>(op - Op::fconst_0), Kind::Float);
  stack_.push_constant(Slot::of<jdouble>(op - Op::dconst_0), Kind::Double);
}

void MethodTranslator::pool_constant(int index) {
  const Kind kind = constants_.constant_kind(index);
  if (kind != Kind::Reference && constants_.tag(index) != Tag::Dynamic)
    return stack_.push_constant(constants_.number(index), kind);
  stack_.push_result(code_.emit<LoadConstant>(unlinked_constant_handler()), kind);
}

void MethodTranslator::increment(const Bytecode& bytecode) {
  const Location local = stack_.before_increment(bytecode.operand);
  auto& instruction = code_.emit<Binary>(binary_handler(Op::iadd, local.source, Source::Constant));
  instruction.result = instruction.lhs = local.input;
  instruction.rhs = bytecode.second;
  stack_.after_increment(bytecode.operand);
  end_of_increment_ = code_.size();
}

void MethodTranslator::unary(Op op) {
  const Location input = stack_.pop_variable(popped_kind(op, 0));
  auto& instruction = code_.emit<Unary>(op == Op::arraylength ? array_length_handler(input.source)
                                                              : unary_handler(op, input.source));
  instruction.input = input.input;
  stack_.push_result(instruction, pushed_kind(op));
}

void MethodTranslator::binary(Op op) {
  const Kind kind = popped_kind(op, 0);
  Location lhs = {};
  Location rhs = {};
  if (is_commutative(op) && stack_.is_constant(stack_.depth() - 2 * slot_count(kind))) {
    lhs = stack_.pop_variable(kind);
    rhs = stack_.pop(kind);
  } else {
    rhs = stack_.pop(popped_kind(op, 1));
    lhs = stack_.pop_variable(kind);
  }
  auto& instruction = code_.emit<Binary>(binary_handler(op, lhs.source, rhs.source));
  instruction.lhs = lhs.input;
  instruction.rhs = rhs.input;
  stack_.push_result(instruction, pushed_kind(op));
}

Translation translate_method(Method& method, size_t header_bytes) {
  MethodTranslator translator(method);
  translator.translate_start();
  return translator.finish(header_bytes);
}

Translation translate_from(TranslatedCode& code, int bci, int depth) {
  MethodTranslator translator(*code.method);
  translator.reuse(code);
  translator.need_entry(bci, depth);
  return translator.finish(0);
}

}  // namespace tamp::interp
