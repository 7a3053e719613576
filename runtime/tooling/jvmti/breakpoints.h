// Breakpoints and watched fields. Each keeps its class loaded, and the code that would pass it interpreted.
// Those that change them are for a safepoint, and the others for any thread inside Java.
#pragma once

#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/tooling/jvmti/environment.h"

namespace tamp::jvmti {

struct Breakpoint {
  const Environment* env;
  Method* declaration;
  jlocation location;

  bool operator==(const Breakpoint&) const = default;
};

struct Watch {
  const Environment* env;
  const Field* field;
  jlong event;  // for an access or a modification

  bool operator==(const Watch&) const = default;
};

// Each says whether that has changed anything.
bool set_breakpoint(const Breakpoint& breakpoint, bool is_wanted);
bool set_watch(const Watch& watch, bool is_wanted);

void clear_breakpoints_in(const Class& type);
void clear_breakpoints_and_watches(const Environment& env);

bool is_set(const Breakpoint& breakpoint);
bool is_set(const Watch& watch);
bool has_watched_fields();

// Whether a field of the name that this instruction uses is watched. That takes no resolving.
bool may_use_watched_field(const Method& method, const Bytecode& bytecode);

// Whether a method has a breakpoint or such an instruction.
bool may_stop_in(const Method& method);

}  // namespace tamp::jvmti
