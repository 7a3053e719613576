// What the JIT has done so far. It adds to these, and the management beans report them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace tamp {

struct CompilerTotals {
  std::atomic<int64_t> nanos = 0;
  std::atomic<size_t> code_bytes = 0;
};
inline CompilerTotals compiler_totals;

}  // namespace tamp
