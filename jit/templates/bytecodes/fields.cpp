// Templates that read and write fields.

#include "jit/plan/constant_memory.h"
#include "jit/templates/bytecodes/templates.h"

namespace tamp::jit::templates {
namespace {

Mem field_at(Reg base, const Field& field) {
  return x86::ptr(gp64(base), static_cast<int32_t>(field.offset));
}

// What the field will always hold, or null. `object` is null for a static field.
Value* constant_content(Context& c, const Field& field, const Value* object) {
  const std::optional<Slot> content =
      constant_field(field, object != nullptr ? object->constant_object() : nullptr);
  if (!content) return nullptr;
  Value* constant = c.frame.constant(kind_of(field.type), content->bits);
  constant->is_stable_array = holds_stable_array(field);
  return constant;
}

void get_static(Context& c, const Field& field) {
  if (Value* constant = constant_content(c, field, nullptr)) return c.frame.push(constant);
  const Kind kind = kind_of(field.type);
  const Reg result = c.frame.temporary(kind);
  c.as.mov(kScratch, field.holder->mirror);
  emit::load(c.as, field.type, result, field_at(kR11, field));
  c.frame.replace(0, kind, result, facts_of(field.descriptor.text()));
}

void get_field(Context& c, const Field& field) {
  Value* object = c.frame.top();
  if (Value* constant = constant_content(c, field, object)) return c.frame.replace(1, constant);
  const Kind kind = kind_of(field.type);
  const Reg base = c.frame.load(object);
  // Loading into the register of a base that is not needed again keeps a walk along a list in one register.
  const Reg result =
      registers_for(kind) == kGeneralRegisters ? c.frame.overwritable(object) : c.frame.temporary(kind);
  c.null_check_by(object, base, field.offset,
                  [&] { emit::load(c.as, field.type, result, field_at(base, field)); });
  c.frame.replace(1, kind, result, facts_of(field.descriptor.text()));
}

bool needs_write_barrier(const Value& value) { return value.kind == Kind::Reference && !value.is_constant; }

// The value is on top of the stack.
void put(Context& c, const Field& field, Value* holder) {
  if (kind_of(field.type) == Kind::Int) narrow(c, field.type);
  Value* content = c.frame.top();
  if (!content->is_constant) c.frame.load(content);
  const Reg base = c.frame.load(holder);
  const Mem place = field_at(base, field);
  if (needs_write_barrier(*content))
    c.null_check_by(holder, base, layout::kLock,
                    [&] { emit::write_barrier(c, place, emit::StoreInto::Field); });
  const asmjit::Operand source = storable(c, field.type, content);
  c.null_check_by(holder, base, field.offset, [&] { emit::store(c.as, field.type, place, source); });
  if (field.flags.is_volatile()) emit::full_fence(c.as);
}

}  // namespace

void access_field(Context& c) {
  const Field* field = resolved_field(c.method(), c.bytecode());
  if (field == nullptr) return unresolved_instruction(c);
  const Op op = c.bytecode().op;
  if (op == Op::getfield) return get_field(c, *field);
  if (op == Op::putfield) {
    put(c, *field, c.frame.top(1));
    return c.frame.pop(2);
  }
  c.ensure_initialized(*field->holder);
  if (op == Op::getstatic) return get_static(c, *field);
  put(c, *field, c.frame.object_constant(field->holder->mirror));
  c.frame.pop();
}

asmjit::Operand storable(Context& c, Type type, Value* value) {
  if (value->is_constant && (type == Type::Reference || emit::is_storable_immediate(type, {value->bits})))
    return emit::storable_constant(c.as, type, {value->bits});
  return emit::storable(c.as, type, c.frame.load(value));
}

void store_value(Context& c, Type type, const Mem& place, Value* value, emit::StoreInto target) {
  if (needs_write_barrier(*value)) emit::write_barrier(c, place, target);
  emit::store(c.as, type, place, storable(c, type, value));
}

}  // namespace tamp::jit::templates
