// Escape analysis, in the same single pass. `new` emits nothing: the object's fields become slots, and it is
// allocated only at the point where something needs its address. An object that dies before then costs
// nothing, and an exit to the interpreter carries the recipe to build it.

#include "jit/x64/method_compiler.h"
#include "runtime/meta/field.h"

namespace tamp::jit {
namespace {

// The objects that `edge` must allocate before the join: some other edge has another value in their slot, or
// has allocated them.
void find_conflicts(const Join& join, const Edge& edge, const Held& held, ArenaVector<Value*>& conflicts) {
  if (!held.is_unallocated()) return;
  bool agrees = true;
  for (const Edge* other = join.edges; other != nullptr; other = other->next) {
    const Held& theirs = other->state.at(held.slot);
    if (theirs.value == nullptr || theirs.value->kind != Kind::Reference) return;  // the slot is dead
    agrees &= theirs.value == held.value && theirs.is_unallocated();
  }
  if (!agrees) return conflicts.push_back(held.value);
  for (const Held& field : edge.state.held) {
    if (field.slot >= kHiddenSlots) break;
    if (field.slot >= kLoadSlots && field.address->base == held.value)
      find_conflicts(join, edge, field, conflicts);
  }
}

}  // namespace

bool MethodCompiler::put_off_allocation(const Facts* facts, int operands) {
  if (cautious_ || !allows(Optimization::EscapeAnalysis)) return false;
  Value* object = frame_.unallocated_object(facts);
  if (object != nullptr) frame_.replace(operands, object);
  return object != nullptr;
}

// Call it before a template asks for any register.
void MethodCompiler::escape(Value* object, IfHeapIsFull if_full) {
  if (object == nullptr || !object->is_unallocated()) return;
  frame_.for_each_field_of(object,
                           [&](int slot, const Field& /*field*/) { escape(frame_.at(slot), if_full); });
  frame_.unpin();
  const Reg reg = allocate_plainly(*object->facts->type, if_full);
  frame_.give_register(object, reg);
  frame_.for_each_field_of(object, [&](int slot, const Field& field) {
    Value* content = frame_.at(slot);
    if (!content->is_null()) {  // the object is young, so it needs no write barrier
      frame_.unpin();
      frame_.pin(reg);
      store_as(field.type, x86::ptr(gp64(reg), static_cast<int32_t>(field.offset)),
               storable(field.type, content));
    }
    remember_field(field, object, content);
  });
  frame_.unpin();
  frame_.drop_stale_fields();
}

void MethodCompiler::escape_from(int first_slot) {
  if (!frame_.has_put_off_allocation()) return;
  for (int slot = first_slot; slot < frame_.size(); slot++) escape(frame_.at(slot));
}

// An object that one iteration hands to the next has no single identity at the loop's header.
void MethodCompiler::escape_if_carried(Value* object, int local) {
  if (!object->is_unallocated()) return;
  const auto block = scope_->block - scope_->graph.blocks.data();
  for (const Loop& loop : scope_->graph.loops) {
    const bool is_inside = block >= loop.blocks.front() && block <= loop.last_block;
    if (is_inside && scope_->graph.blocks[loop.header].live_in.contains(local)) return escape(object);
  }
}

// Allocates, on the edges that lead to a join, until they agree on which objects are still unallocated.
void MethodCompiler::reconcile_objects(Join& join) {
  if (!frame_.has_put_off_allocation() || join.edges == nullptr || join.edges->next == nullptr) return;
  paths_.freeze();
  const IfHeapIsFull if_full = scope_->block->is_dispatch() ? IfHeapIsFull::Overdraw : IfHeapIsFull::Throw;
  ArenaVector<Value*> conflicts;
  const auto settle = [&](Edge& edge) {
    conflicts.clear();
    for (const Held& held : edge.state.held) {
      if (held.slot >= kHiddenSlots) find_conflicts(join, edge, held, conflicts);
    }
    if (conflicts.empty()) return false;
    paths_.begin_code_on(edge);
    for (Value* object : conflicts) escape(object, if_full);
    paths_.end_code_on(edge);
    return true;
  };
  for (bool changed = true; changed;) {
    Edge* open = paths_.freeze();  // first, since its code then follows without a jump
    changed = open != nullptr && open->to == &join && settle(*open);
    for (Edge* edge = join.edges; edge != nullptr; edge = edge->next) changed |= settle(*edge);
  }
}

}  // namespace tamp::jit
