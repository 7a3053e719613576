// The natives of jdk.internal.perf.Perf: the class library's own counters, and those of other processes.

#include "runtime/base/system/machine.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/internal/counter_file.h"
#include "runtime/classlib/values.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/strings.h"

namespace tamp {
namespace {

using counter_file::Units, counter_file::Variability;

Result<Object*> create_long(Thread& thread, Object& /*perf*/, Object& name, jint variability, jint units,
                            jlong value) {
  int64_t& counter = counter_file::add_number(to_utf8(name), static_cast<Units>(units),
                                              static_cast<Variability>(variability), value);
  return new_direct_buffer(thread, &counter, sizeof counter);
}

Result<Object*> create_bytes(Thread& thread, Object& /*perf*/, Object& name, jint variability, jint /*units*/,
                             Array& value, jint max_length) {
  const std::span<char> counter = counter_file::add_text(
      to_utf8(name), static_cast<Variability>(variability),
      {value.data<char>(), static_cast<size_t>(value.length)}, std::max(max_length, 0));
  return new_direct_buffer(thread, counter.data(), std::ssize(counter));
}

jlong counter(Object& /*perf*/) { return monotonic_nanos(); }
jlong frequency(Object& /*perf*/) { return kNanosPerSecond; }

Result<Object*> attach(Thread& thread, Object& /*perf*/, jint process) {
  const std::span<char> counters = counter_file::map_counters_of(process);
  if (counters.empty()) return thread.raise(JavaError::IllegalArgument, "Could not map vmid to user Name");
  return new_direct_buffer(thread, counters.data(), std::ssize(counters));
}

Result<Object*> attach_as(Thread& thread, Object& perf, Object* /*user*/, jint process, jint /*mode*/) {
  return attach(thread, perf, process);
}

void detach(Thread& /*thread*/, Object& /*perf*/, Object& buffer) {
  counter_file::unmap_counters(
      {reinterpret_cast<char*>(address_of_buffer(buffer)), static_cast<size_t>(capacity_of_buffer(buffer))});
}

constexpr Binding kTable[] = {
    in_class("jdk/internal/perf/Perf"),
    bind_register_natives(),
    bind_instance<"createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", create_long>(),
    bind_instance<"createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", create_bytes>(),
    bind_instance<"highResCounter", "()J", counter>(),
    bind_instance<"highResFrequency", "()J", frequency>(),
    bind_instance<"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", attach_as>().until(17),
    bind_instance<"attach0", "(I)Ljava/nio/ByteBuffer;", attach>().since(21),
    bind_instance<"detach", "(Ljava/nio/ByteBuffer;)V", detach>(),
};

}  // namespace

extern constexpr Bindings kPerfBindings = kTable;

}  // namespace tamp
