#include "jit/optimizer/backend/instructions.h"
#include "jit/optimizer/graph/memory.h"
#include "jit/x64/emit/allocation.h"
#include "jit/x64/emit/memory.h"
#include "runtime/meta/class.h"
#include "runtime/meta/field.h"
#include "runtime/object/object.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

Mem address_of(Context& c, const Node& node) {
  constexpr int64_t kLargestFoldedIndex = 1 << 24;
  const bool is_outside_heap = node.left()->is_zero() && (node.is(LoadRaw) || node.is(StoreRaw));
  if (is_outside_heap) return x86::ptr(gp64(c.registers.use(node.right())), static_cast<int32_t>(node.bits));
  const Gp base = gp64(c.registers.use(node.left()));
  if (node.is(ArrayLength)) return x86::ptr(base, layout::kArrayLength);
  if (is_field_access(node)) return x86::ptr(base, static_cast<int32_t>(node.field().offset));
  const bool is_element = node.is(LoadElement) || node.is(StoreElement);
  const int shift = is_element ? size_shift(node.type) : 0;
  const auto displacement = [&](int64_t index) {
    return static_cast<int32_t>((is_element ? layout::kArrayElements : 0) +
                                (static_cast<int64_t>(node.bits) + index) * (1 << shift));
  };
  Node* index = node.right();
  if (index->is_constant() && index->bits <= kLargestFoldedIndex)
    return x86::ptr(base, displacement(index->integer()));
  return x86::ptr(base, gp64(c.registers.use(index)), shift, displacement(0));
}

Mem address_of_place(Context& c, Node* object, Node* index) {
  Mem address = x86::ptr(gp64(c.registers.use(object)), static_cast<int32_t>(c.node->bits));
  if (!index->is_zero()) address.setIndex(gp64(c.registers.use(index)), size_shift(c.node->type));
  return address;
}

// It falls through if the cache has none.
void load_cached_box(Context& c, Label done, Reg value, Reg result) {
  const Layout& layout = c.node->layout();
  const Gp index = gp(kR11, c.node->left()->kind);
  const Label is_uncached = c.as.new_label();
  c.as.lea(index, x86::ptr(gp64(value), -layout.lowest_cached));
  c.as.cmp(index, layout.cached_boxes->length);
  c.as.jae(is_uncached);
  c.as.mov(gp64(result), layout.cached_boxes);
  emit::load(c.as, Type::Reference, result,
             x86::ptr(gp64(result), kScratch, size_shift(Type::Reference), layout::kArrayElements));
  c.as.jmp(done);
  c.as.bind(is_uncached);
}

void allocate_fixed(Context& c, Reg result) {
  const Layout& layout = c.node->layout();
  Class& type = *layout.type;
  const auto length = static_cast<jint>(layout.members.size());
  if (c.node->is_overdue)
    return type.is_array() ? emit::allocate_overdue_array(c, result, type, length)
                           : emit::allocate_overdue_object(c, result, type);
  if (type.is_array()) return emit::allocate_fixed_array(c, result, type, length, c.if_thrown());
  emit::allocate_object(c, result, type, c.if_thrown());
}

void emit_box(Context& c) {
  const Layout::Member& content = c.node->layout().members.front();
  const Reg value = c.registers.use(c.node->left());
  const Reg result = c.registers.define(*c.node);
  const Label done = c.as.new_label();
  load_cached_box(c, done, value, result);
  allocate_fixed(c, result);
  emit::store(c.as, content.type, x86::ptr(gp64(result), static_cast<int32_t>(content.offset)),
              emit::storable(c.as, content.type, value));
  c.as.bind(done);
}

}  // namespace

asmjit::Operand any_operand(Context& c, Node* value) {
  if (!value->is_fused) return c.registers.any_operand(value);
  Mem address = address_of(c, *value);
  address.setSize(slot_count(value->kind) * sizeof(jint));
  return address;
}

void emit_load(Context& c) {
  const Node& node = *c.node;
  const Mem address = address_of(c, node);
  const Reg result = c.registers.define_late(node);
  c.before_first_access();
  if (node.is(LoadRaw)) return emit::load_raw(c.as, node.type, result, address);
  emit::load(c.as, node.is(ArrayLength) ? Type::Int : node.type, result, address);
}

void emit_store(Context& c) {
  const Node& node = *c.node;
  Node* value = node.inputs.back();
  const Reg source = value->is_constant() ? kNoRegister : c.registers.use(value);
  const Mem address = address_of(c, node);
  const bool has_barrier = node.type == Type::Reference && node.needs_barrier;
  if (has_barrier) {
    c.before_first_access();
    emit::write_barrier(c, address,
                        is_field_access(node) ? emit::StoreInto::Field : emit::StoreInto::FieldOrElement);
  }
  const asmjit::Operand stored = value->is_constant()
                                     ? emit::storable_constant(c.as, node.type, {value->bits})
                                     : emit::storable(c.as, node.type, source);
  if (!has_barrier) c.before_first_access();
  emit::store(c.as, node.type, address, stored);
}

// Where the test fails, the value goes to a word below the stack pointer.
void emit_conditional_store(Context& c) {
  constexpr int kBelowStack = -8;
  Registers& r = c.registers;
  const Node& node = *c.node;
  Node* value = node.inputs[4];
  const Reg source = value->is_constant() ? kNoRegister : r.use(value);
  const Mem place = address_of_place(c, node.inputs[2], node.inputs[3]);
  const Gp target = gp64(r.temporary());
  c.as.lea(target, place.cloneAdjusted(-kBelowStack));
  c.as.emit(Inst::cmovccFromCond(x86::negateCond(emit_test(c))), target, x86::rsp);
  emit::store(c.as, node.type, x86::ptr(target, kBelowStack),
              value->is_constant() ? emit::storable_constant(c.as, node.type, {value->bits})
                                   : emit::storable(c.as, node.type, source));
}

void emit_prefetch(Context& c) { c.as.prefetcht0(address_of_place(c, c.node->left(), c.node->right())); }

void emit_atomic(Context& c) {
  Registers& r = c.registers;
  const Node& node = *c.node;
  const bool compares = node.is(CompareAndSet) || node.is(CompareAndExchange);
  const Kind kind = kind_of(node.type);
  if (compares) r.claim(kRax);
  const Mem address = address_of(c, node);
  const Reg value = r.use(node.inputs.back());
  const Reg result = compares ? kRax : r.define(node);
  if (kind == Kind::Reference) emit::write_barrier(c, address, emit::StoreInto::FieldOrElement);
  if (!compares)
    return (node.is(GetAndAdd) ? emit::get_and_add : emit::get_and_set)(c.as, kind, result, address, value);
  r.copy_to(kRax, *node.inputs[2]);
  (node.is(CompareAndSet) ? emit::compare_and_set : emit::compare_and_exchange)(c.as, kind, address, value);
  r.define_in(kRax);
}

void emit_allocation(Context& c) {
  Registers& r = c.registers;
  const Node& node = *c.node;
  if (node.is(New)) return node.layout().is_box() ? emit_box(c) : allocate_fixed(c, r.define(node));
  if (node.is(NewArray) && node.left()->is_constant()) {
    const Reg result = r.define(node);
    return emit::allocate_fixed_array(c, result, node.klass(), static_cast<jint>(node.left()->integer()),
                                      c.if_thrown());
  }
  const Reg operand = r.use(node.left());
  const Reg spare = node.is(CloneArray) ? r.temporary() : kNoRegister;
  const Reg result = r.define(node);
  if (node.is(CloneArray)) return emit::clone_array(c, result, node.klass(), operand, spare, c.if_thrown());
  emit::allocate_array(c, result, node.klass(), operand, c.if_thrown());
}

}  // namespace tamp::jit::optimizer
