// How wide the processor's vectors are, for the optimiser and for the Vector API.
#pragma once

namespace tamp {

// 64 with AVX-512, 32 with AVX2 and otherwise 0, but no more than the limit.
inline int widest_vector_bytes(int limit) {
  constexpr int kAvx2 = 32, kAvx512 = 64;
  if (limit < kAvx2 || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return 0;
  const bool has_avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512cd");
  return has_avx512 && limit >= kAvx512 ? kAvx512 : kAvx2;
}

}  // namespace tamp
