#include "jit/plan/jit_record.h"

#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"

namespace tamp {

JitRecord& JitRecord::of(Method& method) {
  if (method.jit == nullptr) method.jit = method.holder->owner->metadata.create<JitRecord>();
  return *method.jit;
}

const jit::FlowGraph& JitRecord::graph_of(Method& method) {
  JitRecord& record = of(method);
  if (!record.graph) record.graph = std::make_unique<jit::FlowGraph>(method.code, method.handlers, 0);
  return *record.graph;
}

}  // namespace tamp
