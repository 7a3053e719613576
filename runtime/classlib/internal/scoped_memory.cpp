// Closing a shared scope of the foreign memory API while other threads may be using it.
#include <sched.h>

#include <algorithm>
#include "runtime/classlib/binding.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/threads/safepoints.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

// The methods that check a scope and then touch its memory are named "...Internal".
bool is_access(const Method& method, const Class& accessor) {
  return method.holder == &accessor && method.name.text().ends_with("Internal");
}

// Optimised code may have checked before a loop, so it is sent to the interpreter. No check is remembered
// across a lock.
bool will_check_again(const Thread& thread, const Activation& activation, const Class& accessor) {
  if (is_access(*activation.method, accessor)) return false;
  if (activation.tier != Tier::Compiled) return true;
  const auto accesses = [&](const Method* inlined) { return is_access(*inlined, accessor); };
  return std::ranges::none_of(tiers.compiler->inlined_at(activation.callee->place_in_caller()), accesses) ||
         tiers.compiler->deoptimize_caller(*activation.callee) || thread.awaited_monitor != nullptr;
}

bool will_check_again(Thread& caller, Thread& target, const Class& accessor) {
  const Safepoint stopped(caller, target);
  const Thread& running = *target.running;
  for (StackWalk walk(running); !walk.done(); walk.next()) {
    if (!will_check_again(running, *walk, accessor)) return false;
  }
  return true;
}

// New accesses already fail their check, so it is enough to see each thread outside an access once.
void close_session(Thread& thread, Object& accessor, Object* /*session*/, Object* /*error*/) {
  for (Thread* target : live_threads()) {
    while (target != thread.platform && !will_check_again(thread, *target, accessor.type())) sched_yield();
  }
}

template <typename... Arguments>
bool try_to_close(Thread& thread, Object& accessor, Arguments... /*scope*/) {
  close_session(thread, accessor, nullptr, nullptr);
  return true;
}

constexpr Binding kTable[] = {
    in_class("jdk/internal/misc/ScopedMemoryAccess"),
    bind_register_natives(),
    bind_instance<"closeScope0",
                  "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;"
                  "Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z",
                  try_to_close<Object*, Object*>>()
        .until(17),
    bind_instance<"closeScope0", "(Ljdk/internal/foreign/MemorySessionImpl;)Z", try_to_close<Object*>>()
        .since(21)
        .until(21),
    bind_instance<
        "closeScope0",
        "(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V",
        close_session>()
        .since(25),
};

}  // namespace

extern constexpr Bindings kScopedMemoryBindings = kTable;

}  // namespace tamp
