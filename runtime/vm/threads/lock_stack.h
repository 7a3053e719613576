// The locks that a thread holds, oldest first, with an entry for each time that it has entered one. An
// object's header says only that it is locked: this says by whom, and how often.
#pragma once

#include <cstdint>
#include <span>

namespace tamp {

struct Object;

// Compiled code pushes and pops by itself, so the members are public.
struct LockStack {
  struct Entry {
    static constexpr uintptr_t kReentry = 1;  // an older entry holds the lock, so leaving does not release it
    static constexpr uintptr_t kByJni = 2;    // no frame is responsible for it

    uintptr_t bits;

    static Entry of(const Object& object, uintptr_t flags = 0) {
      return {reinterpret_cast<uintptr_t>(&object) | flags};
    }
    Object* object() const { return reinterpret_cast<Object*>(bits & ~(kReentry | kByJni)); }
    bool has(uintptr_t flag) const { return (bits & flag) != 0; }
    bool operator==(const Entry&) const = default;
  };

  LockStack() { grow(); }
  LockStack(const LockStack&) = delete;
  LockStack& operator=(const LockStack&) = delete;

  std::span<Entry> entries() const { return {first, top}; }
  Entry* newest_for(const Object& object) const;  // null if the thread does not hold it

  void push(Entry entry) {
    if (top == end) grow();
    *top++ = entry;
  }
  void erase(Entry* entry);
  void free();  // when the thread ends

  Entry* top = nullptr;  // `top[-1]` can always be read: below `first` lies an entry for no object
  Entry* end = nullptr;
  Entry* first = nullptr;

 private:
  void grow();
};

}  // namespace tamp
