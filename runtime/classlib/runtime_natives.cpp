// The natives of Runtime, Shutdown and java.lang.ref.
#include <cstdlib>

#include "runtime/base/machine.h"
#include "runtime/base/options.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/java_threads.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/services.h"
#include "runtime/object/heap.h"
#include "runtime/object/weak_references.h"
#include "runtime/vm/allocation.h"
#include "runtime/vm/stack_walk.h"

namespace tamp {
namespace {

constexpr KnownClass kReference = {"java/lang/ref/Reference"};
constexpr KnownClass kFinalizer = {"java/lang/ref/Finalizer"};
constexpr KnownMethod kRegisterFinalizer = {kFinalizer, "register", "(Ljava/lang/Object;)V"};

jint processors(Thread& /*thread*/, Object& /*runtime*/) { return available_processors(); }
jlong total_memory(Thread& /*thread*/, Object& /*runtime*/) { return heap::usage().capacity; }
jlong max_memory(Thread& /*thread*/, Object& /*runtime*/) { return heap::usage().limit; }

jlong free_memory(Thread& /*thread*/, Object& /*runtime*/) {
  const heap::Usage usage = heap::usage();
  return usage.capacity - usage.used;
}

void collect(Thread& thread, Object& /*runtime*/) {
  if (options.explicit_gc) collect_garbage(thread);
}

void halt(Thread& thread, jint status) {
  const OutsideJava outside(thread);
  if (before_halt != nullptr) before_halt(status);
  std::exit(status);
}

Object*& referent_of(Object& reference) { return reference.at<Object*>(reference_layout.referent); }
bool refers_to(Object& reference, Object* object) { return referent_of(reference) == object; }
void clear_referent(Object& reference) { referent_of(reference) = nullptr; }

bool has_pending(Thread& /*thread*/) { return has_pending_references(); }
Object* take_pending(Thread& /*thread*/) { return take_pending_references(); }

void wait_for_pending(Thread& thread) {
  clear_dead_slots(thread);  // or the references that it has handled would live on
  const OutsideJava outside(thread);
  wait_for_pending_references();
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

    in_class("java/lang/ref/Reference"),
    bind_static<"getAndClearReferencePendingList", "()Ljava/lang/ref/Reference;", take_pending>(),
    bind_static<"hasReferencePendingList", "()Z", has_pending>(),
    bind_static<"waitForReferencePendingList", "()V", wait_for_pending>(),
    bind_instance<"refersTo0", "(Ljava/lang/Object;)Z", refers_to>(),
    bind_instance<"clear0", "()V", clear_referent>(),

    in_class("java/lang/ref/PhantomReference"),
    bind_instance<"refersTo0", "(Ljava/lang/Object;)Z", refers_to>(),
};

}  // namespace

extern constexpr Bindings kRuntimeBindings = kTable;

Result<void> describe_references(Thread& thread) {
  const Class& reference = *TRY(kReference.load(thread));
  reference_layout = {.holder = &reference,
                      .referent = field_offset(reference, "referent"),
                      .next = field_offset(reference, "next"),
                      .discovered = field_offset(reference, "discovered")};
  return {};
}

Result<void> start_memory_services(Thread& thread) {
  TRY(fill_unsafe_constants(thread));
  library_layout.register_finalizer = TRY(kRegisterFinalizer.resolve(thread));
  return start_signal_dispatcher(thread);
}

}  // namespace tamp
