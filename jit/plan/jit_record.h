// What the JIT remembers about a method between compilations. The compiler's lock guards it, but the
// functions here take that themselves, and an atomic member may be read without it.
#pragma once

#include <memory>

#include <atomic>
#include <utility>
#include <vector>
#include "jit/plan/flow_graph.h"
#include "runtime/meta/method.h"

namespace tamp {
namespace jit {
struct CompiledCode;
struct ReceiverProfile;
}  // namespace jit

struct JitRecord {
  jit::CompiledCode* code = nullptr;  // all current code, chained: for calls, and for each loop entry
  std::unique_ptr<jit::FlowGraph> graph;
  jit::ReceiverProfile* receiver_profiles = nullptr;  // chained
  const char* declined_because = nullptr;
  const char* not_optimized_because = nullptr;
  uint32_t requests =
      0;  // for the optimiser, since the method was queued; 0 unless it is queued or being optimised
  uint16_t optimized_discards = 0;
  std::atomic<bool> has_been_outdated = false;  // its code, by a tool
  std::atomic<uint32_t> hot_code_bytes = 0;     // from the templates
  std::atomic<uint16_t> wrong_guesses = 0;      // about this method, wherever it was inlined
  std::atomic<uint16_t> recompilations = 0;
  // The heap was full when its code made up for an allocation that it had put off, so it must put off no
  // more.
  std::atomic<bool> keeps_allocations = false;
  // The places in this method, or in one inlined here, that an exit has blamed. Their methods may have been
  // unloaded.
  std::vector<std::pair<const Method*, int>> failures;

  void add_failure(const Method& method, int bci);
  bool has_failed(const Method& method, int bci) const;

  static JitRecord& of(Method& method);
  // Made on first use, and kept: a method that is inlined once is likely to be inlined again.
  static const jit::FlowGraph& graph_of(Method& method);
};

}  // namespace tamp
