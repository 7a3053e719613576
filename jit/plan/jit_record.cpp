#include "jit/plan/jit_record.h"

#include <algorithm>
#include "runtime/heap/unloading.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"

namespace tamp {

void JitRecord::add_failure(const Method& method, int bci) {
  const std::lock_guard guard(compiler_lock);
  if (!has_failed(method, bci)) failures.emplace_back(&method, bci);
}

bool JitRecord::has_failed(const Method& method, int bci) const {
  const std::lock_guard guard(compiler_lock);
  return std::ranges::find(failures, std::pair(&method, bci)) != failures.end();
}

JitRecord& JitRecord::of(Method& method) {
  if (JitRecord* record = method.jit.load(std::memory_order_acquire)) return *record;
  const std::lock_guard guard(compiler_lock);
  if (method.jit == nullptr) method.jit = method.metadata().create<JitRecord>();
  return *method.jit;
}

const jit::FlowGraph& JitRecord::graph_of(Method& method) {
  const std::lock_guard guard(compiler_lock);
  JitRecord& record = of(method);
  if (!record.graph) record.graph = std::make_unique<jit::FlowGraph>(method, 0, jit::LoopShape::Rotated);
  return *record.graph;
}

}  // namespace tamp
