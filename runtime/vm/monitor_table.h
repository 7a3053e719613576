// The monitors of objects whose locks are contended, waited on, or entered too deeply for a thin lock.
//
// A collection retires the monitors that are idle, and it may stop a thread anywhere. So the memory of a
// Monitor is never freed, and a thread that finds one through a lock word first claims it, as owner or user,
// and then checks that the word is unchanged. Invariant: a claimed monitor of a live object is not retired.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/object/lock_word.h"

namespace tamp {

struct Object;
struct Thread;

struct Monitor {
  static constexpr uint32_t kFree = 0, kRetired = 2;
  static constexpr uint32_t kHasSleepers = 1;  // a lock id leaves this bit clear

  std::atomic<uint32_t> state = kRetired;  // or the owner's lock id; the futex of blocked threads
  std::atomic<uint32_t> users = 0;         // threads that are blocked on it or wait on it
  Object* object = nullptr;

  // Only the owner touches these.
  uint32_t reentries = 0;
  Thread* first_waiter = nullptr;
  Thread* last_waiter = nullptr;

  uint32_t owner() const { return state.load() & ~kHasSleepers; }
};

Monitor& monitor_at(LockWord inflated);

// Replaces a thin lock, whoever owns it, by a monitor in the same state. It does nothing if the word has
// changed.
void inflate(Object& object, LockWord thin);

}  // namespace tamp
