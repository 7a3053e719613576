// Services of HotSpot that the class library calls at start-up and tamp has no use for: the class data
// archive, of which there is none, and performance counters, which no outside tool can read.
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"

namespace tamp {
namespace {

constexpr KnownClass kByteBuffer = {"java/nio/ByteBuffer"};
constexpr KnownMethod kWrap = {kByteBuffer, "wrap", "([B)Ljava/nio/ByteBuffer;"};

bool has_no_archive() { return false; }
jlong no_fixed_seed() { return 0; }
void initialize_from_archive(Class* /*type*/) {}

Result<Object*> create_counter(Thread& thread, Object& /*perf*/, Object& /*name*/, jint /*variability*/,
                               jint /*units*/, jlong value) {
  Array* bytes = TRY(new_byte_array(thread, Bytes(reinterpret_cast<const uint8_t*>(&value), sizeof value)));
  return TRY(kWrap.call(thread, bytes)).as<Object*>();
}

constexpr Binding kTable[] = {
    in_class("jdk/internal/misc/CDS"),
    bind_static<"isDumpingClassList0", "()Z", has_no_archive>(),
    bind_static<"isDumpingArchive0", "()Z", has_no_archive>(),
    bind_static<"isSharingEnabled0", "()Z", has_no_archive>(),
    bind_static<"getRandomSeedForDumping", "()J", no_fixed_seed>(),
    bind_static<"initializeFromArchive", "(Ljava/lang/Class;)V", initialize_from_archive>(),
    in_class("jdk/internal/perf/Perf"),
    bind_register_natives(),
    bind_instance<"createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", create_counter>(),
};

}  // namespace

extern constexpr Bindings kHotSpotServiceBindings = kTable;

}  // namespace tamp
