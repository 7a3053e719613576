// Records which class a loader has under a name, and keeps loaders that share a member in agreement about the
// classes in its descriptor (JVMS 5.3.4).
// Invariant: one lock covers all records and constraints, so no record ever breaks a constraint.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "runtime/base/result.h"

namespace tamp {

struct Class;
struct ClassLoader;
struct Thread;

// Records that `loader` has initiated `type`, unless it has a class of that name already, and gives the one
// that it now has. `before_recording` runs under the lock, only if `type` is about to be recorded.
Result<Class*> record_class(Thread& thread, ClassLoader& loader, Class& type,
                            const std::function<void()>& before_recording = nullptr);

// Throws what `record_class` would, if a constraint already requires another class than the new `type`.
Result<void> check_no_rival(Thread& thread, const Class& type);

// Binds two loaders to agree on each class in a field or method descriptor. If they cannot, it gives the name
// of that class; otherwise nothing.
std::string_view constrain_loaders(ClassLoader& first, ClassLoader& second, std::string_view descriptor);

// "A is in unnamed module of loader 'app', parent loader 'platform'"
std::string describe_origin_and_parent(const Class& type);

}  // namespace tamp
