// The natives of Runtime and Shutdown.
#include <cstdlib>

#include "runtime/base/options.h"
#include "runtime/base/system/machine.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/heap/heap.h"
#include "runtime/vm/execution/collecting.h"

namespace tamp {
namespace {

jint processors(Thread& /*thread*/, Object& /*runtime*/) { return available_processors(); }
jlong total_memory(Thread& /*thread*/, Object& /*runtime*/) { return heap::usage().capacity; }
jlong max_memory(Thread& /*thread*/, Object& /*runtime*/) { return heap::usage().limit; }

jlong free_memory(Thread& /*thread*/, Object& /*runtime*/) {
  const heap::Usage usage = heap::usage();
  return usage.capacity - usage.used;
}

void collect(Thread& thread, Object& /*runtime*/) {
  if (options.explicit_gc) collect_garbage(thread, heap::Cause::Explicit, CallerHolds::Nothing);
}

void halt(Thread& thread, jint status) {
  const OutsideJava outside(thread);
  if (before_halt != nullptr) before_halt(status);
  std::exit(status);
}

constexpr Binding kTable[] = {
    in_class("java/lang/Runtime"),
    bind_instance<"availableProcessors", "()I", processors>(),
    bind_instance<"freeMemory", "()J", free_memory>(),
    bind_instance<"totalMemory", "()J", total_memory>(),
    bind_instance<"maxMemory", "()J", max_memory>(),
    bind_instance<"gc", "()V", collect>(),

    in_class("java/lang/Shutdown"),
    bind_static<"beforeHalt", "()V", binding::do_nothing>(),  // a notice for Flight Recorder
    bind_static<"halt0", "(I)V", halt>(),

};

}  // namespace

extern constexpr Bindings kRuntimeBindings = kTable;

}  // namespace tamp
