// Collects garbage at a safepoint.
#pragma once

#include "runtime/heap/heap.h"
#include "runtime/vm/threads/caller_holds.h"

namespace tamp {

struct Thread;

void collect_garbage(Thread& thread, heap::Cause cause = heap::Cause::Explicit,
                     CallerHolds holds = CallerHolds::Objects);

// Collects if the classes that may be unloaded have grown enough since the last time.
void collect_classes_if_due(Thread& thread);

}  // namespace tamp
