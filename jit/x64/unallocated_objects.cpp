// The part of VirtualFrame that holds the fields of objects whose allocation is being put off (see
// escapes.cpp). Invariants: such an object has a field slot for each of its fields, and they form no cycle.

#include <bit>

#include "jit/x64/virtual_frame.h"
#include "runtime/object/class.h"
#include "runtime/object/field.h"

namespace tamp::jit {
namespace {

template <typename Visit>
void for_each_instance_field(const Class& type, Visit visit) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    for (const Field& field : holder->fields) {
      if (!field.flags.is_static()) visit(field);
    }
  }
}

}  // namespace

Value* VirtualFrame::unallocated_object(const Facts* facts) {
  int fields = 0;
  for_each_instance_field(*facts->type, [&](const Field& /*field*/) { fields++; });
  if (fields > kFieldSlots - std::popcount(field_slots_in_use_)) return nullptr;

  Value* object = define(Kind::Reference, {}, facts);
  has_put_off_allocation_ = true;
  for_each_instance_field(*facts->type, [&](const Field& field) {
    const int slot = std::countr_one(field_slots_in_use_ | ((1U << kLoadSlots) - 1));
    field_slots_in_use_ |= 1U << slot;
    addresses_[slot] = arena_.create(Address{object, nullptr, Address::family_of(field)});
    set_field(slot, constant(kind_of(field.type), 0));
  });
  return object;
}

int VirtualFrame::field_slot(const Value* object, const Field& field) const {
  int slot = kLoadSlots;
  while (addresses_[slot] == nullptr || addresses_[slot]->base != object ||
         &addresses_[slot]->field() != &field)
    slot++;
  return slot;
}

void VirtualFrame::set_field(int slot, Value* content) {
  set(slot, content);
  field_set_at_[slot] = ++clock_;
}

bool VirtualFrame::leads_to(const Value* from, const Value* object) const {
  bool found = from == object;
  for_each_field_of(
      from, [&](int slot, const Field& /*field*/) { found = found || leads_to(slots_[slot], object); });
  return found;
}

void VirtualFrame::give_register(Value* object, Reg reg) {
  object->place.reg = reg;
  occupy(object);
}

void VirtualFrame::drop_stale_fields() {
  for (uint32_t before = 0; before != field_slots_in_use_;) {  // dropping one object may strand another
    before = field_slots_in_use_;
    for (uint32_t rest = before; rest != 0; rest &= rest - 1) {
      const int slot = std::countr_zero(rest);
      const Value* object = addresses_[slot]->base;
      if (object->holders > 0 && object->is_unallocated()) continue;
      forget_load(slot);
      field_slots_in_use_ &= ~(1U << slot);
    }
  }
}

}  // namespace tamp::jit
