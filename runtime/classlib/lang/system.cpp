// The natives of System, but for arraycopy, and the clocks of its helper class VM.
#include "runtime/base/system/machine.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/heap/heap.h"

namespace tamp {
namespace {

jlong current_time_millis() { return read_clock(CLOCK_REALTIME) / kNanosPerMilli; }

// The nanoseconds since a second of the epoch, or -1 if that is 2^32 seconds away or more.
jlong nano_time_adjustment(jlong base_seconds) {
  constexpr jlong kRange = jlong{1} << 32;
  const jlong now = read_clock(CLOCK_REALTIME);
  const jlong seconds = now / kNanosPerSecond;
  if (base_seconds <= seconds - kRange || base_seconds >= seconds + kRange) return -1;
  return (seconds - base_seconds) * kNanosPerSecond + now % kNanosPerSecond;
}

jint identity_hash_code(Object* object) { return object ? object->identity_hash() : 0; }

// The three streams are final fields, which only the VM can change.
template <binding::Text Name>
Result<void> set_stream(Thread& thread, Object* stream) {
  static_field<Object*>(*TRY(known::kSystem.load(thread)), Name.view()) = stream;
  return {};
}

constexpr Binding kTable[] = {
    in_class(known::kSystem.name),
    bind_register_natives(),
    bind_static<"nanoTime", "()J", monotonic_nanos>(),
    bind_static<"currentTimeMillis", "()J", current_time_millis>(),
    bind_static<"identityHashCode", "(Ljava/lang/Object;)I", identity_hash_code>(),
    bind_static<"setIn0", "(Ljava/io/InputStream;)V", set_stream<"in">>(),
    bind_static<"setOut0", "(Ljava/io/PrintStream;)V", set_stream<"out">>(),
    bind_static<"setErr0", "(Ljava/io/PrintStream;)V", set_stream<"err">>(),
    in_class(known::kVm.name),
    bind_static<"initialize", "()V", binding::do_nothing>(),  // it only registers the next one
    bind_static<"getNanoTimeAdjustment", "(J)J", nano_time_adjustment>(),
};

}  // namespace

extern constexpr Bindings kSystemBindings = kTable;

// For libnet's timeouts.
extern "C" [[gnu::visibility("default")]] jlong JVM_NanoTime() { return monotonic_nanos(); }

// For RMI's distributed collector: the milliseconds since the whole heap was last traced.
extern "C" [[gnu::visibility("default")]] jlong JVM_MaxObjectInspectionAge() {
  return (monotonic_nanos() - heap::statistics().latest(heap::Extent::Full).end_nanos) / kNanosPerMilli;
}

}  // namespace tamp
