#include "jit/code/dormant_guards.h"

#include <vector>

#include "jit/code/code_cache.h"
#include "jit/code/code_keeper.h"
#include "runtime/base/system/core_sync.h"
#include "runtime/heap/unloading.h"

namespace tamp::jit {
namespace {

void wake(const CompiledCode& code, const DormantGuard& guard) {
  constexpr int kOperandByte = 2;
  constexpr uint8_t kRegisterOperand = 0xc0;
  patch_code(code.start + guard.offset + kOperandByte, kRegisterOperand);
}

template <typename Visit>
void for_each_failed_guard(Visit visit) {
  for (const CompiledCode* code : all_code()) {
    for (const DormantGuard& guard : code->dormant_guards) {
      if (!guard.assumption->holds()) visit(*code, guard);
    }
  }
}

}  // namespace

// Either this sees that an assumption has failed, or whoever fails it sees that it is watched.
void watch_assumptions(const CompiledCode& code) {
  for (const DormantGuard& guard : code.dormant_guards) {
    guard.assumption->is_watched = true;
    if (!guard.assumption->holds()) wake(code, guard);
  }
}

// An assumption stays watched until the end, so that a second thread that fails it waits here too.
void wake_guards() {
  const std::lock_guard lock(compiler_lock);
  std::vector<Assumption*> failed;
  for_each_failed_guard([&](const CompiledCode& /*code*/, const DormantGuard& guard) {
    if (guard.assumption->is_watched) failed.push_back(guard.assumption);
  });
  if (failed.empty()) return;
  for_each_failed_guard(wake);  // apart, since another may fail in the middle of a walk
  sync_cores();
  for (Assumption* assumption : failed) assumption->is_watched = false;
}

}  // namespace tamp::jit
