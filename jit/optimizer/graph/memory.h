// Which memory a node reads or writes. Memory is split into *families*, one for each field and one for each
// type of element, and a store disturbs only its own.
#pragma once

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

// A field of an object, or an element of an array.
struct Address {
  uintptr_t family;  // a Field, or the Type of the elements
  Node* base;
  Sum index = {};

  // Of a load or store that `is_plain_access`, or of any other store to a field.
  static Address of(const Node& access);
  static Address of_member(Node& object, int member);  // of a New

  bool is_element() const { return family <= UINT8_MAX; }
  bool may_alias(const Address& other) const;
  bool operator==(const Address&) const = default;
};

// Where a load or store goes, in one form for fields and elements.
struct Place {
  Node* object;
  Node* index;
  uint64_t offset;  // in bytes

  static Place of(Graph& graph, const Node& access);
};

// Whether it is a load or store whose value the optimiser may assume to stay until the next write.
bool is_plain_access(const Node& node);
inline bool is_load(const Node& node) { return node.is(Opcode::LoadField) || node.is(Opcode::LoadElement); }
inline bool is_store(const Node& node) {
  return node.is(Opcode::StoreField) || node.is(Opcode::StoreElement);
}
inline bool is_field_access(const Node& node) {
  return node.is(Opcode::LoadField) || node.is(Opcode::StoreField);
}
inline Node*& stored_value(const Node& store) { return store.inputs[store.is(Opcode::StoreField) ? 1 : 2]; }

// What a node may write besides the one address of a store. Each includes those before it. Synchronising
// with another thread counts as writing everything.
enum class Reach : uint8_t { Nothing, Bytes, Elements, Everything };
Reach reach_of(const Node& node);
bool is_within(const Address& address, Reach reach);

// All that a loop writes.
class Writes {
 public:
  explicit Writes(const Loop& loop);

  // For the address in one iteration and the writes in any other.
  bool may_change(const Address& address) const;

 private:
  Reach reach_ = Reach::Nothing;
  const Loop& loop_;
  ArenaVector<Address> stores_;
};

}  // namespace tamp::jit::optimizer
