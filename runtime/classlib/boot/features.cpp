// The natives through which the class library asks which optional features the VM has.
#include <cmath>

#include "runtime/base/options.h"
#include "runtime/base/system/cgroup.h"
#include "runtime/classlib/binding.h"

namespace tamp {
namespace {

// tamp has no class data archive, so the library builds all its state at start-up.
bool has_archive() { return false; }
jint no_archive_flags() { return 0; }
jlong no_fixed_seed() { return 0; }
void initialize_from_archive(Class* /*type*/) {}

bool respects_containers() { return options.respect_container_limits; }
bool has_preview() { return options.enable_preview; }
bool has_atomic_longs() { return std::atomic<jlong>::is_always_lock_free; }

constexpr Binding kTable[] = {
    in_class("jdk/internal/misc/CDS"),
    bind_static<"isDumpingClassList0", "()Z", has_archive>().until(21),
    bind_static<"isDumpingArchive0", "()Z", has_archive>().until(21),
    bind_static<"isSharingEnabled0", "()Z", has_archive>().until(21),
    bind_static<"getCDSConfigStatus", "()I", no_archive_flags>().since(25),
    bind_static<"getRandomSeedForDumping", "()J", no_fixed_seed>(),
    bind_static<"initializeFromArchive", "(Ljava/lang/Class;)V", initialize_from_archive>(),
    in_class("jdk/internal/platform/CgroupMetrics"),
    bind_static<"isUseContainerSupport", "()Z", respects_containers>(),
    in_class("jdk/internal/misc/PreviewFeatures").since(21),
    bind_static<"isPreviewEnabled", "()Z", has_preview>(),
    in_class("java/util/concurrent/atomic/AtomicLong").until(21),
    bind_static<"VMSupportsCS8", "()Z", has_atomic_longs>(),
};

}  // namespace

extern constexpr Bindings kFeatureBindings = kTable;

// Only some updates of Java 21 ask.
extern "C" [[gnu::visibility("default")]] jboolean JVM_IsContainerized() {
  return options.respect_container_limits &&
         (std::isfinite(Cgroup().processors()) || std::isfinite(Cgroup().memory_bytes()));
}

}  // namespace tamp
