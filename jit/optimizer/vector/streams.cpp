#include "jit/optimizer/vector/streams.h"

#include "jit/x64/assembler.h"

namespace tamp::jit::optimizer {
namespace {

using Sources = ArenaVector<VectorCode::Source>;

// The memory that a stream spans, in elements from its lowest address.
struct Span {
  const Stream& stream;
  int members;  // of a stride that are in use

  int gap() const { return static_cast<int>(std::abs(stream.stride)); }
  int length() const { return gap() * (stream.type.count - 1) + members; }
  // It works both ways round.
  int turned(int lane) const { return stream.stride > 0 ? lane : stream.type.count - 1 - lane; }
  int lane_at(int element) const {
    return element < length() && element % gap() < members ? turned(element / gap()) : -1;
  }

  VectorPlace place_of(int element) const {
    VectorPlace place = stream.place;
    place.displacement += int64_t{element - gap() * turned(0)} * lane_bytes(stream.type.lane);
    return place;
  }

  // For the piece that starts at an element. Null if it is all in use.
  Node* mask_for(const VectorCode& v, VectorType piece, int start) const {
    Node* spread = stream.mask != nullptr ? v.blend(stream.type, stream.mask, v.constant(stream.type, -1),
                                                    v.constant(stream.type, 0))
                                          : nullptr;
    Sources sources(piece.count);
    uint64_t in_use = 0;
    for (int i = 0; i < piece.count; i++) {
      if (lane_at(start + i) < 0) continue;
      sources[i] = {spread, lane_at(start + i)};
      in_use |= uint64_t{1} << i;
    }
    const auto bits = static_cast<int64_t>(in_use);
    if (spread == nullptr) return in_use == piece.all_lanes() ? nullptr : v.scalars().number(bits);
    Node* wanted =
        v.compare(piece.as_integers(), {kNotEqual, v.shuffle(piece, sources), v.constant(piece, 0)});
    return in_use == piece.all_lanes() ? wanted : v.scalars().compute(Opcode::And, wanted, bits);
  }
};

}  // namespace

// The last piece overlaps the one before, so that it ends with the last element.
Node* load_stream(const VectorCode& v, const Stream& stream) {
  if (stream.stride == 1) return v.load(stream.type, stream.place, stream.mask);
  const Span span{stream, 1};
  const int widest = vector_bytes() / lane_bytes(stream.type.lane);
  const VectorType piece = stream.type.with_count(
      std::min<int>(static_cast<int>(std::bit_floor<unsigned>(span.length())), widest));
  Sources sources(stream.type.count);
  for (int next = 0; next < span.length();) {
    const int start = std::min(next, span.length() - piece.count);
    Node* loaded = v.load(piece, span.place_of(start),
                          stream.mask != nullptr ? span.mask_for(v, piece, start) : nullptr);
    for (; next < start + piece.count; next += span.gap())
      sources[span.lane_at(next)] = {loaded, next - start};
  }
  return v.shuffle(piece, sources);
}

void store_stream(const VectorCode& v, const Stream& stream, std::span<Node* const> vectors) {
  if (stream.stride == 1)
    return static_cast<void>(v.store(stream.type, stream.place, vectors.front(), stream.mask));
  const Span span{stream, static_cast<int>(vectors.size())};
  for (int start = 0; start < span.length(); start += stream.type.count) {
    Sources sources(stream.type.count);
    bool is_empty = true;
    for (int i = 0; i < stream.type.count; i++) {
      if (span.lane_at(start + i) < 0) continue;
      sources[i] = {vectors[(start + i) % span.gap()], span.lane_at(start + i)};
      is_empty = false;
    }
    if (is_empty) continue;
    Node* piece = v.shuffle(stream.type, sources);
    v.store(stream.type, span.place_of(start), piece, span.mask_for(v, stream.type, start));
  }
}

}  // namespace tamp::jit::optimizer
