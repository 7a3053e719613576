#include "jit/optimizer/builder/accesses.h"

#include <algorithm>

#include "jit/optimizer/builder/checks.h"
#include "jit/optimizer/builder/exceptions.h"
#include "jit/plan/constant_memory.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit::optimizer {
namespace {

// Null unless the loader has been given it already.
Class* loaded_class(const ClassLoader& loader, std::string_view descriptor) {
  if (Class* known = exact_class_named_by(descriptor)) return known;
  if (descriptor.front() == '[') {
    const Class* component = loaded_class(loader, descriptor.substr(1));
    return component != nullptr ? component->array_class.load() : nullptr;
  }
  const Symbol name = Symbol::find(descriptor.substr(1, descriptor.size() - 2));
  return name ? loader.classes.find(name) : nullptr;
}

Node* narrowed(Builder& b, Node* value, Type type) {
  return value->kind == Kind::Int ? b.add({.op = Opcode::Narrow, .kind = Kind::Int, .type = type}, {value})
                                  : value;
}

Node* class_argument(Builder& b, const Class& type) { return b.integer(static_cast<jint>(type.address())); }

void note_likely_content(Parser& p, const Node* load, Node* object, const Field& field) {
  if (Node* stored = p.hints.last_stored(object, field)) return p.hints.expect(load, stored);
  const Node* holder = p.hints.likely(object);
  if (!holder->is_constant() || holder->is_zero() || !field.flags.is_final() || field.flags.is_static())
    return;
  if (!holder->facts.type->is_subtype_of(*field.holder)) return;
  p.hints.expect(load, p.constant(Kind::Reference, Slot::load(field.type, holder->object(), field.offset)));
}

void store_field(Parser& p, Node* object, const Field& field, Node* value) {
  p.add({.op = Opcode::StoreField, .type = field.type, .bits = bits_of(&field)},
        {object, narrowed(p, value, field.type)});
  p.hints.note_store(object, field, value);
  if (field.flags.is_volatile()) p.add({.op = Opcode::FullFence});
}

// bastore also serves boolean arrays, which keep only the lowest bit (JVMS 6.5).
Node* byte_to_store(Parser& p, Node* array, Node* value) {
  if (value->facts.lies_within(Facts::of(Type::Boolean))) return value;
  Class& bytes = primitive_array_class(Type::Byte);
  if (!array->facts.is_exact && may_guess(p))
    array = guard_class(p, array, bytes, ExitReason::UnexpectedClass);
  return p.select(p.about_class(Relation::HasClass, array, bytes), value, narrowed(p, value, Type::Boolean));
}

void new_multi_array(Parser& p, Class& array_class) {
  ArenaVector<Node*> inputs(1 + p.bytecode().second);
  std::generate(inputs.rbegin(), inputs.rend() - 1, [&] { return p.pop(); });
  inputs.front() = class_argument(p, array_class);
  p.push(add_call(p,
                  {.op = Opcode::CallRuntime,
                   .kind = Kind::Reference,
                   .bits = static_cast<uint64_t>(Service::NewMultiArray),
                   .facts = Facts::exactly(array_class)},
                  inputs));
}

}  // namespace

// The verifier takes any object for an interface.
Facts declared_facts(const Class& holder, std::string_view descriptor) {
  const Type type = type_of(descriptor.front());
  if (type != Type::Reference) return Facts::of(type);
  Class* declared = loaded_class(*holder.loader, descriptor);
  if (declared == nullptr || declared->display_depth == 0 || declared->innermost_element().is_interface())
    return {};
  return Facts::instance_of(*declared);
}

// --- Fields ---

Node* load_field(Parser& p, Node* object, const Field& field) {
  const Kind kind = kind_of(field.type);
  if (const std::optional<Slot> content =
          constant_field(field, object->is_constant() ? Slot{object->bits}.as<Object*>() : nullptr)) {
    Node* constant = p.constant(kind, *content);
    if (holds_stable_array(field) && !constant->is_zero()) p.hints.note_stable_array(constant);
    return constant;
  }
  Node* load = p.add({.op = Opcode::LoadField,
                      .kind = kind,
                      .type = field.type,
                      .bits = bits_of(&field),
                      .facts = declared_facts(*field.holder, field.descriptor.text())},
                     {object});
  if (kind == Kind::Reference) note_likely_content(p, load, object, field);
  if (field.flags.is_volatile()) p.add({.op = Opcode::OrderingFence});
  return load;
}

void parse_field_access(Parser& p) {
  const Op op = p.bytecode().op;
  const Field* field = resolved_field(p.scope->method, p.bytecode());
  if (field == nullptr) return p.deoptimize(ExitReason::Unreached);
  Node* value = op == Op::putfield || op == Op::putstatic ? p.pop() : nullptr;
  if (field->flags.is_static()) ensure_initialized(p, *field->holder);
  Node* object = field->flags.is_static() ? p.object(field->holder->mirror) : check_null(p, p.pop());
  if (value != nullptr)
    store_field(p, object, *field, value);
  else
    p.push(load_field(p, object, *field));
}

// --- Arrays ---

Node* length_of(Builder& b, Node* array) { return b.add(Opcode::ArrayLength, Kind::Int, {array}); }

void parse_array_load(Parser& p) {
  const Type type = array_access_type(p.bytecode().op);
  Node* index = p.pop();
  Node* array = check_null(p, p.pop());
  if (p.hints.is_stable_array(array) && index->is_constant()) {
    if (const std::optional<Slot> content =
            constant_element(array->object().as_array(), static_cast<jint>(index->integer())))
      return p.push(p.constant(kind_of(type), *content));
  }
  Node* proof = check_bounds(p, array, index);
  p.push(p.add({.op = Opcode::LoadElement, .kind = kind_of(type), .type = type, .facts = Facts::of(type)},
               {array, index, proof}));
}

void parse_array_store(Parser& p) {
  const Type type = array_access_type(p.bytecode().op);
  Node* value = p.pop();
  Node* index = p.pop();
  Node* array = check_null(p, p.pop());
  Node* proof = check_bounds(p, array, index);
  if (type == Type::Reference) check_array_store(p, array, value);
  if (type == Type::Byte) value = byte_to_store(p, array, value);
  p.add({.op = Opcode::StoreElement, .type = type}, {array, index, narrowed(p, value, type), proof});
}

// --- Allocation ---

Node* new_object(Parser& p, Class& type) {
  Node model{.op = Opcode::New, .kind = Kind::Reference, .facts = Facts::exactly(type)};
  if (!type.allocates_plainly) {
    model.op = Opcode::CallRuntime;
    model.bits = static_cast<uint64_t>(Service::NewObject);
    Node* const inputs[] = {class_argument(p, type)};
    return add_call(p, model, inputs);
  }
  ensure_initialized(p, type);
  const Layout& layout = p.graph.instance_layout(type);
  model.bits = bits_of(&layout);
  return add_allocation(p, model, p.graph.zeros_for(layout));
}

Node* new_array(Parser& p, Class& array_class, Node* length) {
  Node* const inputs[] = {length, check_array_length(p, array_class, length)};
  return add_allocation(p,
                        {.op = Opcode::NewArray,
                         .kind = Kind::Reference,
                         .bits = bits_of(&array_class),
                         .facts = Facts::exactly(array_class)},
                        inputs);
}

void parse_allocation(Parser& p) {
  const Bytecode& bytecode = p.bytecode();
  Class* type = bytecode.op == Op::newarray ? &primitive_array_class(new_array_type(bytecode.operand))
                                            : resolved_class(p.scope->method.version(), bytecode.operand);
  if (type != nullptr && bytecode.op == Op::anewarray) type = type->array_class;
  if (type == nullptr) return p.deoptimize(ExitReason::Unreached);
  if (bytecode.op == Op::multianewarray) return new_multi_array(p, *type);
  p.push(bytecode.op == Op::new_ ? new_object(p, *type) : new_array(p, *type, p.pop()));
}

}  // namespace tamp::jit::optimizer
