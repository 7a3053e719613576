// Starts the Java world, for JNI_CreateJavaVM. `shut_down_java` in java_threads.h ends it.
#pragma once

#include <string_view>

namespace tamp {

struct Thread;

// Starts the heap, attaches the calling thread as "main" and boots the class library, up to the system class
// loader. `options` and `tiers` must be set. If boot fails, it says why and ends the process, as HotSpot
// does. The thread comes back inside Java (see OutsideJava).
Thread& boot(void (*when_modules_are_ready)(Thread&));

[[noreturn]] void fail_to_start(std::string_view reason);

}  // namespace tamp
