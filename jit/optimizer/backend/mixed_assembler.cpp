#include "jit/optimizer/backend/mixed_assembler.h"

#include <algorithm>

namespace tamp::jit::optimizer {
namespace {

using namespace Inst;

struct Forms {
  InstId sse, avx;
};

constexpr Forms kMoves[] = {{kIdMovaps, kIdVmovaps},
                            {kIdMovd, kIdVmovd},
                            {kIdMovq, kIdVmovq},
                            {kIdMovsd, kIdVmovsd},
                            {kIdMovss, kIdVmovss}};

// The AVX form of each names its result and its first operand apart.
constexpr Forms kOperations[] = {
    {kIdAndps, kIdVandps},       {kIdOrps, kIdVorps},         {kIdXorps, kIdVxorps},
    {kIdMinsd, kIdVminsd},       {kIdMinss, kIdVminss},       {kIdMaxsd, kIdVmaxsd},
    {kIdMaxss, kIdVmaxss},       {kIdSqrtsd, kIdVsqrtsd},     {kIdSqrtss, kIdVsqrtss},
    {kIdRoundsd, kIdVroundsd},   {kIdCvtsi2sd, kIdVcvtsi2sd}, {kIdCvtsi2ss, kIdVcvtsi2ss},
    {kIdCvtsd2ss, kIdVcvtsd2ss}, {kIdCvtss2sd, kIdVcvtss2sd}};

}  // namespace

asmjit::Error MixedAssembler::_emit(InstId id, const asmjit::Operand_& first, const asmjit::Operand_& second,
                                    const asmjit::Operand_& third, const asmjit::Operand_* more) {
  if (!has_vectors_ || !x86::Reg::isXmm(first)) return Assembler::_emit(id, first, second, third, more);
  if (const auto* operation = std::ranges::find(kOperations, id, &Forms::sse);
      operation != std::end(kOperations)) {
    const asmjit::Operand_ rest[] = {third, more[0], more[1]};
    return Assembler::_emit(operation->avx, first, first, second, rest);
  }
  const auto* move = std::ranges::find(kMoves, id, &Forms::sse);
  return Assembler::_emit(move != std::end(kMoves) ? move->avx : id, first, second, third, more);
}

}  // namespace tamp::jit::optimizer
