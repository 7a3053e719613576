#include "jit/compiler.h"

#include <algorithm>
#include <chrono>
#include <optional>

#include "jit/code/code_cache.h"
#include "jit/code/dependencies.h"
#include "jit/code/frame_roots.h"
#include "jit/code/installation.h"
#include "jit/code/null_traps.h"
#include "jit/diagnostics/log.h"
#include "jit/plan/arena.h"
#include "jit/plan/inlining.h"
#include "jit/plan/jit_record.h"
#include "jit/x64/compile_method.h"
#include "jit/x64/stubs.h"
#include "runtime/inspect/compilation_report.h"
#include "runtime/meta/method_selection.h"
#include "runtime/vm/execution/compiler_totals.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace jit {
namespace {

using Clock = std::chrono::steady_clock;

std::nullptr_t decline(Method& method, const char* reason) {
  JitRecord::of(method).declined_because = reason;
  log_declined(method, reason);
  return nullptr;
}

struct Compiling {
  explicit Compiling(const Method& method) { method_being_compiled = &method; }
  ~Compiling() {
    method_being_compiled = nullptr;
    arena.free_all();
  }
};

// Gives the code's address, which stays valid until the thread's next safepoint, and while the code runs.
const void* find_or_compile(Method& method, int entry_bci) {
  const std::lock_guard guard(compiler_lock);
  if (JitRecord::of(method).declined_because != nullptr) return nullptr;
  if (const CompiledCode* code = installed_code(method, entry_bci)) return code->start;
  if (const char* reason = reason_to_interpret(method)) return decline(method, reason);
  if (!options.jit.limit.empty() && !matches_any(options.jit.limit, method))
    return decline(method, "outside the limit");

  const Compiling compiling(method);
  const inspect::CompileTimer timer;
  const Clock::time_point start = Clock::now();
  // Only a graph for inlining is worth keeping, but one that has been kept will do here.
  std::optional<FlowGraph> own_graph;
  const FlowGraph* kept = entry_bci == kMethodEntry ? method.jit->graph.get() : nullptr;
  const FlowGraph& graph =
      kept != nullptr ? *kept : own_graph.emplace(method.code, method.handlers, std::max(entry_bci, 0));
  if (graph.has_subroutines) return decline(method, "uses jsr and ret");
  Compilation compilation = compile_method(method, graph, entry_bci);
  settle_dependencies(compilation.code);
  if (compilation.code == nullptr) return decline(method, "the code cache is full");
  install(*compilation.code);
  const int64_t nanos = std::chrono::nanoseconds(Clock::now() - start).count();
  compiler_totals.nanos += nanos;
  compiler_totals.code_bytes += compilation.code->size;
  const void* entry = compilation.code->start;
  log_compilation(std::move(compilation), nanos);
  return entry;
}

class TemplateJit final : public Compiler {
 public:
  bool compile(Method& method) override { return find_or_compile(method, kMethodEntry) != nullptr; }

  const void* loop_entry(Method& method, int bci) override {
    return options.jit.allows(Optimization::Osr) ? find_or_compile(method, bci) : nullptr;
  }

  Result<Slot> run(Thread& thread, Method& method, const Slot* arguments) override {
    for (int slot = kRegisterArguments; slot < method.argument_slots; slot++)
      thread.arguments[slot] = arguments[slot];
    return enter_(thread, method, arguments, method.entry.load(std::memory_order_acquire));
  }

  Result<Slot> run_loop(Thread& thread, const void* entry, Frame& frame) override {
    const Slot arguments[kRegisterArguments] = {Slot::of(&frame)};
    return enter_(thread, *frame.method, arguments, entry);
  }

  const CodePosition* position_at(const void* return_address) const override {
    const CompiledCode* code = code_at(return_address);
    return code != nullptr ? code->site_at(return_address)->position : nullptr;
  }

  void add_roots(const MachineFrame& exit, RootSet& roots) const override { add_frame_roots(exit, roots); }

 private:
  const EnterFunction enter_ = make_enter_stub();
};

}  // namespace
}  // namespace jit

Compiler& make_compiler() {
  jit::create_code_cache();
  jit::install_code_keeper();
  jit::install_null_trap_handler();
  Method::uncompiled_entry = jit::uncompiled_entry_stub().code;
  return *new jit::TemplateJit;
}

}  // namespace tamp
