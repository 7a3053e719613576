// An assembler for code that mixes scalars with vectors. An SSE instruction keeps the upper part of its
// register, and so must wait for whatever vector was there. This emits the AVX form instead, so emitters need
// to know only one.
#pragma once

#include "jit/x64/assembler.h"

namespace tamp::jit::optimizer {

class MixedAssembler final : public Assembler {
 public:
  explicit MixedAssembler(bool has_vectors) : has_vectors_(has_vectors) {}

  asmjit::Error _emit(InstId id, const asmjit::Operand_& first, const asmjit::Operand_& second,
                      const asmjit::Operand_& third, const asmjit::Operand_* more) override;

 private:
  const bool has_vectors_;
};

}  // namespace tamp::jit::optimizer
