#include "jit/optimizer/vector/instruction_set.h"

#include <bit>

#include "runtime/base/options.h"
#include "runtime/object/layout.h"

namespace tamp::jit::optimizer {
namespace {

using namespace Inst;
using enum Opcode;

struct Row {
  Opcode op;
  InstId for_integers[4];  // by the logarithm of a lane's bytes
  InstId for_float, for_double;
  bool long_needs_avx512;
};

// clang-format off
constexpr Row kRows[] = {
    {Add,                {kIdVpaddb, kIdVpaddw,  kIdVpaddd,  kIdVpaddq},  kIdVaddps,  kIdVaddpd,  false},
    {Subtract,           {kIdVpsubb, kIdVpsubw,  kIdVpsubd,  kIdVpsubq},  kIdVsubps,  kIdVsubpd,  false},
    {Multiply,           {kIdNone,   kIdVpmullw, kIdVpmulld, kIdVpmullq}, kIdVmulps,  kIdVmulpd,  true},
    {Divide,             {},                                              kIdVdivps,  kIdVdivpd,  false},
    {SquareRoot,         {},                                              kIdVsqrtps, kIdVsqrtpd, false},
    {And,                {kIdVandps, kIdVandps,  kIdVandps,  kIdVandps},  kIdVandps,  kIdVandps,  false},
    {Or,                 {kIdVorps,  kIdVorps,   kIdVorps,   kIdVorps},   kIdNone,    kIdNone,    false},
    {Xor,                {kIdVxorps, kIdVxorps,  kIdVxorps,  kIdVxorps},  kIdVxorps,  kIdVxorps,  false},
    {Min,                {kIdNone,   kIdNone,    kIdVpminsd, kIdVpminsq}, kIdNone,    kIdNone,    true},
    {Max,                {kIdNone,   kIdNone,    kIdVpmaxsd, kIdVpmaxsq}, kIdNone,    kIdNone,    true},
    {Abs,                {kIdNone,   kIdNone,    kIdVpabsd,  kIdVpabsq},  kIdNone,    kIdNone,    true},
    {ShiftLeft,          {kIdNone,   kIdNone,    kIdVpslld,  kIdVpsllq},  kIdNone,    kIdNone,    false},
    {ShiftRight,         {kIdNone,   kIdNone,    kIdVpsrad,  kIdVpsraq},  kIdNone,    kIdNone,    true},
    {ShiftRightUnsigned, {kIdNone,   kIdNone,    kIdVpsrld,  kIdVpsrlq},  kIdNone,    kIdNone,    false},
};

struct Conversion {
  Kind from, to;
  InstId instruction;
  bool needs_avx512;
};

// A conversion to an integer would have to saturate.
constexpr Conversion kConversions[] = {
    {Kind::Int,    Kind::Long,   kIdVpmovsxdq, false},
    {Kind::Int,    Kind::Float,  kIdVcvtdq2ps, false},
    {Kind::Int,    Kind::Double, kIdVcvtdq2pd, false},
    {Kind::Long,   Kind::Int,    kIdVpmovqd,   true},
    {Kind::Long,   Kind::Float,  kIdVcvtqq2ps, true},
    {Kind::Long,   Kind::Double, kIdVcvtqq2pd, true},
    {Kind::Float,  Kind::Double, kIdVcvtps2pd, false},
    {Kind::Double, Kind::Float,  kIdVcvtpd2ps, false},
};
// clang-format on

}  // namespace

int vector_bytes() {
  const bool has_avx512 =
      cpu().hasAVX512_F() && cpu().hasAVX512_BW() && cpu().hasAVX512_DQ() && cpu().hasAVX512_VL();
  if (has_avx512 && options.jit.max_vector_bytes >= kAvx512Bytes) return kAvx512Bytes;
  return cpu().hasAVX2() && options.jit.max_vector_bytes >= kAvx2Bytes ? kAvx2Bytes : 0;
}

InstId instruction_for(const VectorProgram& program, const VectorProgram::Step& step) {
  if (step.op == Refine || step.op == RawBits) return kIdVmovaps;
  if (is_shift(step.op) && step.operands[1] >= 0) return kIdNone;  // x86 does not mask the count of a vector
  if (step.op == RotateLeft && program.has_avx512) return step.kind == Kind::Int ? kIdVprold : kIdVprolq;
  for (const auto [from, to, instruction, needs_avx512] : kConversions) {
    if (step.op == Convert && from == program.steps[step.operands[0]].kind && to == step.kind)
      return needs_avx512 && !program.has_avx512 ? kIdNone : instruction;
  }
  for (const Row& row : kRows) {
    if (row.op != step.op || (step.kind == Kind::Long && row.long_needs_avx512 && !program.has_avx512))
      continue;
    if (step.kind == Kind::Float || step.kind == Kind::Double)
      return step.kind == Kind::Float ? row.for_float : row.for_double;
    return row.for_integers[std::countr_zero<unsigned>(program.lane_bytes(step.kind))];
  }
  return kIdNone;
}

bool has_instructions(const VectorProgram& program, const VectorProgram::Step& step) {
  switch (step.op) {
    case Parameter:
    case Constant:
    case Phi:
    case LoadElement:
    case FusedMultiplyAdd: return true;
    case Narrow: return step.type != Type::Boolean;
    case StoreElement: return program.has_avx512 || size_of(step.type) == program.lane_bytes(step.kind);
    case Select: {
      const Kind compared = program.steps[step.operands[0]].kind;
      if (compared == Kind::Reference || step.test.relation == Relation::Below) return false;
      if (step.test.relation == Relation::NoCommonBits) return program.has_avx512;
      return program.has_avx512 || program.lane_bytes(compared) == program.lane_bytes(step.kind);
    }
    default: return instruction_for(program, step) != kIdNone;
  }
}

// With AVX-512 it has the upper sixteen registers to itself.
bool fits_registers(const VectorProgram& program) {
  const int streams = options.jit.stress.spills ? 4 : 9;
  const int vectors = program.has_avx512 ? 16 : options.jit.stress.spills ? 5 : 15;
  return std::ssize(program.streams) <= streams && program.register_count <= vectors;
}

}  // namespace tamp::jit::optimizer
