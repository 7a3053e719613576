// The natives of jdk.internal.perf.Perf. Its counters are private to the process: there is no file for
// `jstat`.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/base/machine.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/values.h"
#include "runtime/vm/execution/allocation.h"

namespace tamp {
namespace {

// Counters are never freed.
Result<Object*> new_counter(Thread& thread, const void* value, jint value_bytes, jint bytes) {
  void* memory = std::calloc(1, bytes);
  if (memory == nullptr) return thread.raise(JavaError::OutOfMemory, "no room for a performance counter");
  std::memcpy(memory, value, std::min(value_bytes, bytes));
  return new_direct_buffer(thread, memory, bytes);
}

Result<Object*> create_long(Thread& thread, Object& /*perf*/, Object& /*name*/, jint /*variability*/,
                            jint /*units*/, jlong value) {
  return new_counter(thread, &value, sizeof value, sizeof value);
}

Result<Object*> create_bytes(Thread& thread, Object& /*perf*/, Object& /*name*/, jint /*variability*/,
                             jint /*units*/, Array& value, jint max_length) {
  return new_counter(thread, value.data<jbyte>(), value.length, std::max(max_length, 0) + 1);
}

jlong counter(Object& /*perf*/) { return monotonic_nanos(); }
jlong frequency(Object& /*perf*/) { return kNanosPerSecond; }

template <typename... Arguments>
Result<Object*> attach(Thread& thread, Object& /*perf*/, Arguments... /*process*/) {
  return thread.raise(JavaError::UnsupportedOperation, "tamp does not implement Perf.attach");
}

constexpr Binding kTable[] = {
    in_class("jdk/internal/perf/Perf"),
    bind_register_natives(),
    bind_instance<"createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", create_long>(),
    bind_instance<"createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", create_bytes>(),
    bind_instance<"highResCounter", "()J", counter>(),
    bind_instance<"highResFrequency", "()J", frequency>(),
    bind_instance<"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", attach<Object*, jint, jint>>()
        .until(17),
    bind_instance<"attach0", "(I)Ljava/nio/ByteBuffer;", attach<jint>>().since(21),
};

}  // namespace

extern constexpr Bindings kPerfBindings = kTable;

}  // namespace tamp
