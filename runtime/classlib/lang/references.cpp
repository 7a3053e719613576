// The natives of java.lang.ref. The collector's part is in runtime/heap/weak_references.h.
#include "runtime/base/options.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/boot/boot_steps.h"
#include "runtime/classlib/known.h"
#include "runtime/heap/weak_references.h"

namespace tamp {
namespace {

constexpr KnownClass kReference = {"java/lang/ref/Reference"};
constexpr KnownClass kFinalizer = {"java/lang/ref/Finalizer"};
constexpr KnownMethod kRegisterFinalizer = {kFinalizer, "register", "(Ljava/lang/Object;)V"};

HeapRef<> referent_of(Object& reference) { return {reference, reference_layout.referent}; }
bool refers_to(Object& reference, Object* object) { return referent_of(reference) == object; }
void clear_referent(Object& reference) { referent_of(reference) = nullptr; }

bool has_pending(Thread& /*thread*/) { return has_pending_references(); }
Object* take_pending(Thread& /*thread*/) { return take_pending_references(); }

void wait_for_pending(Thread& thread) {
  const OutsideJava outside(thread, CallerHolds::Nothing);
  wait_for_pending_references();
}

bool has_finalization() { return options.finalization; }
void report_to_flight_recorder(Object* /*finalized*/) {}

constexpr Binding kTable[] = {
    in_class(kReference.name),
    bind_static<"getAndClearReferencePendingList", "()Ljava/lang/ref/Reference;", take_pending>(),
    bind_static<"hasReferencePendingList", "()Z", has_pending>(),
    bind_static<"waitForReferencePendingList", "()V", wait_for_pending>(),
    bind_instance<"refersTo0", "(Ljava/lang/Object;)Z", refers_to>(),
    bind_instance<"clear0", "()V", clear_referent>(),

    in_class("java/lang/ref/PhantomReference"),
    bind_instance<"refersTo0", "(Ljava/lang/Object;)Z", refers_to>(),
    bind_instance<"clear0", "()V", clear_referent>().since(25),

    in_class(kFinalizer.name).since(21),
    bind_static<"isFinalizationEnabled", "()Z", has_finalization>(),
    bind_static<"reportComplete", "(Ljava/lang/Object;)V", report_to_flight_recorder>(),
};

}  // namespace

extern constexpr Bindings kReferenceBindings = kTable;

Result<void> describe_references(Thread& thread) {
  const Class& reference = *TRY(kReference.load(thread));
  reference_layout.holder = &reference;
  reference_layout.referent = field_offset(reference, "referent");
  reference_layout.next = field_offset(reference, "next");
  reference_layout.discovered = field_offset(reference, "discovered");
  return {};
}

// In Java 17, initialising Finalizer starts both. Later the library sees to that itself.
Result<void> start_reference_threads(Thread& thread) {
  library_layout.register_finalizer = TRY(kRegisterFinalizer.resolve(thread));
  return {};
}

}  // namespace tamp
