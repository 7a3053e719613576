// What the JIT remembers about a method between compilations. The compiler's lock guards it.
#pragma once

#include <memory>

#include "jit/plan/flow_graph.h"
#include "runtime/meta/method.h"

namespace tamp {
namespace jit {
struct CompiledCode;
}

struct JitRecord {
  jit::CompiledCode* code = nullptr;  // all current code, chained: for calls, and for each loop entry
  std::unique_ptr<jit::FlowGraph> graph;
  const char* declined_because = nullptr;
  uint32_t hot_code_bytes = 0;
  uint16_t wrong_guesses = 0;  // about this method, wherever it was inlined
  uint16_t recompilations = 0;

  static JitRecord& of(Method& method);
  // Made on first use, and kept: a method that is inlined once is likely to be inlined again.
  static const jit::FlowGraph& graph_of(Method& method);
};

}  // namespace tamp
