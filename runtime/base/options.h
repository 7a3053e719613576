// What the command line chose. The launcher fills this in before the VM starts; afterwards it is read-only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/base/method_pattern.h"
#include "runtime/base/optimizations.h"
#include "runtime/base/tuning.h"

namespace tamp {

struct JitOptions {
  bool enabled = true;  // false under -Xint
  int count = tuning::kCallsBeforeCompiling;
  bool verbose = false;
  bool log_inlining = false;
  bool perf_map = false;
  OptimizationSet disabled;
  std::vector<MethodPattern> limit;  // when not empty, only these are compiled
  std::vector<MethodPattern> exclude;
  std::vector<MethodPattern> disassemble;
  std::vector<MethodPattern> always_inline;
  std::vector<MethodPattern> never_inline;
  std::vector<MethodPattern> blackholes;  // empty static methods whose arguments must still be computed

  bool allows(Optimization optimization) const { return !disabled.contains(optimization); }
};

struct Options {
  JitOptions jit;
  size_t max_heap_bytes = 0;  // 0: a quarter of the memory available
  size_t initial_heap_bytes = 0;
  size_t thread_stack_bytes = tuning::kThreadStackBytes;
  bool verbose_gc = false;
  bool verbose_class = false;
  bool verify = true;  // classes of all loaders but the boot loader
  std::string java_home;
};

extern Options options;

}  // namespace tamp
