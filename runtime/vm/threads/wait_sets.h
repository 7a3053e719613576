// The threads that wait on each object, in the order of their arrival (JLS 17.2).
// Invariant: only the owner of an object's lock changes its wait set.
#pragma once

#include <cstddef>

namespace tamp {

struct Object;
struct Thread;

void add_waiter(const Object& object, Thread& thread);
void remove_waiter(const Object& object, Thread& thread);
// Removes the first few, and gives them as a list through `Thread::next_waiter`.
Thread* take_waiters(const Object& object, size_t most);

}  // namespace tamp
