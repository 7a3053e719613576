// Templates that allocate. A small object comes off one of the thread's free lists, already zeroed.

#include "jit/x64/method_compiler.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit {
namespace {

int free_list_offset(Contents contents, size_t bytes) {
  return static_cast<int>(offsetof(Thread, free_lists.heads) +
                          FreeLists::inline_list(contents, bytes) * sizeof(void*));
}

}  // namespace

void MethodCompiler::take_free_cell(const Gp& object, const Mem& list, const Class& type, Label if_empty) {
  as_.mov(object, list);
  as_.test(object, object);
  as_.jz(if_empty);
  as_.mov(kScratch, x86::ptr(object));
  as_.mov(list, kScratch);
  as_.prefetcht1(x86::ptr(object, tuning::kPrefetchAheadBytes));
  as_.mov(x86::qword_ptr(object, layout::kClass), metadata(&type));  // and unlocked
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
  if (has_referent(type.contents) || !put_off_allocation(facts, operands))
    frame_.replace(operands, Kind::Reference, allocate_plainly(type), facts);
}

Reg MethodCompiler::allocate_plainly(Class& type, IfHeapIsFull if_full) {
  frame_.forget_orphaned_loads();
  const Reg object = frame_.temporary();
  const Label slow = as_.new_label();
  const Label done = as_.new_label();
  const int list = free_list_offset(type.contents, type.instance_size);
  take_free_cell(gp64(object), x86::ptr(kThread, list), type, slow);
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

// All but the first, which holds the header. It counts `granules` down.
void MethodCompiler::copy_granules(const Gp& from, const Gp& to, const Gp& granules) {
  const Label next = as_.new_label();
  const Label test = as_.new_label();
  as_.shl(granules, layout::kGranuleShift);
  as_.jmp(test);
  as_.bind(next);
  as_.movaps(kScratchXmm, x86::ptr(from, granules));
  as_.movaps(x86::ptr(to, granules), kScratchXmm);
  as_.bind(test);
  as_.sub(granules, layout::kGranule);
  as_.jnz(next);
}

// The length is on top of the stack. Given an `original`, the array is its clone.
void MethodCompiler::allocate_array(Class& array_class, int operands, Value* original) {
  frame_.forget_orphaned_loads();
  Value* length = frame_.top();
  const Type type = array_class.element_type;
  const Facts* facts = arena.create(Facts{.type = &array_class, .is_exact = true, .non_null = true});
  const uint32_t longest = (FreeLists::kMaxInlineBytes - layout::kArrayElements) >> size_shift(type);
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
  const Reg granules = length->is_constant && original == nullptr ? kNoRegister : frame_.temporary();
  const Label slow = as_.new_label();
  const Label done = as_.new_label();
  const size_t bytes_if_constant = array_bytes(type, static_cast<jint>(length->bits));
  Mem list = x86::ptr(kThread, free_list_offset(array_class.contents, bytes_if_constant));
  if (!length->is_constant) {
    as_.mov(gp32(granules), count.as<Gp>());
    as_.cmp(gp32(granules), longest);
    as_.ja(slow);
    as_.lea(gp32(granules),
            x86::ptr(layout::kArrayElements + layout::kGranule - 1, gp64(granules), size_shift(type)));
    as_.shr(gp32(granules), layout::kGranuleShift);
    list = x86::ptr(kThread, gp64(granules), 3, free_list_offset(array_class.contents, 0));
  } else if (original != nullptr) {
    as_.move_immediate(granules, align_up(bytes_if_constant, layout::kGranule) / layout::kGranule);
  }
  take_free_cell(gp64(array), list, array_class, slow);
  store_as(Type::Int, x86::ptr(gp64(array), layout::kArrayLength), count);
  if (original != nullptr) copy_granules(gp64(source), gp64(array), gp64(granules));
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
