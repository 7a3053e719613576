#include "jit/optimizer/vector/instruction_set.h"

namespace tamp::jit::optimizer {
namespace {

using namespace Inst;
using enum Opcode;
using enum LaneType;

enum class Needs : uint8_t { Avx2, Fma, Avx512, Vbmi, Popcount };

struct Instruction {
  constexpr Instruction(InstId id = kIdNone, Needs needs = Needs::Avx2) : id(id), needs(needs) {}

  InstId id;
  Needs needs;
};

constexpr Instruction avx512(InstId id) { return {id, Needs::Avx512}; }

struct Row {
  Opcode operation;
  Instruction by_lane[8];  // in the order of LaneType
};

constexpr Row for_all_lanes(Opcode operation, InstId id) {
  return {operation, {id, id, id, id, id, id, id, id}};
}
constexpr Instruction kNo, kPermuteBytes(kIdVpermi2b, Needs::Vbmi);

// MultiplyHalves multiplies the lower halves of 64-bit lanes, as unsigned numbers. ShuffleBytes picks bytes
// within each 16, or zero for a negative index. SwapHalves is for 32 bytes. Permute picks from two whole
// registers by the indices in a third.
// clang-format off
constexpr Row kRows[] = {
    {Add,      {kIdVpaddb, kIdVpaddb, kIdVpaddw, kIdVpaddw, kIdVpaddd, kIdVpaddq, kIdVaddps, kIdVaddpd}},
    {Subtract, {kIdVpsubb, kIdVpsubb, kIdVpsubw, kIdVpsubw, kIdVpsubd, kIdVpsubq, kIdVsubps, kIdVsubpd}},
    {Multiply, {kNo, kNo, kIdVpmullw, kIdVpmullw, kIdVpmulld, avx512(kIdVpmullq), kIdVmulps, kIdVmulpd}},
    {Min,      {kIdVpminsb, kIdVpminub, kIdVpminsw, kIdVpminuw, kIdVpminsd, avx512(kIdVpminsq), kIdVminps, kIdVminpd}},
    {Max,      {kIdVpmaxsb, kIdVpmaxub, kIdVpmaxsw, kIdVpmaxuw, kIdVpmaxsd, avx512(kIdVpmaxsq), kIdVmaxps, kIdVmaxpd}},
    {Abs,      {kIdVpabsb, kNo, kIdVpabsw, kNo, kIdVpabsd, avx512(kIdVpabsq)}},
    for_all_lanes(And, kIdVandps),
    for_all_lanes(Or, kIdVorps),
    for_all_lanes(Xor, kIdVxorps),

    {ShiftLeft,          {kNo, kNo, kIdVpsllw, kIdVpsllw, kIdVpslld, kIdVpsllq}},
    {ShiftRight,         {kNo, kNo, kIdVpsraw, kIdVpsrlw, kIdVpsrad, avx512(kIdVpsraq)}},
    {ShiftRightUnsigned, {kNo, kNo, kIdVpsrlw, kIdVpsrlw, kIdVpsrld, kIdVpsrlq}},
    {MultiplyHigh,       {kNo, kNo, kIdVpmulhw, kIdVpmulhuw}},
    {MultiplyHalves,     {kNo, kNo, kNo, kNo, kNo, kIdVpmuludq}},
    {LeadingZeros,       {kNo, kNo, kNo, kNo, avx512(kIdVplzcntd), avx512(kIdVplzcntq)}},
    {BitCount,           {kNo, kNo, kNo, kNo, {kIdVpopcntd, Needs::Popcount}, {kIdVpopcntq, Needs::Popcount}}},

    {Divide,           {kNo, kNo, kNo, kNo, kNo, kNo, kIdVdivps, kIdVdivpd}},
    {SquareRoot,       {kNo, kNo, kNo, kNo, kNo, kNo, kIdVsqrtps, kIdVsqrtpd}},
    {FusedMultiplyAdd, {kNo, kNo, kNo, kNo, kNo, kNo, {kIdVfmadd231ps, Needs::Fma}, {kIdVfmadd231pd, Needs::Fma}}},
    for_all_lanes(Floor, kIdVroundpd),
    for_all_lanes(Ceiling, kIdVroundpd),
    for_all_lanes(RoundToEven, kIdVroundpd),

    for_all_lanes(ShuffleBytes, kIdVpshufb),
    for_all_lanes(SwapHalves, kIdVpermq),
    {Permute, {kPermuteBytes, kPermuteBytes, avx512(kIdVpermi2w), avx512(kIdVpermi2w), avx512(kIdVpermi2d),
               avx512(kIdVpermi2q), avx512(kIdVpermi2d), avx512(kIdVpermi2q)}},
};

constexpr Row kShiftsOfEachLane[] = {
    {ShiftLeft,          {kNo, kNo, avx512(kIdVpsllvw), avx512(kIdVpsllvw), kIdVpsllvd, kIdVpsllvq}},
    {ShiftRight,         {kNo, kNo, avx512(kIdVpsravw), avx512(kIdVpsrlvw), kIdVpsravd, avx512(kIdVpsravq)}},
    {ShiftRightUnsigned, {kNo, kNo, avx512(kIdVpsrlvw), avx512(kIdVpsrlvw), kIdVpsrlvd, kIdVpsrlvq}},
    {RotateLeft,         {kNo, kNo, kNo, kNo, avx512(kIdVprolvd), avx512(kIdVprolvq)}},
};

// From the lanes of each row to those of each column. Between I16 and F32, the shorts are halves.
constexpr Instruction kConversions[8][8] = {
    {kNo, kNo, kIdVpmovsxbw, kIdVpmovsxbw, kIdVpmovsxbd, kIdVpmovsxbq},
    {kNo, kNo, kIdVpmovzxbw, kIdVpmovzxbw, kIdVpmovzxbd, kIdVpmovzxbq},
    {avx512(kIdVpmovwb), avx512(kIdVpmovwb), kNo, kNo, kIdVpmovsxwd, kIdVpmovsxwq, kIdVcvtph2ps},
    {avx512(kIdVpmovwb), avx512(kIdVpmovwb), kNo, kNo, kIdVpmovzxwd, kIdVpmovzxwq},
    {avx512(kIdVpmovdb), avx512(kIdVpmovdb), avx512(kIdVpmovdw), avx512(kIdVpmovdw), kNo, kIdVpmovsxdq,
     kIdVcvtdq2ps, kIdVcvtdq2pd},
    {avx512(kIdVpmovqb), avx512(kIdVpmovqb), avx512(kIdVpmovqw), avx512(kIdVpmovqw), avx512(kIdVpmovqd), kNo,
     avx512(kIdVcvtqq2ps), avx512(kIdVcvtqq2pd)},
    {kNo, kNo, kIdVcvtps2ph, kNo, kIdVcvttps2dq, avx512(kIdVcvttps2qq), kNo, kIdVcvtps2pd},
    {kNo, kNo, kNo, kNo, kIdVcvttpd2dq, avx512(kIdVcvttpd2qq), kIdVcvtpd2ps, kNo},
};
// clang-format on

bool is_met(Needs needs) {
  switch (needs) {
    case Needs::Avx2: return true;
    case Needs::Fma: return cpu().hasFMA();
    case Needs::Avx512: return has_avx512();
    case Needs::Vbmi: return has_avx512() && cpu().hasAVX512_VBMI();
    case Needs::Popcount: return has_avx512() && cpu().hasAVX512_VPOPCNTDQ();
  }
  return false;
}

InstId if_available(Instruction instruction) { return is_met(instruction.needs) ? instruction.id : kIdNone; }

}  // namespace

InstId instruction_for(Opcode operation, LaneType lane, CountFor count) {
  const std::span<const Row> rows =
      count == CountFor::EachLane ? std::span<const Row>(kShiftsOfEachLane) : kRows;
  const auto row = std::ranges::find(rows, operation, &Row::operation);
  return row != rows.end() ? if_available(row->by_lane[static_cast<int>(lane)]) : kIdNone;
}

InstId conversion_for(LaneType from, LaneType to) {
  return if_available(kConversions[static_cast<int>(from)][static_cast<int>(to)]);
}

// A comparison of less than a whole register has an outcome for lanes that do not exist.
bool can_fuse(const Node& comparison, const Node& user) {
  if (!user.is(Blend) && comparison.vector.bytes() < kXmmBytes) return false;
  return has_avx512() || lane_bytes(comparison.vector.lane) == lane_bytes(user.vector.lane);
}

}  // namespace tamp::jit::optimizer
