#include "jit/optimizer/vector/vector_code.h"

#include <cstring>

#include "jit/optimizer/vector/instruction_set.h"

namespace tamp::jit::optimizer {

using enum Opcode;

VectorPlace VectorPlace::at_offset(Node* base, Node* offset) {
  constexpr Type kUnits[] = {Type::Byte, Type::Short, Type::Int, Type::Long};
  Sum sum = Sum::of(offset);
  if (sum.base == nullptr || sum.offset != static_cast<int16_t>(sum.offset)) sum = {offset, 0};
  const bool is_scaled = sum.base->is(ShiftLeft) && sum.base->right()->is_constant() &&
                         sum.base->right()->bits < std::size(kUnits);
  return is_scaled ? VectorPlace{base, sum.base->left(), kUnits[sum.base->right()->bits], sum.offset}
                   : VectorPlace{base, sum.base, Type::Byte, sum.offset};
}

Node* VectorCode::add(Opcode op, VectorType type, std::initializer_list<Node*> inputs, uint64_t bits) const {
  is_possible_ &= type.bytes() <= vector_bytes();
  return code_.add({.op = op, .kind = Kind::Vector, .vector = type, .bits = bits}, inputs);
}

Node* VectorCode::native(Opcode operation, VectorType type, std::initializer_list<Node*> operands) const {
  const bool counts_each_lane = is_shift(operation) && operands.begin()[1]->is_vector();
  if (instruction_for(operation, type.lane, counts_each_lane ? CountFor::EachLane : CountFor::AllLanes) ==
      Inst::kIdNone)
    return give_up(type);
  return add(Lanewise, type, operands, static_cast<uint64_t>(operation));
}

Node* VectorCode::give_up(VectorType type) const {
  is_possible_ = false;
  return constant(type, 0);
}

// --- Making vectors ---

Node* VectorCode::broadcast(VectorType type, Node* scalar) const {
  const BlockWriter& writer = scalar->is_constant() ? constants_ : code_;
  return writer.add({.op = Broadcast, .kind = Kind::Vector, .vector = type}, {scalar});
}

Node* VectorCode::constant(VectorType type, int64_t bits) const {
  const uint64_t lane = bits & UINT64_MAX >> (UINT64_WIDTH - lane_bits(type.lane));
  return broadcast(type.as_integers(), code_.graph.constant(Kind::Long, lane));
}

// Equal constants share their bytes, so that value numbering finds them.
Node* VectorCode::constants(VectorType type, std::span<const int64_t> bits) const {
  ArenaVector<uint8_t> bytes(type.bytes());
  for (size_t i = 0; i < bits.size(); i++)
    std::memcpy(&bytes[i * lane_bytes(type.lane)], &bits[i], lane_bytes(type.lane));
  return constants_.add({.op = LaneConstants,
                         .kind = Kind::Vector,
                         .vector = type.cut_into(LaneType::I8),
                         .bits = bits_of(code_.graph.shared_bytes(bytes))});
}

Node* VectorCode::series(VectorType type, int64_t step) const {
  ArenaVector<int64_t> values(type.count);
  for (int i = 0; i < type.count; i++) values[i] = i * step;
  return constants(type, values);
}

// A float or a double is a vector of one lane as it is.
Node* VectorCode::pack(VectorType type, std::span<Node* const> scalars) const {
  if (type.count == 1) return is_floating(type.lane) ? scalars.front() : broadcast(type, scalars.front());
  const VectorType half = type.with_count(type.count / 2);
  Node* lower = pack(half, scalars.first(half.count));
  return add(JoinHalves, type, {lower, pack(half, scalars.last(half.count))});
}

// --- Shuffles ---

// Each further vector is merged into what has been picked so far.
Node* VectorCode::shuffle(VectorType type, std::span<const Source> sources) const {
  const VectorType whole = type.with_count(std::max(type.bytes(), kXmmBytes) / lane_bytes(type.lane));
  if (instruction_for(Permute, type.lane) == Inst::kIdNone) return shuffle_by_bytes(whole, sources);
  ArenaVector<Node*> vectors;
  for (const Source& source : sources) {
    if (source.vector != nullptr && std::ranges::count(vectors, source.vector) == 0)
      vectors.push_back(source.vector);
  }
  if (vectors.size() == 1) vectors.push_back(vectors.front());
  Node* picked = vectors.front();
  for (Node* vector : std::span(vectors).subspan(1)) {
    ArenaVector<int64_t> indices;
    for (const Source& source : sources) {
      const int so_far = vector == vectors[1] ? source.lane : static_cast<int>(indices.size());
      indices.push_back(source.vector == vector ? whole.count + source.lane : so_far);
    }
    picked = native(Permute, whole, {picked, vector, constants(whole, indices)});
  }
  return picked;
}

// Bytes cannot cross the middle of a register, so those that must are picked from a copy with its halves
// swapped.
Node* VectorCode::shuffle_by_bytes(VectorType type, std::span<const Source> sources) const {
  if (type.bytes() > kAvx2Bytes) return give_up(type);
  struct Part {
    Node* vector;
    bool is_swapped;
    ArenaVector<int64_t> indices;
  };
  ArenaVector<Part> parts;
  const int size = lane_bytes(type.lane);
  for (int to = 0; to < std::ssize(sources) * size; to++) {
    const Source& source = sources[to / size];
    if (source.vector == nullptr) continue;
    const int from = source.lane * size + to % size;
    const bool crosses = from / kXmmBytes != to / kXmmBytes;
    auto part = std::ranges::find_if(parts, [&](const Part& other) {
      return other.vector == source.vector && other.is_swapped == crosses;
    });
    if (part == parts.end())
      part = parts.insert(part, {source.vector, crosses, ArenaVector<int64_t>(type.bytes(), -1)});
    part->indices[to] = from % kXmmBytes;
  }
  const VectorType bytes = type.cut_into(LaneType::I8);
  Node* picked = nullptr;
  for (const auto& [vector, is_swapped, indices] : parts) {
    Node* source = is_swapped ? native(SwapHalves, bytes, {vector}) : vector;
    Node* part = native(ShuffleBytes, bytes, {source, constants(bytes, indices)});
    picked = picked != nullptr ? native(Or, bytes, {picked, part}) : part;
  }
  return picked;
}

Node* VectorCode::lane(VectorType type, Node* vector, Node* index) const {
  return code_.add({.op = Lane, .kind = scalar_kind(type.lane), .vector = type}, {vector, index});
}

// --- Memory ---

Node* VectorCode::load(VectorType type, const VectorPlace& place, Node* mask) const {
  if (mask != nullptr && !can_mask(type.lane)) return give_up(type);
  Node* const inputs[] = {place.base, place.index, mask};
  return code_.add({.op = LoadVector,
                    .kind = Kind::Vector,
                    .type = place.unit,
                    .vector = type,
                    .bits = static_cast<uint64_t>(place.displacement)},
                   std::span(inputs).first(mask != nullptr ? 3 : 2));
}

Node* VectorCode::store(VectorType type, const VectorPlace& place, Node* vector, Node* mask) const {
  if (mask != nullptr && !can_mask(type.lane)) return give_up(type);
  Node* const inputs[] = {place.base, place.index, vector, mask};
  return code_.add({.op = StoreVector,
                    .type = place.unit,
                    .vector = type,
                    .bits = static_cast<uint64_t>(place.displacement)},
                   std::span(inputs).first(mask != nullptr ? 4 : 3));
}

// --- Masks ---

// AVX2 only knows equal and less, of signed numbers.
Node* VectorCode::compare(VectorType type, Condition condition) const {
  auto& [test, left, right, bits] = condition;
  if (is_unsigned(type.lane) && test.relation == Relation::Less) test.relation = Relation::Below;
  if (!has_avx512() && test.relation == Relation::NoCommonBits) {
    condition = {{Relation::Equal, test.is_negated}, native(And, type, {left, right}), constant(type, 0)};
  } else if (!has_avx512() && test.relation == Relation::Below) {
    Node* sign = constant(type, INT64_MIN >> (INT64_WIDTH - lane_bits(type.lane)));
    condition = {
        {Relation::Less, test.is_negated}, native(Xor, type, {left, sign}), native(Xor, type, {right, sign})};
  }
  return code_.add({.op = CompareLanes, .kind = Kind::Long, .vector = type, .test = test}, {left, right});
}

Node* VectorCode::negate(VectorType type, Node* mask) const {
  if (mask->is(CompareLanes))
    return code_.add({.op = CompareLanes, .kind = Kind::Long, .vector = mask->vector, .test = !mask->test},
                     mask->inputs);
  return code_.compute(Xor, mask, static_cast<int64_t>(type.all_lanes()));
}

Node* VectorCode::blend(VectorType type, Node* mask, Node* if_set, Node* otherwise) const {
  return mask != nullptr ? add(Blend, type, {mask, if_set, otherwise}) : if_set;
}

}  // namespace tamp::jit::optimizer
