// The part of VirtualFrame that remembers what fields and elements contain, so that reading one again costs
// nothing and keeps what is known about its value.
// Invariant: load slot n holds a value exactly when `addresses_[n]` is set.

#include "jit/x64/virtual_frame.h"
#include "runtime/base/options.h"

namespace tamp::jit {

Value* VirtualFrame::known_content(const Address& address) const {
  Value* content = nullptr;
  for_each_slot(0, kLoadSlots, [&](int slot) {
    if (content == nullptr && *addresses_[slot] == address) content = slots_[slot];
  });
  return content;
}

// Takes a free slot, or else the next in turn.
void VirtualFrame::remember(const Address& address, Value* content) {
  if (!options.jit.allows(Optimization::KnownLoads)) return;
  int chosen = -1;
  for (int step = 0; step < kLoadSlots; step++) {
    const int slot = (next_load_slot_ + step) % kLoadSlots;
    if (is_hoisted(slot)) continue;
    if (chosen < 0 || addresses_[slot] == nullptr) chosen = slot;
    if (addresses_[slot] == nullptr) break;
  }
  if (chosen < 0) return;
  set(chosen, content);
  addresses_[chosen] = arena.create(address);
  next_load_slot_ = chosen + 1;
}

void VirtualFrame::clobber(uintptr_t family) {
  clobbered_at_[family % kFamilyBuckets] = ++clock_;
  for_each_slot(0, kLoadSlots, [&](int slot) {
    if (addresses_[slot]->family == family) forget_load(slot);
  });
}

void VirtualFrame::clobber_all() {
  all_clobbered_at_ = ++clock_;
  for_each_slot(0, kLoadSlots, [&](int slot) { forget_load(slot); });
}

void VirtualFrame::forget_orphaned_loads() {
  for (bool has_forgotten = true; std::exchange(has_forgotten, false);) {  // one may be the base of another
    for_each_slot(0, kLoadSlots, [&](int slot) {
      const Value* base = addresses_[slot]->base;
      if (slots_[slot]->kind != Kind::Reference || is_hoisted(slot)) return;
      if (base == nullptr || base->is_constant || base->holders != 0) return;
      forget_load(slot);
      has_forgotten = true;
    });
  }
}

bool VirtualFrame::clobbered_since(const Address& address, uint32_t time) const {
  return all_clobbered_since(time) || clobbered_at_[address.family % kFamilyBuckets] > time;
}

void VirtualFrame::forget_load(int slot) {
  set(slot, nullptr);
  addresses_[slot] = nullptr;
}

int VirtualFrame::forgettable_holders(const Value* value) const {
  int count = 0;
  for_each_slot(0, kLoadSlots,
                [&](int slot) { count += slots_[slot] == value && !is_hoisted(slot) ? 1 : 0; });
  return count;
}

void VirtualFrame::forget_loads_of(const Value* value) {
  for_each_slot(0, kLoadSlots, [&](int slot) {
    if (slots_[slot] == value && !is_hoisted(slot)) forget_load(slot);
  });
}

}  // namespace tamp::jit
