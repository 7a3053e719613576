#include "jit/compiler.h"

#include "jit/code/code_cache.h"
#include "jit/code/code_keeper.h"
#include "jit/code/deoptimization.h"
#include "jit/code/dormant_guards.h"
#include "jit/code/frame_roots.h"
#include "jit/code/null_traps.h"
#include "jit/code/outdating.h"
#include "jit/diagnostics/log.h"
#include "jit/plan/arena.h"
#include "jit/tiering.h"
#include "jit/x64/stubs.h"
#include "runtime/base/options.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace jit {
namespace {

class Jit final : public Compiler {
 public:
  bool compile(Method& method) override { return find_or_compile(method, kMethodEntry) != nullptr; }

  const void* loop_entry(Method& method, int bci) override {
    return options.jit.allows(Optimization::Osr) ? find_or_compile(method, bci) : nullptr;
  }

  void drop_queued_work(Thread& thread, CallerHolds holds) override {
    optimizer_thread().drop_queued_jobs(thread, holds);
  }

  void wake_guards() override { jit::wake_guards(); }

  void shut_down() override { optimizer_thread().shut_down(); }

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

  std::span<Method* const> inlined_at(const void* return_address) const override {
    return code_at(return_address)->inlined;
  }

  bool is_caller_opaque(const MachineFrame& callee) const override { return jit::is_caller_opaque(callee); }
  bool deoptimize_caller(const MachineFrame& callee) override { return jit::deoptimize_caller(callee); }

  std::optional<Slot> local_in_caller(const MachineFrame& callee, const CodePosition& position,
                                      int local) const override {
    return jit::local_in_caller(callee, static_cast<const Position&>(position), local);
  }

  void outdate_all_code() override { jit::outdate_all_code(); }
  bool drop_outdated_code() override { return jit::drop_outdated_code(); }
  bool is_outdated(const void* return_address) const override { return code_at(return_address)->is_outdated; }

  void add_roots(const MachineFrame& exit, RootSet& roots) const override { add_frame_roots(exit, roots); }

 private:
  const EnterFunction enter_ = make_enter_stub();
};

}  // namespace
}  // namespace jit

Compiler& make_compiler() {
  const jit::Arena arena;  // for the first stubs
  jit::create_code_cache();
  jit::install_code_keeper();
  jit::install_null_trap_handler();
  jit::answer_profiler();
  Method::uncompiled_entry = jit::uncompiled_entry_stub().code;
  MachineFrame::detour = jit::make_detour_stub().code;
  return *new jit::Jit;
}

}  // namespace tamp
