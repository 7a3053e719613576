#include "jit/code/installation.h"

#include <algorithm>

#include "jit/code/dormant_guards.h"
#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "runtime/base/options.h"
#include "runtime/meta/profile.h"

namespace tamp::jit {
namespace {

// Compiled callers know only the original method.
void set_entry(Method& method, const void* entry) {
  method.entry.store(entry, std::memory_order_release);
  method.original().entry.store(entry, std::memory_order_release);
}

void retire(CompiledCode& code) {
  CompiledCode** link = &JitRecord::of(*code.method).code;
  while (*link != &code) link = &(*link)->next;
  *link = code.next;
  code.is_discarded = true;
}

}  // namespace

void install(CompiledCode& code) {
  Method& method = *code.method;
  JitRecord& record = JitRecord::of(method);
  watch_assumptions(code);
  if (CompiledCode* superseded = installed_code(method, code.entry_bci)) retire(*superseded);
  code.next = std::exchange(record.code, &code);
  if (code.entry_bci != kMethodEntry) return;
  if (code.tier == Tier::Templates) record.hot_code_bytes = code.hot_size;
  set_entry(method, code.start);
  method.countdown = 0;
}

CompiledCode* installed_code(Method& method, int entry_bci) {
  CompiledCode* code = JitRecord::of(method).code;
  while (code != nullptr && code->entry_bci != entry_bci) code = code->next;
  return code;
}

void withdraw(CompiledCode& code) {
  Method& method = *code.method;
  retire(code);
  const int calls = std::min(options.jit.count, tuning::kCallsBeforeRecompiling);
  MethodProfile::of(method).loop_countdown = std::max(calls, 1) * tuning::kIterationsPerCall;
  if (code.entry_bci != kMethodEntry) return;
  set_entry(method, Method::uncompiled_entry);
  method.countdown = method.translated != nullptr ? calls : 0;
}

void discard(CompiledCode& code) {
  JitRecord& record = JitRecord::of(*code.method);
  if (code.tier == Tier::Optimizer) record.optimized_discards++;
  record.recompilations++;
  withdraw(code);
}

}  // namespace tamp::jit
