#include "jit/x64/emit/allocation.h"

#include "jit/plan/jit_tuning.h"
#include "runtime/base/options.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/meta/class.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit::emit {
namespace {

uint32_t longest_within(size_t bytes, int element_shift) {
  return (bytes - layout::kArrayElements) >> element_shift;
}

Mem buffer_top() { return MEMBER(kThread, Thread, buffer.top); }
Mem length_of(Reg array) { return x86::dword_ptr(gp64(array), layout::kArrayLength); }

// The object starts at the buffer's top, and its end is in kScratch.
void claim_from_buffer(Assembler& as, Reg object, const asmjit::Operand& type, Label if_short) {
  as.cmp(kScratch, MEMBER(kThread, Thread, buffer.limit));
  as.ja(if_short);
  as.mov(buffer_top(), kScratch);
  as.emit(Inst::kIdMov, x86::qword_ptr(gp64(object), layout::kClass), type);  // and a lock word of zero
}

void take_bytes(Assembler& as, Reg object, const Class& type, size_t bytes, Label if_short) {
  as.mov(gp64(object), buffer_top());
  as.lea(kScratch, x86::ptr(gp64(object), static_cast<int32_t>(bytes)));
  claim_from_buffer(as, object, metadata(&type), if_short);
}

void take_fixed_array(Assembler& as, Reg array, const Class& type, jint length, Label if_short) {
  take_bytes(as, array, type, layout::array_bytes(type.element_shift, length), if_short);
  as.mov(length_of(array), length);
}

void compute_array_bytes(Assembler& as, Reg bytes, int element_shift, Reg length) {
  as.lea(gp32(bytes), x86::ptr(layout::kArrayElements + layout::kGranule - 1, gp64(length), element_shift));
  as.and_(gp32(bytes), -layout::kGranule);
}

void take_array(Assembler& as, Reg array, const Class& type, Reg length, size_t most_bytes, Label slow) {
  as.cmp(gp32(length), longest_within(most_bytes, type.element_shift));
  as.ja(slow);  // unsigned: catches negative lengths too
  compute_array_bytes(as, kR11, type.element_shift, length);
  as.mov(gp64(array), buffer_top());
  as.add(kScratch, gp64(array));
  claim_from_buffer(as, array, metadata(&type), slow);
  as.mov(length_of(array), gp32(length));
}

// From the end, two granules at a time, down to the elements. That may copy the length too. It counts `bytes`
// down.
void copy_granules(Assembler& as, const Gp& from, const Gp& to, const Gp& bytes) {
  constexpr int kStep = 2 * layout::kGranule;
  const Label next = as.new_label();
  const Label test = as.new_label();
  as.jmp(test);
  as.bind(next);
  as.movups(kScratchXmm, x86::ptr(from, bytes));
  as.movups(x86::ptr(to, bytes), kScratchXmm);
  as.bind(test);
  as.sub(bytes, kStep);
  as.jg(next);
}

// `if_thrown` is not valid if the function cannot fail.
template <auto Function, typename... Arguments>
void ask_runtime(Emitter& e, Reg result, Label if_thrown, const Arguments&... arguments) {
  e.call_runtime<Function>(arguments...);
  if (if_thrown.is_valid()) e.as.jc(if_thrown);
  e.as.move(result, kR11);
}

// `take` tries the buffer, and is given the label at which the runtime takes over.
template <auto Function, typename Take, typename... Arguments>
void take_or_ask_runtime(Emitter& e, Reg result, Label if_thrown, Take take, const Arguments&... arguments) {
  if (!options.jit.allows(Optimization::InlineAllocation))
    return ask_runtime<Function>(e, result, if_thrown, arguments...);
  const Label slow = e.as.new_label();
  const Label done = e.as.new_label();
  take(slow);
  e.as.bind(done);
  const ColdPath cold(e.as, slow);
  ask_runtime<Function>(e, result, if_thrown, arguments...);
  e.as.jmp(done);
}

}  // namespace

bool is_small_array(const Class& array_class, jint length) {
  return static_cast<uint32_t>(length) <=
         longest_within(tuning::kMaxSmallObjectBytes, array_class.element_shift);
}

void allocate_object(Emitter& e, Reg result, Class& type, Label if_thrown) {
  if (!type.allocates_plainly) return ask_runtime<runtime::new_object>(e, result, if_thrown, type);
  const auto take = [&](Label slow) { take_bytes(e.as, result, type, type.instance_size, slow); };
  take_or_ask_runtime<runtime::new_object>(e, result, if_thrown, take, type);
}

void allocate_overdue_object(Emitter& e, Reg result, Class& type) {
  CHECK(type.allocates_plainly);
  const auto take = [&](Label slow) { take_bytes(e.as, result, type, type.instance_size, slow); };
  take_or_ask_runtime<runtime::overdue_object>(e, result, {}, take, type);
}

void allocate_array(Emitter& e, Reg result, Class& array_class, Reg length, Label if_thrown) {
  CHECK(result != length);
  const auto take = [&](Label slow) {
    take_array(e.as, result, array_class, length, tuning::kMaxSmallObjectBytes, slow);
  };
  take_or_ask_runtime<runtime::new_array>(e, result, if_thrown, take, array_class, length);
}

void allocate_fixed_array(Emitter& e, Reg result, Class& array_class, jint length, Label if_thrown) {
  if (!is_small_array(array_class, length))
    return ask_runtime<runtime::new_array>(e, result, if_thrown, array_class, length);
  const auto take = [&](Label slow) { take_fixed_array(e.as, result, array_class, length, slow); };
  take_or_ask_runtime<runtime::new_array>(e, result, if_thrown, take, array_class, length);
}

void allocate_overdue_array(Emitter& e, Reg result, Class& array_class, jint length) {
  CHECK(is_small_array(array_class, length));
  const auto take = [&](Label slow) { take_fixed_array(e.as, result, array_class, length, slow); };
  take_or_ask_runtime<runtime::overdue_array>(e, result, {}, take, array_class, length);
}

void try_to_allocate_references(Assembler& as, Reg result, Reg array_class, const asmjit::Operand& length,
                                Label slow) {
  const int shift = size_shift(Type::Reference);
  as.emit(Inst::kIdMov, kScratch32, length);
  as.cmp(kScratch32, longest_within(tuning::kMaxSmallObjectBytes, shift));
  as.ja(slow);
  compute_array_bytes(as, kR11, shift, kR11);
  as.mov(gp64(result), buffer_top());
  as.add(kScratch, gp64(result));
  claim_from_buffer(as, result, gp64(array_class), slow);
  as.emit(Inst::kIdMov, kScratch32, length);
  as.mov(length_of(result), kScratch32);
}

void clone_array(Emitter& e, Reg result, Class& array_class, Reg original, Reg spare, Label if_thrown) {
  CHECK(result != original && result != spare && spare != original);
  const auto take = [&](Label slow) {
    e.as.mov(gp32(spare), length_of(original));
    take_array(e.as, result, array_class, spare, tuning::kMaxInlineCloneBytes, slow);
    compute_array_bytes(e.as, spare, array_class.element_shift, spare);
    copy_granules(e.as, gp64(original), gp64(result), gp64(spare));
  };
  take_or_ask_runtime<runtime::copy>(e, result, if_thrown, take, original);
}

}  // namespace tamp::jit::emit
