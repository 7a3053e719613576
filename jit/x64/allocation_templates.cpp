// Templates that allocate. A small object comes from the thread's allocation buffer, already zeroed.

#include "jit/plan/jit_tuning.h"
#include "jit/x64/method_compiler.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit {

// `bytes` is an immediate or a register.
void MethodCompiler::take_from_buffer(const Gp& object, const asmjit::Operand& bytes, const Class& type,
                                      Label if_short) {
  as_.mov(object, MEMBER(kThread, Thread, mutator.buffer.top));
  as_.lea(kScratch, bytes.isImm() ? x86::ptr(object, bytes.as<Imm>().valueAs<int32_t>())
                                  : x86::ptr(object, bytes.as<Gp>()));
  as_.cmp(kScratch, MEMBER(kThread, Thread, mutator.buffer.limit));
  as_.ja(if_short);
  as_.mov(MEMBER(kThread, Thread, mutator.buffer.top), kScratch);
  as_.mov(x86::qword_ptr(object, layout::kClass), metadata(&type));  // and a lock word of zero
}

void MethodCompiler::new_object() {
  Class* type = resolved_class(*scope_->method.holder, bytecode().operand);
  if (type == nullptr) return unresolved_instruction();
  allocate_object(*type, 0);
}

void MethodCompiler::allocate_object(Class& type, int operands) {
  const Facts* facts = arena.create(Facts{.type = &type, .is_exact = true, .non_null = true});
  if (!type.allocates_plainly || !allows(Optimization::InlineAllocation)) {
    if (!type.is_initialized()) frame_.clobber_all();
    try_runtime<runtime::new_object>(type);
    runtime_result(operands, Kind::Reference, facts);
    return;
  }
  ensure_initialized(type);
  // A Reference has to be in the heap, where the collector can clear it.
  if (type.shape == Shape::Reference || !put_off_allocation(facts, operands))
    frame_.replace(operands, Kind::Reference, allocate_plainly(type), facts);
}

Reg MethodCompiler::allocate_plainly(Class& type, IfHeapIsFull if_full) {
  frame_.forget_orphaned_loads();
  const Reg object = frame_.temporary();
  const Label slow = as_.new_label();
  const Label done = as_.new_label();
  take_from_buffer(gp64(object), Imm(type.instance_size), type, slow);
  as_.bind(done);
  const ColdPath cold(as_, slow);
  if (if_full == IfHeapIsFull::Throw)
    try_runtime<runtime::new_object>(type);
  else
    call_runtime<runtime::overdue_object>(type);
  as_.move(object, kR11);
  as_.jmp(done);
  return object;
}

void MethodCompiler::new_array() {
  if (bytecode().op == Op::newarray)
    return allocate_array(primitive_array_class(new_array_type(bytecode().operand)), 1);
  const Class* component = resolved_class(*scope_->method.holder, bytecode().operand);
  Class* array_class = component != nullptr ? component->array_class.load() : nullptr;
  if (array_class == nullptr) return unresolved_instruction();
  allocate_array(*array_class, 1);
}

// The array on top of the stack has exactly this class.
void MethodCompiler::clone_array(Class& array_class) {
  Value* original = frame_.top();
  frame_.push(original);
  array_length();
  allocate_array(array_class, 2, original);
}

// From the end, two granules at a time, down to the elements. That may copy the length too. It counts `bytes`
// down.
void MethodCompiler::copy_granules(const Gp& from, const Gp& to, const Gp& bytes) {
  constexpr int kStep = 2 * layout::kGranule;
  const Label next = as_.new_label();
  const Label test = as_.new_label();
  as_.jmp(test);
  as_.bind(next);
  as_.movups(kScratchXmm, x86::ptr(from, bytes));
  as_.movups(x86::ptr(to, bytes), kScratchXmm);
  as_.bind(test);
  as_.sub(bytes, kStep);
  as_.jg(next);
}

// The length is on top of the stack. Given an `original`, the array is its clone.
void MethodCompiler::allocate_array(Class& array_class, int operands, Value* original) {
  frame_.forget_orphaned_loads();
  Value* length = frame_.top();
  const Type type = array_class.element_type;
  const Facts* facts = arena.create(Facts{.type = &array_class, .is_exact = true, .non_null = true});
  const uint32_t longest =
      ((original != nullptr ? tuning::kMaxInlineCloneBytes : tuning::kMaxSmallObjectBytes) -
       layout::kArrayElements) >>
      size_shift(type);
  const auto ask_runtime = [&] {
    if (original != nullptr) return try_runtime<runtime::copy>(original);
    try_runtime<runtime::new_array>(array_class, length);
  };
  if ((length->is_constant && length->bits > longest) || !allows(Optimization::InlineAllocation)) {
    ask_runtime();
    runtime_result(operands, Kind::Reference, facts);
    return;
  }

  const asmjit::Operand count = storable(Type::Int, length);
  const Reg source = original != nullptr ? frame_.load(original) : kNoRegister;
  const Reg array = frame_.temporary();
  const Reg bytes = length->is_constant && original == nullptr ? kNoRegister : frame_.temporary();
  const Label slow = as_.new_label();
  const Label done = as_.new_label();
  if (length->is_constant) {
    const size_t constant_bytes = layout::array_bytes(size_shift(type), length->bits);
    if (original != nullptr) as_.move_immediate(bytes, constant_bytes);
    take_from_buffer(gp64(array), Imm(constant_bytes), array_class, slow);
  } else {
    as_.cmp(count.as<Gp>(), longest);
    as_.ja(slow);
    as_.lea(gp32(bytes),
            x86::ptr(layout::kArrayElements + layout::kGranule - 1, count.as<Gp>().r64(), size_shift(type)));
    as_.and_(gp32(bytes), -layout::kGranule);
    take_from_buffer(gp64(array), gp64(bytes), array_class, slow);
  }
  store_as(Type::Int, x86::ptr(gp64(array), layout::kArrayLength), count);
  if (original != nullptr) copy_granules(gp64(source), gp64(array), gp64(bytes));
  as_.bind(done);
  {
    const ColdPath cold(as_, slow);
    ask_runtime();
    as_.move(array, kR11);
    as_.jmp(done);
  }
  frame_.replace(operands, Kind::Reference, array, facts);
}

void MethodCompiler::new_multi_array() {
  const int dimensions = bytecode().second;
  if (resolved_class(*scope_->method.holder, bytecode().operand) == nullptr)
    frame_.clobber_all();  // a loader runs
  call_runtime<runtime::named_class>(scope_->method, bytecode().bci);
  as_.jc(exception_target());
  const Value* array_class = metadata_result(0);
  for (int i = 0; i < dimensions; i++) {
    frame_.copy_to(kR11, frame_.top(dimensions - i));
    as_.mov(argument_address(i), kScratch);
  }
  try_runtime<runtime::new_multi_array>(array_class, dimensions);
  runtime_result(dimensions + 1, Kind::Reference, arena.create(Facts{.non_null = true}));
}

}  // namespace tamp::jit
