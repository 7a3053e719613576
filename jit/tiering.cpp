#include "jit/tiering.h"

#include <algorithm>

#include "jit/code/code_keeper.h"
#include "jit/code/installation.h"
#include "jit/code/outdating.h"
#include "jit/compiler.h"
#include "jit/diagnostics/log.h"
#include "jit/optimizer/optimizer.h"
#include "jit/plan/arena.h"
#include "jit/plan/inlining.h"
#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "jit/templates/compile_method.h"
#include "runtime/base/system/machine.h"
#include "runtime/vm/debugger.h"
#include "runtime/vm/execution/compiler_totals.h"

namespace tamp::jit {
namespace {

// --- Thresholds ---

bool has_one_processor() {
  static const bool has_one = available_processors() == 1;
  return has_one;
}

bool waits_for_optimizer() { return options.jit.hot || has_one_processor(); }

int32_t full_period(const Countdown& countdown) {
  const int runs =
      countdown.bci == kMethodEntry ? tuning::kCallsBeforeOptimizing : tuning::kIterationsBeforeOptimizing;
  return options.jit.hot.value_or(has_one_processor() ? runs * tuning::kPatienceWithOneProcessor : runs);
}

void wind_up(CompiledCode& code) {
  for (Countdown& countdown : code.countdowns) countdown.left = full_period(countdown);
}

// --- Compiling ---

// One run of either compiler.
class Compiling {
 public:
  Compiling(const Method& method, Tier tier) { being_compiled = {&method, name_of(tier)}; }
  ~Compiling() { being_compiled = {}; }

  // The caller holds the compiler's lock. Gives null if a tool has outdated the code meanwhile.
  const CompiledCode* publish(Compilation compilation) {
    CompiledCode& code = *compilation.code;
    hand_to_keeper(code, dependencies);
    compiler_totals.code_bytes += code.size;
    if (epoch_ != code_epoch || has_outdated_method(code)) {
      code.is_discarded = code.is_outdated = JitRecord::of(*code.method).has_been_outdated = true;
      return nullptr;
    }
    // What still runs the old code will probably end soon, and then on-stack replacement would be wasted.
    if (CompiledCode* superseded = installed_code(*code.method, code.entry_bci)) wind_up(*superseded);
    wind_up(code);
    install(code);
    const int64_t nanos = monotonic_nanos() - start_nanos_;
    compiler_totals.nanos += nanos;
    log_compilation(std::move(compilation), nanos);
    return &code;
  }

  Dependencies dependencies;

 private:
  const inspect::CompileTimer timer_;
  const int64_t start_nanos_ = monotonic_nanos();
  const int epoch_ = code_epoch;
  Arena arena_;
};

void decline(Method& method, Tier tier, const char* reason) {
  JitRecord& record = JitRecord::of(method);
  (tier == Tier::Templates ? record.declined_because : record.not_optimized_because) = reason;
  log_declined(method, tier, reason);
}

bool may_optimize(Method& method) {
  const JitRecord& record = JitRecord::of(method);
  if (record.not_optimized_because == nullptr && record.optimized_discards >= tuning::kMaxOptimizedDiscards)
    decline(method, Tier::Optimizer, "its code has been discarded too often");
  return options.jit.optimizes && record.not_optimized_because == nullptr;
}

const char* reason_not_to_compile(const Method& method) {
  if (const char* reason = reason_to_interpret(method)) return reason;
  return !options.jit.limit.empty() && !matches_any(options.jit.limit, method) ? "outside the limit"
                                                                               : nullptr;
}

// Null if they decline. The caller holds the compiler's lock.
const CompiledCode* run_templates(Method& method, int entry_bci) {
  if (JitRecord::of(method).declined_because != nullptr) return nullptr;
  if (debugger != nullptr && debugger->must_interpret(method)) return nullptr;
  const char* reason = reason_not_to_compile(method);
  if (reason == nullptr) {
    Compiling compiling(method, Tier::Templates);
    Compilation compilation = compile_with_templates(
        method, entry_bci, may_optimize(method) ? Counting::On : Counting::Off, compiling.dependencies);
    if (compilation.code != nullptr) return compiling.publish(std::move(compilation));
    reason = compilation.declined_because;
  }
  decline(method, Tier::Templates, reason);
  return nullptr;
}

void run_optimizer(Thread& thread, Method& method, int entry_bci) {
  Compiling compiling(method, Tier::Optimizer);
  Compilation compilation = optimize(thread, method, entry_bci, compiling.dependencies);
  const std::lock_guard guard(compiler_lock);
  if (compilation.code != nullptr)
    compiling.publish(std::move(compilation));
  else
    decline(method, Tier::Optimizer, compilation.declined_because);
}

// --- Promoting. The caller of each holds the compiler's lock ---

bool counts(const CompiledCode* code) { return code != nullptr && !code->countdowns.empty(); }

// Code that is in no need of promotion: it is optimised, or will never be.
const void* final_code_for(Method& method, const Countdown& countdown) {
  const CompiledCode* code = countdown.can_hand_over ? installed_code(method, countdown.bci) : nullptr;
  return code != nullptr && !counts(code) ? code->start : nullptr;
}

// The entry comes first. A loop is worth code of its own only if it goes on running after that.
std::optional<int> entry_to_promote(Method& method, const Countdown& countdown) {
  if (counts(installed_code(method, kMethodEntry))) return kMethodEntry;
  if (countdown.bci != kMethodEntry && countdown.can_hand_over) return countdown.bci;
  return std::nullopt;
}

// Says whether the optimiser has been asked. If it will not take the method, the templates make code that
// counts no more.
bool ask_for_better_code(Method& method, int entry_bci) {
  if (may_optimize(method)) {
    if (optimizer_thread().request(method, entry_bci)) return true;
    decline(method, Tier::Optimizer, "it has no thread to run on");
  }
  run_templates(method, entry_bci);
  return false;
}

}  // namespace

const void* find_or_compile(Method& method, int entry_bci) {
  const std::lock_guard guard(compiler_lock);
  const CompiledCode* code = installed_code(method, entry_bci);
  if (code == nullptr) code = run_templates(method, entry_bci);
  return code != nullptr ? code->start : nullptr;
}

const void* promote(Thread& thread, Method& method, Countdown& countdown) {
  countdown.left = std::min(full_period(countdown), tuning::kRunsBetweenRequests);
  std::unique_lock lock(compiler_lock);
  const std::optional<int> entry_bci = entry_to_promote(method, countdown);
  if (const void* code = final_code_for(method, countdown); code != nullptr && entry_bci != kMethodEntry)
    return code;
  if (!entry_bci) {
    countdown.left = std::max(full_period(countdown), tuning::kRunsBetweenRequests);
  } else if (ask_for_better_code(method, *entry_bci) && waits_for_optimizer()) {
    lock.unlock();
    optimizer_thread().wait_for(thread, method);
    lock.lock();
  }
  return final_code_for(method, countdown);
}

OptimizerThread& optimizer_thread() {
  static auto& thread = *new OptimizerThread(run_optimizer);
  return thread;
}

}  // namespace tamp::jit
