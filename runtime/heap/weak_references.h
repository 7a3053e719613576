// The collector's part in java.lang.ref: it clears referents, and chains their Reference objects into a
// pending list for the library's handler thread. Invariant: referents are cleared while all threads are
// stopped, so `Reference.get` is a plain read.
#pragma once

#include <cstdint>

namespace tamp {

struct Class;
struct Object;

// Offsets in a java.lang.ref.Reference, set before the first one exists.
struct ReferenceLayout {
  const Class* holder = nullptr;
  uint32_t referent = 0;
  uint32_t next = 0;        // not null once the reference is no longer active
  uint32_t discovered = 0;  // links the pending list
};
inline ReferenceLayout reference_layout;

// Every cell that may come to hold a Reference is announced once, while it is still in a list of free cells.
void register_references(void* first_cell);

// For the collector: the first when marking has ended, the second once the threads run again.
void process_weak_references();
void announce_pending_references();

bool has_pending_references();
void wait_for_pending_references();
Object* take_pending_references();

}  // namespace tamp
