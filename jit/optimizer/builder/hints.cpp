#include "jit/optimizer/builder/hints.h"

namespace tamp::jit::optimizer {

void Hints::note_store(Node* object, const Field& field, Node* value) {
  const Node* holder = unrefined(likely(object));
  if (holder->is(Opcode::New) && value->kind == Kind::Reference) stores_.push_back({holder, &field, value});
}

Node* Hints::last_stored(Node* object, const Field& field) const {
  const Node* holder = unrefined(likely(object));
  if (!holder->is(Opcode::New)) return nullptr;
  for (const Store& store : backwards(stores_)) {
    if (store.object == holder && store.field == &field) return store.value;
  }
  return nullptr;
}

Node* Hints::likely(Node* value) const {
  Node* expected = likely_.get(unrefined(value));
  return expected != nullptr ? expected : value;
}

}  // namespace tamp::jit::optimizer
