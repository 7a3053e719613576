// Numbers the interfaces, for the tables of type tests and calls (see InterfaceEntry).
// Invariant: no two interfaces that are still loaded share an id.
#pragma once

#include <cstdint>

namespace tamp {

struct Class;

// The lowest that is free: a table is as large as it takes to tell its interfaces' ids apart, and interfaces
// that are loaded together tend to be implemented together.
uint32_t new_interface_id(const Class& interface);

}  // namespace tamp
