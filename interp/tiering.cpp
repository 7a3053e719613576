// Invariant: a translated method is interpreted for as long as its countdown is positive, so that is all a
// call has to test.
#include "interp/tiering.h"

#include "runtime/base/options.h"
#include "runtime/object/profile.h"

namespace tamp::interp {

void start_counting(Method& method) {
  if (is_profiling() && method.countdown == 0 && !method.is_compiled()) method.countdown = options.jit.count;
}

bool count_or_compile(Method& method) {
  if (!method.translated.load(std::memory_order_acquire)) start_counting(method);
  if (method.countdown <= 0) {
    if (tiers.compiler->compile(method)) return true;
    method.countdown = INT32_MAX;
  }
  method.countdown--;
  MethodProfile::of(method).was_interpreted = true;
  return false;
}

const void* compile_hot_loop(Method& method, int bci, bool has_operands) {
  MethodProfile::of(method).loop_countdown = MethodProfile::loop_period();
  method.countdown = 0;
  if (has_operands || !options.jit.allows(Optimization::Osr)) return nullptr;
  return tiers.compiler->loop_entry(method, bci);
}

}  // namespace tamp::interp
