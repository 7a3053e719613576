// The threads that wait on each object, in the order of their arrival (JLS 17.2), and the virtual threads
// that wait for its lock.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace tamp {

struct Object;
struct Thread;

// It lies on its thread's stack.
struct Waiter {
  Thread& thread;
  bool is_unmounted = false;
  std::atomic<bool> is_notified = false;

  uintptr_t key = 0;  // of the set that it is in
  Waiter* next = nullptr;
};

struct WaitSet {
  // Only the owner of the object's lock changes this one.
  static WaitSet for_notification(const Object& object) { return {reinterpret_cast<uintptr_t>(&object)}; }
  static WaitSet for_lock(const Object& object) { return {reinterpret_cast<uintptr_t>(&object) + 1}; }

  void add(Waiter& waiter) const;
  void remove(Waiter& waiter) const;  // if it is there
  // Removes the first few, and gives them as a list.
  Waiter* take(size_t most) const;
  // Gives its java.lang.Thread, which stays valid if the waiter goes on by itself. Null if there is none.
  Object* take_first() const;

  uintptr_t key;
};

}  // namespace tamp
