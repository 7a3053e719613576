// The natives behind java.lang.management and com.sun.management are bound like any others. The JDK's two
// management libraries still load, and serve the operating system's bean, but their table of calls into the
// VM is used for nothing but its version.
#pragma once

#include <cstdint>

#include "runtime/classlib/binding.h"

namespace tamp {

// From a moment on the monotonic clock.
jlong millis_since_start(int64_t nanos);

Result<Slot> throw_not_implemented(Thread& thread, Method& method, Slot* arguments);

// For what only HotSpot has.
constexpr Binding bind_not_implemented(std::string_view name, std::string_view descriptor) {
  return {.name = name, .descriptor = descriptor, .native = throw_not_implemented};
}

// The bodies of a pair of natives that read and set a switch.
template <auto& Switch>
bool read_switch(Object& /*bean*/) {
  return Switch;
}
template <auto& Switch>
void set_switch(bool is_on) {
  Switch = is_on;
}

}  // namespace tamp
