// Counts calls and loops. Invariant: a translated method is interpreted for as long as its countdown is
// positive, so that is all a call has to test.
#include "interp/tiering.h"

#include <utility>

#include "runtime/base/options.h"
#include "runtime/meta/profile.h"

namespace tamp::interp {
namespace {

// Under -Xjit:stress=osr every iteration asks. A loop that has had its turn mostly lets later loops have
// theirs.
bool has_its_turn(MethodProfile& profile, int bci) {
  constexpr unsigned kRequestsPerTurn = 37;
  static std::atomic<unsigned> requests = 0;
  if (profile.has(bci, Note::Replaced)) return ++requests % kRequestsPerTurn == 0;
  profile.note(bci, Note::Replaced);
  return true;
}

// The next call will compile the method. If it is called often, that comes before its loops ask again.
bool may_wait_for_next_call(Method& method) {
  const int32_t calls_left = std::exchange(method.countdown, 0);
  return calls_left > 0 && options.jit.count - calls_left > 1;
}

}  // namespace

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

const void* compile_hot_loop(Method& method, int bci, bool must_stay) {
  MethodProfile& profile = MethodProfile::of(method);
  profile.loop_countdown = MethodProfile::loop_period();
  if (options.jit.stress.osr ? !has_its_turn(profile, bci) : may_wait_for_next_call(method)) return nullptr;
  if (must_stay || !options.jit.allows(Optimization::Osr)) return nullptr;
  return tiers.compiler->loop_entry(method, bci);
}

}  // namespace tamp::interp
