// Few places ever meet a collection, so a place's reference map is worked out only when one does, and then
// kept.
#include "interp/frame_roots.h"

#include "interp/frames.h"
#include "runtime/classfile/slot_kinds.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/constant_pool.h"

namespace tamp::interp {

// The slots that hold references before one bytecode.
struct KnownReferences {
  int bci;
  bool is_exact;  // not in a method with subroutines
  std::span<SlotOffset> slots;
  const KnownReferences* older;
};

namespace {

std::vector<SlotOffset> slots_in(const SlotKinds& map) {
  std::vector<SlotOffset> slots;
  const int locals = static_cast<int>(map.locals.size());
  for (int local = 0; local < locals; local++)
    if (map.locals[local] == Kind::Reference) slots.push_back((local - locals) * kSlotBytes);
  for (int depth = 0; depth < std::ssize(map.operands); depth++)
    if (map.operands[depth] == Kind::Reference) slots.push_back(operand_offset(depth));
  return slots;
}

const KnownReferences& references_at(Method& method, int bci) {
  const KnownReferences*& newest = TranslatedCode::of(method).known_references;
  for (const KnownReferences* known = newest; known != nullptr; known = known->older)
    if (known->bci == bci) return *known;

  const std::optional<SlotKinds> map = slot_kinds_at(method.code_and_context(), bci);
  const std::vector<SlotOffset> slots = map ? slots_in(*map) : std::vector<SlotOffset>();
  MetadataArena& arena = method.metadata();
  const std::span<SlotOffset> kept = arena.create_array<SlotOffset>(slots.size());
  std::copy(slots.begin(), slots.end(), kept.begin());
  return *(newest = arena.create<KnownReferences>(bci, map.has_value(), kept, newest));
}

bool is_unsettled(const Instruction& instruction, SlotOffset slot) {
  const auto position = static_cast<unsigned>((slot - operand_offset(0)) / kSlotBytes);
  return position < Instruction::kTrackedOperands && (instruction.unsettled_operands >> position & 1) != 0;
}

}  // namespace

void add_frame_roots(Frame& frame, const Slot* slots_above, RootSet& roots) {
  const Instruction& instruction = position_of(frame);
  const Slot* end = slots_above != nullptr ? slots_above : slot_at(frame, position_of<Call>(frame).arguments);
  const KnownReferences& references = references_at(*frame.method, instruction.bci);
  roots.add_object(frame.locked);
  if (!references.is_exact) return roots.add_ambiguous(locals_of(frame), end);
  for (const SlotOffset offset : references.slots) {
    const Slot* slot = slot_at(frame, offset);
    if (slot < end && !is_unsettled(instruction, offset)) roots.add_object(slot->as<Object*>());
  }
}

}  // namespace tamp::interp
