// Follows a method's flow, block by block, and emits an instruction for each bytecode that does real work.
// Invariant: all operands are settled at a jump and at the start of a block, so all paths agree on them.
#include "interp/translation/translator.h"

#include <algorithm>

#include "interp/handlers/handlers.h"
#include "interp/tiering.h"
#include "interp/translation/blocks.h"
#include "interp/translation/code_buffer.h"
#include "interp/translation/operand_stack.h"
#include "interp/trivial_methods.h"
#include "runtime/base/check.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/object/class.h"
#include "runtime/object/class_loader.h"
#include "runtime/object/constant_pool.h"
#include "runtime/object/profile.h"
#include "runtime/vm/loading.h"

namespace tamp::interp {
namespace {

constexpr int kEndOfFlow = -1;
constexpr size_t kUsualGrowth = 16;  // bytes of instructions for a byte of bytecode

Kind kind_of_letter(char letter) { return kind_of(type_of(letter)); }
Kind popped_kind(Op op, int index) { return kind_of_letter(info(op).pops[index]); }
Kind pushed_kind(Op op) { return kind_of_letter(info(op).pushes[0]); }

bool is_commutative(Op op) {
  return is_between(op, Op::iadd, Op::dadd) || is_between(op, Op::imul, Op::dmul) ||
         is_between(op, Op::iand, Op::lxor);
}

Condition condition_of(Op branch) {
  constexpr int kConditions = 6;
  return static_cast<Condition>(branch >= Op::ifnull ? branch - Op::ifnull
                                                     : (branch - Op::ifeq) % kConditions);
}

class Translator {
 public:
  explicit Translator(Method& method)
      : method_(method),
        constants_(*method.holder->constants),
        profile_(is_profiling() ? &MethodProfile::of(method) : nullptr),
        // Compiled code takes a loop over at its header, so profiled code must pass there each time round.
        blocks_(method.code, /*repeats_loop_tests=*/profile_ == nullptr),
        code_(method.code.size() * kUsualGrowth),
        stack_(method, code_) {}

  void translate_start();
  void reuse(const TranslatedCode& earlier);
  void need_entry(int bci, int depth);
  Translation finish(size_t header_bytes);

 private:
  // Those that return an int give the bci to go on with.
  void follow_flow(int bci);
  bool begin_block(Block& block);
  int translate(const Bytecode& bytecode);

  void constant(const Bytecode& bytecode);
  void pool_constant(int index);
  void increment(const Bytecode& bytecode);
  void unary(Op op);
  void binary(Op op);

  std::optional<Bytecode> branch_after(const Bytecode& bytecode, Op first, Op last);
  int compare(const Bytecode& bytecode);
  int array_length(const Bytecode& bytecode);
  int simple_branch(const Bytecode& bytecode);
  int branch(const Bytecode& bytecode, Kind kind, Location rhs, std::optional<jint> if_unordered = {});
  Branch& emit_branch(int bci, Comparison comparison, Location lhs, Location rhs);
  int go_to(const Bytecode& jump);
  void emit_goto(int bci);
  void aim(Low<Instruction>& target, int bci);
  void switch_on(const Bytecode& bytecode);
  void jump_to_subroutine(const Bytecode& jsr);
  void return_from_subroutine(int local);
  void return_from_method();

  void field_access(const Bytecode& bytecode);
  void array_load(Type type);
  void array_store(const Bytecode& bytecode);
  void allocate(const Bytecode& bytecode);
  void type_test(const Bytecode& bytecode);
  void record_class(int bci);
  void consume_object(Handler handler);
  void call(const Bytecode& bytecode);

  bool is_return(int bci) const { return info(static_cast<Op>(method_.code[bci])).flow == Flow::Return; }

  Method& method_;
  const ConstantPool& constants_;
  MethodProfile* profile_;  // null unless the code is to fill it
  Blocks blocks_;
  CodeBuffer code_;
  OperandStack stack_;

  bool is_repeating_test_ = false;
  size_t end_of_increment_ = SIZE_MAX;  // where the block's latest iinc ends
};

// --- Blocks ---

void Translator::translate_start() {
  if (method_.flags.is_synchronized()) {
    code_.begin_bytecode(0, 0);
    code_.emit<Instruction>(lock_method_handler());
  }
  follow_flow(0);
}

void Translator::reuse(const TranslatedCode& earlier) {
  for (const auto* some = earlier.newest_entries.load(std::memory_order_acquire); some; some = some->older) {
    for (const TranslatedCode::Entry& entry : some->entries)
      if (Block* block = blocks_.at(static_cast<int>(entry.bci))) block->earlier = entry.instruction.get();
  }
}

void Translator::need_entry(int bci, int depth) {
  blocks_.add(bci).earlier = nullptr;  // even if another thread has just translated it
  blocks_.need(bci, depth);
}

Translation Translator::finish(size_t header_bytes) {
  while (const Block* block = blocks_.next_needed()) {
    stack_.reset(block->depth);
    follow_flow(block->bci);
  }

  MetadataArena& arena = method_.holder->loader->metadata;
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

void Translator::follow_flow(int bci) {
  while (bci != kEndOfFlow) {
    Block* block = blocks_.at(bci);
    // A return is repeated rather than jumped to, so that its operand need not be settled.
    if (block && (block->is_needed() || !is_return(bci)) && !begin_block(*block)) return;
    bci = translate(decode(method_.code, bci));
  }
}

// False if the flow has joined code that is translated already.
bool Translator::begin_block(Block& block) {
  code_.begin_bytecode(block.bci, stack_.depth());
  if (block.is_translated()) {
    emit_goto(block.bci);
    return false;
  }
  stack_.settle();
  stack_.reset(stack_.depth());
  end_of_increment_ = SIZE_MAX;
  block.offset = static_cast<int>(code_.size());
  if (profile_ && block.is_loop_header)
    code_.emit<CountIteration>(count_iteration_handler()).profile = profile_;
  return true;
}

int Translator::translate(const Bytecode& bytecode) {
  code_.begin_bytecode(bytecode.bci, stack_.depth());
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

// --- Values ---

void Translator::constant(const Bytecode& bytecode) {
  const Op op = bytecode.op;
  if (op == Op::sipush) return stack_.push_constant(Slot::of(bytecode.operand), Kind::Int);
  if (op == Op::ldc) return pool_constant(bytecode.operand);
  if (op == Op::aconst_null) return stack_.push_constant({}, Kind::Reference);
  if (op <= Op::lconst_1) return stack_.push_constant(Slot::of<jlong>(op - Op::lconst_0), Kind::Long);
  if (op <= Op::fconst_2) return stack_.push_constant(Slot::of<jfloat>(op - Op::fconst_0), Kind::Float);
  stack_.push_constant(Slot::of<jdouble>(op - Op::dconst_0), Kind::Double);
}

void Translator::pool_constant(int index) {
  const Kind kind = constants_.constant_kind(index);
  if (kind != Kind::Reference && constants_.tag(index) != Tag::Dynamic)
    return stack_.push_constant(constants_.number(index), kind);
  stack_.push_result(code_.emit<LoadConstant>(unlinked_constant_handler()), kind);
}

void Translator::increment(const Bytecode& bytecode) {
  const Location local = stack_.before_increment(bytecode.operand);
  auto& instruction = code_.emit<Binary>(binary_handler(Op::iadd, local.source, Source::Constant));
  instruction.result = instruction.lhs = local.input;
  instruction.rhs = bytecode.second;
  stack_.after_increment(bytecode.operand);
  end_of_increment_ = code_.size();
}

void Translator::unary(Op op) {
  const Location input = stack_.pop_variable(popped_kind(op, 0));
  auto& instruction = code_.emit<Unary>(op == Op::arraylength ? array_length_handler(input.source)
                                                              : unary_handler(op, input.source));
  instruction.input = input.input;
  stack_.push_result(instruction, pushed_kind(op));
}

void Translator::binary(Op op) {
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

// --- Control ---

// The next bytecode, if it is one of these branches and no jump comes between the two.
std::optional<Bytecode> Translator::branch_after(const Bytecode& bytecode, Op first, Op last) {
  const int bci = bytecode.next_bci;
  if (!is_between(static_cast<Op>(method_.code[bci]), first, last) || blocks_.at(bci)) return std::nullopt;
  return decode(method_.code, bci);
}

int Translator::compare(const Bytecode& bytecode) {
  const Kind kind = popped_kind(bytecode.op, 0);
  const std::optional<Bytecode> next = branch_after(bytecode, Op::ifeq, Op::ifle);
  if (!next || kind == Kind::Float) {
    binary(bytecode.op);
    return bytecode.next_bci;
  }
  if (kind == Kind::Long) return branch(*next, kind, stack_.pop(kind));
  return branch(*next, kind, stack_.pop(kind), bytecode.op == Op::dcmpg ? 1 : -1);
}

int Translator::array_length(const Bytecode& bytecode) {
  if (const std::optional<Bytecode> next = branch_after(bytecode, Op::if_icmpeq, Op::if_icmple))
    return branch(*next, Kind::Int, {Source::Length, stack_.pop_variable(Kind::Reference).input});
  unary(bytecode.op);
  return bytecode.next_bci;
}

int Translator::simple_branch(const Bytecode& bytecode) {
  const Kind kind = popped_kind(bytecode.op, 0);
  const bool compares_with_zero = info(bytecode.op).pops.size() == 1;
  return branch(bytecode, kind, compares_with_zero ? Location{Source::Constant, 0} : stack_.pop(kind));
}

// The left-hand side is on the stack. `if_unordered` is what a fused comparison answers for NaN.
int Translator::branch(const Bytecode& bytecode, Kind kind, Location rhs, std::optional<jint> if_unordered) {
  Condition condition = condition_of(bytecode.op);
  int target = bytecode.operand;
  int next = bytecode.next_bci;
  if (std::exchange(is_repeating_test_, false)) {
    condition = opposite(condition);
    std::swap(target, next);
  }
  const Location lhs = stack_.pop_variable(kind);
  stack_.settle();

  const Comparison comparison = {kind, condition, if_unordered && holds(condition, *if_unordered, 0)};
  Branch& instruction = emit_branch(bytecode.bci, comparison, lhs, rhs);
  instruction.lhs = lhs.input;
  instruction.rhs = rhs.input;
  aim(instruction.target, target);
  return next;
}

Branch& Translator::emit_branch(int bci, Comparison comparison, Location lhs, Location rhs) {
  if (profile_) {
    auto& instruction = code_.emit<ProfiledBranch>(profiled_branch_handler(comparison, rhs.source));
    instruction.profile = &profile_->branch_at(bci);
    return instruction;
  }
  const bool tests_incremented_local =
      end_of_increment_ == code_.size() && comparison.kind == Kind::Int && lhs.source == Source::Accumulator;
  if (!tests_incremented_local) return code_.emit<Branch>(branch_handler(comparison, lhs.source, rhs.source));

  end_of_increment_ = SIZE_MAX;
  const jint increment = code_.retract<Binary>().rhs;
  auto& instruction =
      code_.emit<IncrementAndBranch>(increment_and_branch_handler(comparison.condition, rhs.source));
  instruction.increment = increment;
  return instruction;
}

int Translator::go_to(const Bytecode& jump) {
  int bci = jump.operand;
  // The repeated test jumps back into the loop's body, and falls through to where the loop is left.
  is_repeating_test_ = blocks_.repeated_test(jump).has_value();
  while (is_repeating_test_) bci = translate(decode(method_.code, bci));

  if (is_return(bci)) return translate(decode(method_.code, bci));
  if (bci == jump.next_bci) return bci;
  emit_goto(bci);
  return kEndOfFlow;
}

void Translator::emit_goto(int bci) {
  stack_.settle();
  aim(code_.emit<Goto>(goto_handler()).target, bci);
}

void Translator::aim(Low<Instruction>& target, int bci) {
  code_.aim(target, bci);
  blocks_.need(bci, stack_.depth());
}

void Translator::switch_on(const Bytecode& bytecode) {
  const SwitchTable table(method_.code, bytecode.bci);
  const Location key = stack_.pop_variable(Kind::Int);
  stack_.settle();
  auto& instruction =
      code_.emit<Switch>(switch_handler(bytecode.op == Op::tableswitch, key.source, profile_ != nullptr),
                         align_up(table.size() * sizeof(Switch::Case), alignof(Instruction)));
  instruction.input = key.input;
  instruction.size = table.size();
  instruction.otherwise = {.bci = table.default_target()};
  aim(instruction.otherwise.target, table.default_target());
  for (int i = 0; i < table.size(); i++) {
    instruction.cases()[i] = {.key = table.key(i), .bci = table.target(i)};
    aim(instruction.cases()[i].target, table.target(i));
  }
}

// A return address is a bci.
void Translator::jump_to_subroutine(const Bytecode& jsr) {
  stack_.push_constant(Slot::of(jsr.next_bci), Kind::Int);
  emit_goto(jsr.operand);
}

void Translator::return_from_subroutine(int local) {
  stack_.settle();
  auto& instruction = code_.emit<ReturnFromSubroutine>(return_from_subroutine_handler());
  instruction.input = stack_.local_offset(local);
  instruction.depth = stack_.depth();
}

void Translator::return_from_method() {
  if (method_.flags.is_synchronized()) {
    code_.emit<Instruction>(unlock_method_handler());
    stack_.forget_accumulators();
  }
  const Type type = method_.return_type;
  const Location value = type == Type::Void ? Location() : stack_.pop(kind_of(type));
  code_.emit<Consumer>(return_handler(type, value.source)).input = value.input;
}

// --- Objects ---

void Translator::field_access(const Bytecode& bytecode) {
  const Kind kind = kind_of_letter(constants_.text(constants_.member_descriptor_index(bytecode.operand))[0]);
  const Handler unlinked = unlinked_field_handler(bytecode.op);
  if (bytecode.op == Op::getstatic) {
    stack_.push_result(code_.emit<GetStatic>(unlinked), kind);
  } else if (bytecode.op == Op::putstatic) {
    const Location value = stack_.pop(kind);
    auto& instruction = code_.emit<PutStatic>(unlinked);
    instruction.first_source = value.source;
    instruction.value = value.input;
  } else if (bytecode.op == Op::getfield) {
    const Location object = stack_.pop_variable(Kind::Reference);
    auto& instruction = code_.emit<GetField>(unlinked);
    instruction.first_source = object.source;
    instruction.object = object.input;
    stack_.push_result(instruction, kind);
  } else {
    const Location value = stack_.pop(kind);
    const Location object = stack_.pop_variable(Kind::Reference);
    auto& instruction = code_.emit<PutField>(unlinked);
    instruction.first_source = object.source;
    instruction.object = object.input;
    instruction.second_source = value.source;
    instruction.value = value.input;
  }
}

void Translator::array_load(Type type) {
  const Location index = stack_.pop(Kind::Int);
  const Location array = stack_.pop_variable(Kind::Reference);
  auto& instruction = code_.emit<Binary>(array_load_handler(type, array.source, index.source));
  instruction.lhs = array.input;
  instruction.rhs = index.input;
  stack_.push_result(instruction, kind_of(type));
}

void Translator::array_store(const Bytecode& bytecode) {
  const Type type = array_access_type(bytecode.op);
  if (type == Type::Reference) record_class(bytecode.bci);
  const Location value = stack_.pop(kind_of(type));
  const Location index = stack_.pop(Kind::Int);
  const Location array = stack_.pop_variable(Kind::Reference);
  auto& instruction = code_.emit<ArrayStore>(array_store_handler(type, index.source, value.source));
  instruction.array = array.input;
  instruction.index = index.input;
  instruction.value = value.input;
}

void Translator::allocate(const Bytecode& bytecode) {
  WithClass* instruction = nullptr;
  if (bytecode.op == Op::new_) {
    instruction = &code_.emit<WithClass>(unlinked_new_handler());
  } else if (bytecode.op == Op::multianewarray) {
    stack_.settle();
    stack_.drop(bytecode.second);
    instruction = &code_.emit<WithClass>(multi_array_handler());
    instruction->input = operand_offset(stack_.depth());
  } else {
    const Input length = stack_.pop_variable(Kind::Int).input;
    instruction = &code_.emit<WithClass>(unlinked_new_array_handler());
    instruction->input = length;
    if (bytecode.op == Op::newarray) {
      instruction->type = &primitive_array_class(new_array_type(bytecode.operand));
      instruction->handler = new_array_handler(instruction->type->element_type);
    }
  }
  stack_.forget_accumulators();
  stack_.push_result(*instruction, Kind::Reference);
}

void Translator::type_test(const Bytecode& bytecode) {
  record_class(bytecode.bci);
  const Location object = stack_.pop_variable(Kind::Reference);
  auto& instruction = code_.emit<WithClass>(unlinked_type_test_handler());
  instruction.first_source = object.source;
  instruction.input = object.input;
  stack_.push_result(instruction, pushed_kind(bytecode.op));
}

// Of the top operand.
void Translator::record_class(int bci) {
  const int top = stack_.depth() - 1;
  if (!profile_ || stack_.is_constant(top)) return;
  auto& instruction = code_.emit<RecordClass>(record_class_handler());
  instruction.input = stack_.slot_of(top);
  instruction.cache = &profile_->cache_at(bci);
}

void Translator::consume_object(Handler handler) {
  const Location object = stack_.pop_variable(Kind::Reference);
  code_.emit<Consumer>(handler).input = object.input;
  stack_.forget_accumulators();
}

void Translator::call(const Bytecode& bytecode) {
  // The JIT wants even this call resolved, as a sign that it has been reached.
  if (!profile_ && calls_root_constructor(method_, bytecode)) return stack_.drop(1);

  const std::string_view descriptor = constants_.text(constants_.member_descriptor_index(bytecode.operand));
  const bool has_receiver = bytecode.op != Op::invokestatic && bytecode.op != Op::invokedynamic;
  int slots = has_receiver ? 1 : 0;
  auto parameter = Parameters(descriptor).begin();
  for (; parameter != Parameters::end(); ++parameter) slots += slot_count(type_of(parameter.rest[0]));
  const int first = stack_.depth() - slots;
  const SlotOffset receiver = has_receiver ? stack_.slot_of(first) : operand_offset(first);
  const std::span<const Copy> copies = stack_.settle_leaving_copies();
  const Kind result = kind_of_letter(parameter.rest[1]);

  auto& instruction = code_.emit<Call>(unlinked_call_handler());
  instruction.arguments = operand_offset(first);
  instruction.receiver = receiver;
  instruction.copy_count = copies.size();
  std::copy(copies.begin(), copies.end(), instruction.copies);
  instruction.result_slots = slot_count(result);
  stack_.drop(slots);
  stack_.forget_accumulators();
  stack_.push_result(instruction, result);
}

}  // namespace

Translation translate_method(Method& method, size_t header_bytes) {
  Translator translator(method);
  translator.translate_start();
  return translator.finish(header_bytes);
}

Translation translate_from(TranslatedCode& code, int bci, int depth) {
  Translator translator(*code.method);
  translator.reuse(code);
  translator.need_entry(bci, depth);
  return translator.finish(0);
}

}  // namespace tamp::interp
