#include "jit/x64/reference_access.h"

#include "runtime/heap/cards.h"

namespace tamp::jit {
namespace {

// The barrier's flags lie in the last byte of the lock word.
void test_flag(Assembler& as, const Gp& holder, uint32_t flag) {
  constexpr int kLastByte = 3;
  as.test(x86::byte_ptr(holder, layout::kLock + kLastByte), flag >> 8 * kLastByte);
}

}  // namespace

void load_reference(Assembler& as, const Gp& to, Mem from) {
  from.setSize(size_of(Type::Reference));
  as.mov(layout::has_narrow_references ? Gp(to.r32()) : Gp(to.r64()), from);
  decode_in_place(as, to);
}

Gp encoded_reference(Assembler& as, const Gp& address) {
  if (!layout::has_narrow_references) return address.r64();
  as.mov(kScratch, address.r64());
  return encode_in_place(as, kScratch);
}

asmjit::Operand encoded_reference(Assembler& as, const Object* constant) {
  const auto address = reinterpret_cast<uintptr_t>(constant);
  if (constant == nullptr) return Imm(0);
  as.mov(kScratch, address);  // as an address, so that a listing can name it
  return encode_in_place(as, kScratch);
}

Gp encode_in_place(Assembler& as, const Gp& reg) {
  if (!layout::has_narrow_references) return reg.r64();
  as.shr(reg.r64(), layout::kGranuleShift);
  return reg.r32();
}

void decode_in_place(Assembler& as, const Gp& reg) {
  if (layout::has_narrow_references) as.shl(reg.r64(), layout::kGranuleShift);
}

void jump_if_watched(Assembler& as, const Gp& holder, Label target) {
  test_flag(as, holder, lock_word::kWatched);
  as.jnz(target);
}

void jump_if_card_is_dirty(Assembler& as, const Gp& holder, const Mem& place, Label target) {
  const Label has_no_card = as.new_label();
  test_flag(as, holder, lock_word::kHasCards);
  as.jz(has_no_card);
  as.lea(kScratch, place);
  as.add(kScratch, holder);
  as.shr(kScratch, tuning::kCardShift);
  as.add(kScratch, as.constant(reinterpret_cast<uintptr_t>(heap::Card::table)));
  as.cmp(x86::byte_ptr(kScratch), 0);
  as.jne(target);
  as.bind(has_no_card);
}

}  // namespace tamp::jit
