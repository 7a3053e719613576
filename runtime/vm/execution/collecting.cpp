#include "runtime/vm/execution/collecting.h"

#include "runtime/heap/unloading.h"
#include "runtime/vm/execution/tiers.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp {

void collect_garbage(Thread& thread, heap::Cause cause, CallerHolds holds) {
  if (tiers.compiler != nullptr) tiers.compiler->drop_queued_work(thread, holds);
  const Safepoint safepoint(thread, holds);
  heap::collect(cause);
}

void collect_classes_if_due(Thread& thread) {
  if (!unloading::is_due()) return;
  const Safepoint safepoint(thread);
  if (unloading::is_due())
    heap::collect(unloading::is_scarce() ? heap::Cause::LastResort : heap::Cause::Metadata);
}

}  // namespace tamp
