// Writes nodes that make, move and compare vectors, each of which is one instruction of this processor. The
// vectoriser and the Vector API both go through it, and through lane_arithmetic.h.
#pragma once

#include "jit/optimizer/graph/block_writer.h"

namespace tamp::jit::optimizer {

// `base + index * size_of(unit) + displacement`
struct VectorPlace {
  Node* base;
  Node* index;  // a long
  Type unit;
  int64_t displacement;

  // `offset` is in bytes, and a long.
  static VectorPlace at_offset(Node* base, Node* offset);
};

class VectorCode {
 public:
  // Where a lane comes from. Without a vector it may hold anything.
  struct Source {
    Node* vector = nullptr;
    int lane = 0;
  };

  // Constants go where `constants` writes, which may be before a loop. `is_possible` becomes false if the
  // processor has no way to do an operation, and the code is then of no use.
  VectorCode(const BlockWriter& code, const BlockWriter& constants, bool& is_possible)
      : code_(code), constants_(constants), is_possible_(is_possible) {}

  Node* broadcast(VectorType type, Node* scalar) const;
  Node* constant(VectorType type, int64_t bits) const;
  Node* constants(VectorType type, std::span<const int64_t> bits) const;
  // 0, step, 2 * step and so on.
  Node* series(VectorType type, int64_t step) const;
  // Of scalars of at least 32 bits.
  Node* pack(VectorType type, std::span<Node* const> scalars) const;
  // All the sources have this type. There may be fewer of them than lanes.
  Node* shuffle(VectorType type, std::span<const Source> sources) const;
  Node* lane(VectorType type, Node* vector, Node* index) const;

  // A null mask stands for all lanes.
  Node* load(VectorType type, const VectorPlace& place, Node* mask = nullptr) const;
  Node* store(VectorType type, const VectorPlace& place, Node* vector, Node* mask = nullptr) const;

  Node* compare(VectorType type, Condition condition) const;
  Node* negate(VectorType type, Node* mask) const;
  Node* blend(VectorType type, Node* mask, Node* if_set, Node* otherwise) const;

  // One instruction, if the processor has it.
  Node* native(Opcode operation, VectorType type, std::initializer_list<Node*> operands) const;
  Node* add(Opcode op, VectorType type, std::initializer_list<Node*> inputs, uint64_t bits = 0) const;
  // Gives a stand-in for a result.
  Node* give_up(VectorType type) const;
  const BlockWriter& scalars() const { return code_; }

 private:
  Node* shuffle_by_bytes(VectorType type, std::span<const Source> sources) const;

  const BlockWriter& code_;
  const BlockWriter& constants_;
  bool& is_possible_;
};

}  // namespace tamp::jit::optimizer
