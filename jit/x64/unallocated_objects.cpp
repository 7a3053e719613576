// The part of VirtualFrame that holds the fields of objects whose allocation is being put off (see
// escapes.cpp). Invariants: such an object has a field slot for each of its fields, and they form no cycle.

#include "jit/x64/virtual_frame.h"
#include "runtime/meta/class.h"
#include "runtime/meta/field.h"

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
  int wanted = 0;
  for_each_instance_field(*facts->type, [&](const Field& /*field*/) { wanted++; });
  if (wanted > std::count(slots_ + kLoadSlots, slots_ + kHiddenSlots, nullptr)) return nullptr;

  Value* object = define(Kind::Reference, {}, facts);
  has_put_off_allocation_ = true;
  int slot = kLoadSlots;
  for_each_instance_field(*facts->type, [&](const Field& field) {
    while (slots_[slot] != nullptr) slot++;
    addresses_[slot] = arena.create(Address{object, nullptr, Address::family_of(field)});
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
  may_have_stale_fields_ = true;
}

// Dropping the fields of one object may strand another.
void VirtualFrame::find_and_drop_stale_fields() {
  while (std::exchange(may_have_stale_fields_, false)) {
    for_each_slot(kLoadSlots, kHiddenSlots, [&](int slot) {
      const Value* object = addresses_[slot]->base;
      if (object->holders == 0 || !object->is_unallocated()) forget_load(slot);
    });
  }
}

}  // namespace tamp::jit
