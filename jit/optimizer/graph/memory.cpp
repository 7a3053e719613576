#include "jit/optimizer/graph/memory.h"

#include <algorithm>

#include "jit/optimizer/optimizer_tuning.h"
#include "jit/plan/constant_memory.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/class.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/object/layout.h"

namespace tamp::jit::optimizer {
namespace {

// One pair of instructions serves both bytes and booleans.
uintptr_t family_of(Type element) {
  return static_cast<uintptr_t>(element == Type::Boolean ? Type::Byte : element);
}

bool are_distinct(const Node& first, const Node& second) {
  if (&first == &second) return false;
  const auto is_older_than_any_new = [](const Node& value) {
    return value.is_constant() || value.is(Opcode::Parameter);
  };
  if (first.is_fresh() && (second.is_fresh() || is_older_than_any_new(second))) return true;
  if (second.is_fresh() && is_older_than_any_new(first)) return true;
  if (first.is_constant() && second.is_constant()) return true;
  return first.facts.is_exact && second.facts.is_exact && first.facts.type != second.facts.type;
}

// A static shortcut, and the method behind it, work on nothing but their arguments.
Reach reach_of_call(const Callee& callee) {
  const Method& method = *callee.target.method;
  if (callee.through != Callee::Through::Shortcut || !method.flags.is_static()) return Reach::Everything;
  for (const std::string_view parameter : Parameters(method.descriptor.text())) {
    if (type_of(parameter.front()) == Type::Reference) return Reach::Elements;
  }
  return Reach::Nothing;
}

// Memory outside the heap counts as bytes.
Reach reach_of_raw_store(Node* base) {
  const Class* type = base->facts.type;
  return base->is_zero() || (type != nullptr && type->element_type == Type::Byte) ? Reach::Bytes
                                                                                  : Reach::Everything;
}

}  // namespace

Address Address::of(const Node& access) {
  Node* base = unrefined(access.left());
  if (access.is(Opcode::LoadField) || access.is(Opcode::StoreField)) return {access.bits, base};
  return {family_of(access.type), base, Sum::of(current(access.right()))};
}

Address Address::of_member(Node& object, int member) {
  const Layout::Member& part = object.layout().members[member];
  if (part.field != nullptr) return {bits_of(part.field), &object};
  return {family_of(part.type), &object, {nullptr, member}};
}

bool Address::may_alias(const Address& other) const {
  if (family != other.family || are_distinct(*base, *other.base)) return false;
  return index.base != other.index.base || index.offset == other.index.offset;
}

Place Place::of(Graph& graph, const Node& access) {
  if (is_field_access(access)) return {access.left(), graph.integer(Kind::Int, 0), access.field().offset};
  return {access.left(), access.right(), layout::kArrayElements};
}

bool is_plain_access(const Node& node) {
  if (node.is(Opcode::LoadField) || node.is(Opcode::StoreField)) return is_plain_field(node.field());
  return node.is(Opcode::LoadElement) || node.is(Opcode::StoreElement);
}

Reach reach_of(const Node& node) {
  using enum Opcode;
  switch (node.op) {
    case StoreRaw: return reach_of_raw_store(node.left());
    case FastPath:
      return node.type == Type::Void   ? Reach::Nothing
             : node.type == Type::Byte ? Reach::Bytes
                                       : Reach::Elements;
    case StoreVector: return Reach::Elements;
    case Call: return reach_of_call(node.callee());
    case CallRuntime: return node.service() == Service::NewMultiArray ? Reach::Nothing : Reach::Everything;
    case StoreIf:
    case CompareAndSet:
    case CompareAndExchange:
    case GetAndAdd:
    case GetAndSet:
    case OrderingFence:
    case FullFence:
    case SpinWait:
    case Lock:
    case Initialize:
    case TakeException: return Reach::Everything;
    default: return Reach::Nothing;
  }
}

bool is_within(const Address& address, Reach reach) {
  switch (reach) {
    case Reach::Nothing: return false;
    case Reach::Bytes: return address.family == family_of(Type::Byte);
    case Reach::Elements: return address.is_element();
    case Reach::Everything: return true;
  }
  return true;
}

Writes::Writes(const Loop& loop) : loop_(loop) {
  for (const Block* block : loop.blocks) {
    for (const Node* node : block->nodes) {
      reach_ = std::max(reach_, reach_of(*node));
      if (std::ssize(stores_) > tuning::kMaxTrackedStores) reach_ = Reach::Everything;
      if (reach_ == Reach::Everything) return;
      if (is_store(*node)) stores_.push_back(Address::of(*node));
    }
  }
}

bool Writes::may_change(const Address& address) const {
  return is_within(address, reach_) || std::ranges::any_of(stores_, [&](Address store) {
           // An index that changes may take in one iteration the value that its neighbour has in another.
           if (store.index.base != nullptr && loop_.contains(*store.index.base)) store.index = address.index;
           return store.may_alias(address);
         });
}

}  // namespace tamp::jit::optimizer
