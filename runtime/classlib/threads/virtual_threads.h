// What the rest of the VM asks about the library's virtual threads and continuations.
#pragma once

#include <optional>
#include "runtime/classlib/known.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

bool is_virtual_thread(const Object* object);
// A platform thread is its own. Null for a virtual thread that is not mounted.
Object* carrier_of(Object& java_thread);
// Null unless it has started and not ended.
Thread* thread_of_continuation(Object& continuation);

// For a platform or a virtual thread. Null unless it has frames, or has had them and is alive.
Thread* thread_behind(Object& java_thread);
// The same at a safepoint, but also for a virtual thread that has been started and has not run yet.
Thread* thread_to_steer(Thread& caller, Object& java_thread);
std::optional<ThreadStatus> status_of(Object& java_thread);  // nothing before it is started

}  // namespace tamp
