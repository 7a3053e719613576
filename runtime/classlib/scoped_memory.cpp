// Closing a shared scope of the foreign memory API while other threads may be using it.
#include <sched.h>

#include "runtime/classlib/binding.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/threads/safepoints.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

// The methods that check a scope and then touch its memory are named "...Internal".
bool is_accessing(Thread& caller, Thread& target, const Class& accessor) {
  const Safepoint stopped(caller, target);
  for (StackWalk walk(target); !walk.done(); walk.next()) {
    if (walk->method->holder == &accessor && walk->method->name.text().ends_with("Internal")) return true;
  }
  return false;
}

// New accesses already fail their check, so it is enough to see each thread outside an access once.
bool close_scope(Thread& thread, Object& accessor, Object* /*scope*/, Object* /*error*/) {
  for (Thread* target : live_threads()) {
    while (target != &thread && is_accessing(thread, *target, accessor.type())) sched_yield();
  }
  return true;
}

constexpr Binding kTable[] = {
    in_class("jdk/internal/misc/ScopedMemoryAccess"),
    bind_register_natives(),
    bind_instance<"closeScope0",
                  "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;"
                  "Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z",
                  close_scope>(),
};

}  // namespace

extern constexpr Bindings kScopedMemoryBindings = kTable;

}  // namespace tamp
