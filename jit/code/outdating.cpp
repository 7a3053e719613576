#include "jit/code/outdating.h"

#include <algorithm>

#include "jit/code/code_keeper.h"
#include "jit/code/installation.h"
#include "jit/plan/jit_record.h"
#include "runtime/heap/unloading.h"
#include "runtime/meta/method.h"
#include "runtime/vm/debugger.h"

namespace tamp::jit {
namespace {

bool is_debugged(const Method& method) { return debugger != nullptr && debugger->must_interpret(method); }

template <typename Predicate>
bool outdate_if(Predicate is_outdated) {
  const std::lock_guard guard(compiler_lock);
  bool has_found = false;
  for (CompiledCode* code : all_code()) {
    if (code->is_outdated || !is_outdated(*code)) continue;
    has_found = code->is_outdated = true;
    JitRecord::of(*code->method).has_been_outdated = true;
    if (!code->is_discarded) withdraw(*code);
  }
  return has_found;
}

bool has_outdated_all = false;

}  // namespace

// An old activation goes on with its old body, so its loops may still be compiled.
bool has_outdated_method(const CompiledCode& code) {
  return (code.entry_bci == kMethodEntry && code.method->is_superseded()) || is_debugged(*code.method) ||
         std::ranges::any_of(code.inlined, [](const Method* inlined) {
           return inlined->is_superseded() || is_debugged(*inlined);
         });
}

void outdate_all_code() {
  code_epoch++;
  has_outdated_all = true;
}

bool drop_outdated_code() {
  if (std::exchange(has_outdated_all, false))
    return outdate_if([](const CompiledCode& /*any*/) { return true; });
  return outdate_if(has_outdated_method);
}

}  // namespace tamp::jit
