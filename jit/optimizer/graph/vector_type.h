// What a node takes a vector for. A value of `Kind::Vector` is only bits, so each node says this itself.
//
// A *mask* is an ordinary long with one bit for each lane, from the lowest up, and zeros above them.
#pragma once

#include <algorithm>
#include <bit>

#include "runtime/base/java_types.h"

namespace tamp::jit::optimizer {

enum class LaneType : uint8_t { I8, U8, I16, U16, I32, I64, F32, F64 };

constexpr int lane_bytes(LaneType lane) {
  constexpr int kSizes[] = {1, 1, 2, 2, 4, 8, 4, 8};
  return kSizes[static_cast<int>(lane)];
}
constexpr int lane_shift(LaneType lane) { return std::countr_zero<unsigned>(lane_bytes(lane)); }
constexpr int lane_bits(LaneType lane) { return 8 * lane_bytes(lane); }
constexpr bool is_floating(LaneType lane) { return lane >= LaneType::F32; }
constexpr bool is_unsigned(LaneType lane) { return lane == LaneType::U8 || lane == LaneType::U16; }

constexpr Kind scalar_kind(LaneType lane) {
  if (is_floating(lane)) return lane == LaneType::F32 ? Kind::Float : Kind::Double;
  return lane == LaneType::I64 ? Kind::Long : Kind::Int;
}

constexpr LaneType signed_lane(int bytes) {
  using enum LaneType;
  return bytes == 1 ? I8 : bytes == 2 ? I16 : bytes == 4 ? I32 : I64;
}

constexpr LaneType lane_for(Kind kind) {
  using enum LaneType;
  return kind == Kind::Int ? I32 : kind == Kind::Long ? I64 : kind == Kind::Float ? F32 : F64;
}

constexpr LaneType lane_for(Type type) {
  if (type == Type::Byte || type == Type::Boolean) return LaneType::I8;
  if (type == Type::Short || type == Type::Char) return type == Type::Char ? LaneType::U16 : LaneType::I16;
  return lane_for(kind_of(type));
}

struct VectorType {
  LaneType lane = LaneType::I8;
  uint8_t count = 0;

  int bytes() const { return count * lane_bytes(lane); }
  uint64_t all_lanes() const { return UINT64_MAX >> (UINT64_WIDTH - count); }

  VectorType with(LaneType other) const { return {other, count}; }
  VectorType with_count(int other) const { return {lane, static_cast<uint8_t>(other)}; }
  // The same bytes, cut into other lanes.
  VectorType cut_into(LaneType other) const {
    return with(other).with_count(std::max(bytes() / lane_bytes(other), 1));
  }
  VectorType as_integers() const { return with(signed_lane(lane_bytes(lane))); }

  bool operator==(const VectorType&) const = default;
};

}  // namespace tamp::jit::optimizer
