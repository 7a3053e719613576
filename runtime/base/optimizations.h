// The optimisations that `-Xjit:disable=NAME` switches off.
#pragma once

#include <cstdint>
#include <string_view>

//  enumerator  name on the command line
#define TAMP_OPTIMIZATIONS(X)                   \
  X(Inlining, "inlining")                       \
  X(Speculation, "speculation")                 \
  X(Osr, "osr")                                 \
  X(LoopPeeling, "loop-peeling")                \
  X(KnownLoads, "known-loads")                  \
  X(EscapeAnalysis, "escape-analysis")          \
  X(BoundsChecks, "bounds-checks")              \
  X(ValueNumbering, "value-numbering")          \
  X(Conditions, "conditions")                   \
  X(LockElision, "lock-elision")                \
  X(Unswitching, "unswitching")                 \
  X(Unrolling, "unrolling")                     \
  X(LoopCarriedLoads, "loop-carried-loads")     \
  X(Vectors, "vectors")                         \
  X(ConstantFields, "constant-fields")          \
  X(ConstantDivision, "constant-division")      \
  X(BlockLayout, "block-layout")                \
  X(JumpThreading, "jump-threading")            \
  X(ConditionalMoves, "conditional-moves")      \
  X(Intrinsics, "intrinsics")                   \
  X(ImplicitNullChecks, "implicit-null-checks") \
  X(InlineAllocation, "inline-allocation")      \
  X(InlineLocks, "inline-locks")                \
  X(CpuFeatures, "cpu-features")

namespace tamp {

enum class Optimization : uint8_t {
#define X(enumerator, name) enumerator,
  TAMP_OPTIMIZATIONS(X)
#undef X
};

// Indexed by Optimization.
inline constexpr std::string_view kOptimizationNames[] = {
#define X(enumerator, name) name,
    TAMP_OPTIMIZATIONS(X)
#undef X
};

class OptimizationSet {
 public:
  void add(Optimization optimization) { bits_ |= bit(optimization); }
  bool contains(Optimization optimization) const { return (bits_ & bit(optimization)) != 0; }

 private:
  static uint32_t bit(Optimization optimization) { return 1U << static_cast<int>(optimization); }
  uint32_t bits_ = 0;
};

}  // namespace tamp
