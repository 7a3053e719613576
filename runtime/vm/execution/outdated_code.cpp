#include "runtime/vm/execution/outdated_code.h"

#include <unistd.h>

#include <algorithm>

#include "runtime/meta/method.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/execution/tiers.h"
#include "runtime/vm/threads/continuations.h"
#include "runtime/vm/threads/safepoints.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

bool has_forgotten_meaning = false;

// The optimiser may be reading a shortcut even at a safepoint, so one is never taken away.
ShortcutResult decline(const Slot* /*arguments*/) { return {}; }

// A frame further down waits for Java code, which may take any time.
bool is_about_to_run_outdated_frame(const Thread* platform) {
  const Thread& thread = *platform->running;
  return thread.outdated_exit != nullptr && thread.outdated_exit == thread.compiled_exit;
}

}  // namespace

void forget_meaning(Method& method) {
  if (method.intrinsic == Intrinsic::None && (method.shortcut == nullptr || method.shortcut == decline))
    return;
  method.intrinsic = Intrinsic::None;
  if (method.shortcut != nullptr) method.shortcut = decline;
  has_forgotten_meaning = true;
}

void drop_outdated_code() {
  if (tiers.compiler == nullptr) return;
  // Code does not record which shortcuts and intrinsics it has used.
  if (std::exchange(has_forgotten_meaning, false)) tiers.compiler->outdate_all_code();
  if (tiers.compiler->drop_outdated_code()) for_each_stopped_stack(leave_outdated_frames);
}

void drop_all_code() {
  if (tiers.compiler != nullptr) tiers.compiler->outdate_all_code();
  drop_outdated_code();
}

void wait_for_outdated_frames(Thread& caller) {
  constexpr int kMostPauses = 1000, kPauseMicros = 100;
  for (int pauses = 0; pauses < kMostPauses; pauses++) {
    if (const Safepoint safepoint(caller);
        std::ranges::none_of(stopped_threads(), is_about_to_run_outdated_frame))
      return;
    const OutsideJava outside(caller);
    usleep(kPauseMicros);
  }
}

void leave_outdated_frames(Thread& thread) {
  thread.outdated_exit = nullptr;
  for (StackWalk walk(thread); !walk.done(); walk.next()) {
    if (walk->tier != Tier::Compiled) continue;
    const MachineFrame& callee = *walk->callee;
    if (!thread.must_interpret && !tiers.compiler->is_outdated(callee.place_in_caller())) continue;
    if (!tiers.compiler->deoptimize_caller(callee) && thread.outdated_exit == nullptr)
      thread.outdated_exit = &callee;
  }
}

}  // namespace tamp
