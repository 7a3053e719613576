// The one door to a reference in an object, in machine code: what runtime/object/heap_ref.h is to C++.
// These take explicit registers, and may change the flags and the scratch register.
#pragma once

#include "jit/x64/assembler.h"

namespace tamp {
struct Object;
}

namespace tamp::jit {

// The load comes first, so it can stand in for a null check.
void load_reference(Assembler& as, const Gp& to, Mem from);

// Each gives an operand of the size of a reference in an object. The first may use the scratch register.
Gp encoded_reference(Assembler& as, const Gp& address);
asmjit::Operand encoded_reference(Assembler& as, const Object* constant);
// The same in place, for atomic instructions, and back.
Gp encode_in_place(Assembler& as, const Gp& reg);
void decode_in_place(Assembler& as, const Gp& reg);

// The write barrier has two parts. The first can stand in for a null check, and jumps if the holder is
// watched.
void jump_if_watched(Assembler& as, const Gp& holder, Label target);
// The second jumps if the place has a card, and that is dirty already.
void jump_if_card_is_dirty(Assembler& as, const Gp& holder, const Mem& place, Label target);

}  // namespace tamp::jit
