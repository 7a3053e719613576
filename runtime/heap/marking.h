// What a collection marks: the kinds of cell, and the parts of the VM that point to cells from outside.
#pragma once

#include <cstdint>

#include "runtime/heap/root_set.h"
#include "runtime/meta/contents.h"

namespace tamp {

struct FreeLists;
struct Object;

namespace heap {

// A part of the VM that points to objects from outside the heap. Its functions run while all other threads
// are stopped.
class Participant {
 public:
  virtual void mark_roots() {}  // calls `mark_range`
  virtual void sweep() {}       // marking is over: forgets the objects that are not `is_marked`

 protected:
  ~Participant() = default;
};
void add_participant(Participant& participant);

// --- For participants ---

void mark_range(const void* begin, const void* end);
void mark_roots(const RootSet& roots);
bool is_marked(const void* cell);
// With all that it leads to, though marking is over. An object leads to its class, but not to a weak
// referent.
void mark_late(void* cell);
void for_each_marked_object(void (*visit)(Object& object));
void keep_free_cells(const FreeLists& lists);  // in `sweep`

// --- For the heap ---

void initialize_marking(uint64_t heap_limit);
int boehm_kind(Contents contents);
inline bool clears_soft_references = false;  // in this collection
// Boehm's marker has finished, and the threads are still stopped.
void finish_marking();
bool has_object_header(const void* cell);

}  // namespace heap
}  // namespace tamp
