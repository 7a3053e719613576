// Counts calls and loops. Invariant: a translated method is interpreted for as long as its countdown is
// positive, so that is all a call has to test.
#include "interp/tiering.h"

#include "runtime/base/options.h"
#include "runtime/object/profile.h"

namespace tamp::interp {

bool count_or_compile(Method& method) {
  const MethodProfile* profile = method.profile.load(std::memory_order_acquire);
  const bool is_first_call = !profile || !profile->was_interpreted;
  if (is_first_call && method.countdown == 0) method.countdown = options.jit.count;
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
