// The instructions beyond baseline x86-64 that shortcuts may use. `-Xjit:disable=cpu-features` takes all
// away, and `-Xjit:vectors` those that are wider than it allows.
#pragma once

#include <sys/platform/x86.h>

#include "runtime/base/options.h"

// What functions with vectors of 32 and of 64 bytes are compiled for.
#define TAMP_AVX2 "avx2,bmi,bmi2"
#define TAMP_AVX512 TAMP_AVX2 ",avx512f,avx512bw,avx512vl,avx512dq"

namespace tamp {

// `kFeatures` are the C library's names, such as x86_cpu_AVX2. They count only if vectors of `kBytes` do.
template <int kBytes, unsigned... kFeatures>
[[gnu::noinline, gnu::cold]] bool ask_processor() {
  return options.jit.allows(Optimization::CpuFeatures) && options.jit.max_vector_bytes >= kBytes &&
         (x86_cpu_active(kFeatures) && ...);
}

template <int kBytes, unsigned... kFeatures>
[[gnu::always_inline]] inline bool has_features() {
  static const bool has = ask_processor<kBytes, kFeatures...>();
  return has;
}

template <unsigned... kFeatures>
[[gnu::always_inline]] inline bool processor_has() {
  return has_features<0, kFeatures...>();
}

template <unsigned... kFeatures>
[[gnu::always_inline]] inline bool has_avx2_and() {
  return has_features<32, x86_cpu_AVX2, x86_cpu_BMI1, x86_cpu_BMI2, kFeatures...>();
}

template <unsigned... kFeatures>
[[gnu::always_inline]] inline bool has_avx512_and() {
  return has_features<64, x86_cpu_AVX2, x86_cpu_BMI1, x86_cpu_BMI2, x86_cpu_AVX512F, x86_cpu_AVX512BW,
                      x86_cpu_AVX512VL, x86_cpu_AVX512DQ, kFeatures...>();
}

}  // namespace tamp
