// Stand-ins for the table slots where selection fails (JVMS 5.4.6), so that a call needs no check of its own.
// Each is a hidden native method that throws the error.
#pragma once

#include "runtime/base/result.h"

namespace tamp {

struct Class;
struct Method;
struct Thread;

// `resolved` owns the slot. `selected` is what selection found for `type`: an abstract method, a method that
// invokeinterface may not call, or null if there is none or several defaults compete.
Method& new_selection_failure(const Class& type, Method& resolved, Method* selected);

// For a call that has selected nothing in `type`: throws IncompatibleClassChangeError if that is because
// several defaults compete.
Result<void> check_no_rival_defaults(Thread& thread, const Class& type, const Method& resolved);

}  // namespace tamp
