#include "jit/x64/emit/memory.h"

#include "jit/x64/emit/types.h"
#include "jit/x64/reference_access.h"
#include "runtime/base/arithmetic.h"
#include "runtime/object/lock_word.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit::emit {
namespace {

void exchange_if_as_expected(Assembler& as, Kind kind, const Mem& place, Reg replacement) {
  if (kind == Kind::Reference) encode_in_place(as, x86::rax);
  const Gp stored =
      kind == Kind::Reference ? encoded_reference(as, gp64(replacement)) : gp(replacement, kind);
  as.lock().cmpxchg(place, stored);
}

}  // namespace

void load(Assembler& as, Type type, Reg to, Mem from) {
  from.setSize(size_of(type));
  switch (type) {
    case Type::Boolean:
    case Type::Char: as.movzx(gp32(to), from); break;
    case Type::Byte:
    case Type::Short: as.movsx(gp32(to), from); break;
    case Type::Int: as.mov(gp32(to), from); break;
    case Type::Float: as.movss(xmm(to), from); break;
    case Type::Reference: load_reference(as, gp64(to), from); break;
    default: as.load(to, from);
  }
}

void load_raw(Assembler& as, Type type, Reg to, const Mem& from) {
  load(as, type, to, from);
  if (type != Type::Boolean) return;
  as.test(gp32(to), gp32(to));
  as.setnz(gp32(to).r8());
}

asmjit::Operand storable(Assembler& as, Type type, Reg value) {
  if (type == Type::Reference) return encoded_reference(as, gp64(value));
  if (is_xmm(value)) return xmm(value);
  switch (size_of(type)) {
    case 1: return gp32(value).r8();
    case 2: return gp32(value).r16();
    case 4: return gp32(value);
    default: return gp64(value);
  }
}

bool is_storable_immediate(Type type, Slot value) {
  if (type == Type::Reference) return value.bits == 0;
  return size_of(type) < 8 || value.as<jlong>() == value.as<jint>();
}

asmjit::Operand storable_constant(Assembler& as, Type type, Slot value) {
  if (type == Type::Reference) return encoded_reference(as, value.as<Object*>());
  if (is_storable_immediate(type, value))
    return Imm(java::narrow(value.as<jint>(), type == Type::Char ? Type::Short : type));
  as.mov(kScratch, value.bits);
  return kScratch;
}

void store(Assembler& as, Type type, Mem to, const asmjit::Operand& storable_value) {
  to.setSize(size_of(type));
  const InstId floating_store = type == Type::Float ? Inst::kIdMovss : Inst::kIdMovsd;
  as.emit(x86::Reg::isXmm(storable_value) ? floating_store : InstId{Inst::kIdMov}, to, storable_value);
}

void trim_if_boolean_array(Assembler& as, Reg array, Mem element) {
  const Label is_boolean = as.new_label();
  const Label done = as.new_label();
  compare_class(as, array, primitive_array_class(Type::Boolean));
  as.je(is_boolean);
  as.bind(done);
  const ColdPath cold(as, is_boolean);
  element.setSize(1);
  as.and_(element, 1);
  as.jmp(done);
}

void write_barrier(Emitter& e, const Mem& place, StoreInto target) {
  Assembler& as = e.as;
  const Gp holder = x86::gpq(place.baseId());
  const Label is_watched = as.new_label();
  const Label done = as.new_label();
  jump_if_watched(as, holder, is_watched);
  as.bind(done);
  const ColdPath cold(as, is_watched);
  if (target == StoreInto::FieldOrElement) jump_if_card_is_dirty(as, holder, place, done);
  as.lea(kScratch, place);
  e.call_runtime<runtime::remember_store>(holder, kScratch);
  as.jmp(done);
}

// Quicker than mfence. The word is below the stack pointer, so nothing in the frame waits for it.
void full_fence(Assembler& as) {
  constexpr int kUnusedStack = -64;
  as.lock().add(x86::dword_ptr(x86::rsp, kUnusedStack), 0);
}

void get_and_add(Assembler& as, Kind kind, Reg result, const Mem& place, Reg value) {
  as.move(result, value);
  as.lock().xadd(place, gp(result, kind));
}

void get_and_set(Assembler& as, Kind kind, Reg result, const Mem& place, Reg value) {
  as.move(result, value);
  const Gp stored = kind == Kind::Reference ? encode_in_place(as, gp64(result)) : gp(result, kind);
  as.xchg(place, stored);
  if (kind == Kind::Reference) decode_in_place(as, gp64(result));
}

void compare_and_exchange(Assembler& as, Kind kind, const Mem& place, Reg replacement) {
  exchange_if_as_expected(as, kind, place, replacement);
  if (kind == Kind::Reference) decode_in_place(as, x86::rax);
}

void compare_and_set(Assembler& as, Kind kind, const Mem& place, Reg replacement) {
  exchange_if_as_expected(as, kind, place, replacement);
  as.sete(x86::al);
  as.movzx(x86::eax, x86::al);
}

void identity_hash(Emitter& e, Reg result, Reg object, Nullness nullness) {
  CHECK(result != object);
  Assembler& as = e.as;
  const Label has_none = as.new_label();
  const Label done = as.new_label();
  if (nullness == Nullness::MayBeNull) {
    as.move_immediate(result, 0);
    as.test(gp64(object), gp64(object));
    as.jz(done);
  }
  as.mov(gp32(result), x86::ptr(gp64(object), layout::kLock));
  as.and_(gp32(result), lock_word::kHash);
  as.jz(has_none);
  as.bind(done);
  const ColdPath cold(as, has_none);
  e.call_runtime<runtime::identity_hash>(object);
  as.move(result, kR11);
  as.jmp(done);
}

// It compares whole words, since the padding after the last element is zero.
void bytes_equal(Emitter& e, Reg result, Reg first, Reg second) {
  constexpr int kWord = sizeof(uint64_t), kMostBytesInline = 256;
  CHECK(result != first && result != second);
  Assembler& as = e.as;
  const Gp offset = gp64(result);
  const Label is_long = as.new_label();
  const Label next_word = as.new_label();
  const Label done = as.new_label();
  as.mov(offset.r32(), x86::ptr(gp64(first), layout::kArrayLength));
  as.cmp(offset.r32(), x86::ptr(gp64(second), layout::kArrayLength));
  as.jne(done);
  as.cmp(offset.r32(), kMostBytesInline);
  as.ja(is_long);
  as.add(offset, kWord - 1);
  as.and_(offset, -kWord);
  as.jz(done);
  as.bind(next_word);
  as.mov(kScratch, x86::ptr(gp64(first), offset, 0, layout::kArrayElements - kWord));
  as.cmp(kScratch, x86::ptr(gp64(second), offset, 0, layout::kArrayElements - kWord));
  as.jne(done);
  as.sub(offset, kWord);
  as.jnz(next_word);
  as.bind(done);
  as.sete(offset.r8());
  as.movzx(offset.r32(), offset.r8());
  const ColdPath cold(as, is_long);
  e.call_runtime<runtime::long_bytes_equal>(first, second);
  as.cmp(kScratch32, 1);
  as.jmp(done);
}

}  // namespace tamp::jit::emit
