#include "jit/templates/snapshot.h"

#include "jit/plan/arena.h"

namespace tamp::jit::templates {
namespace {

std::span<Held> copy_of(std::span<const Held> held, size_t spare) {
  Held* copy = arena().allocate<Held>(held.size() + spare);
  std::copy(held.begin(), held.end(), copy);
  return {copy, held.size() + spare};
}

auto first_from(std::span<Held> held, int slot) {
  return std::partition_point(held.begin(), held.end(), [&](const Held& one) { return one.slot < slot; });
}

}  // namespace

Held* Snapshot::find(int slot) const {
  const auto found = first_from(held, slot);
  return found != held.end() && found->slot == slot ? &*found : nullptr;
}

Snapshot Snapshot::clone() const { return {copy_of(held, 0), size}; }

Snapshot Snapshot::with_pushed(Held operand) const {
  const Snapshot longer{copy_of(held, 1), size + slot_count(operand.value->kind)};
  operand.slot = size;
  longer.held.back() = operand;
  return longer;
}

void Snapshot::pop_frame(int first, int result_slots) {
  auto end = first_from(held, first);
  if (result_slots > 0) {
    *end = top();
    end++->slot = first;
  }
  *this = {{held.begin(), end}, first + result_slots};
}

}  // namespace tamp::jit::templates
