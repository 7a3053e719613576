// A library method may keep its name and descriptor from one JDK to the next, and yet change its meaning. So
// code of tamp's stands in only for a body that someone has compared with it.
#pragma once

#include <cstdint>

#include "runtime/meta/method.h"

namespace tamp {

// A hash of the name and the bytecode, whatever the order of the class's constants.
uint32_t fingerprint(const Method& method);

// It is, if it is native, belongs to Java's specified API and no agent has changed its class, or is listed in
// reviewed_bodies.h.
bool is_meaning_known(const Method& method);

}  // namespace tamp
