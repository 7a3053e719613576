// The natives of CDS. tamp has no class data archive, so the library builds all its state at start-up.
#include "runtime/classlib/binding.h"

namespace tamp {
namespace {

bool has_no_archive() { return false; }
jlong no_fixed_seed() { return 0; }
void initialize_from_archive(Class* /*type*/) {}

constexpr Binding kTable[] = {
    in_class("jdk/internal/misc/CDS"),
    bind_static<"isDumpingClassList0", "()Z", has_no_archive>(),
    bind_static<"isDumpingArchive0", "()Z", has_no_archive>(),
    bind_static<"isSharingEnabled0", "()Z", has_no_archive>(),
    bind_static<"getRandomSeedForDumping", "()J", no_fixed_seed>(),
    bind_static<"initializeFromArchive", "(Ljava/lang/Class;)V", initialize_from_archive>(),
};

}  // namespace

extern constexpr Bindings kClassArchiveBindings = kTable;

}  // namespace tamp
