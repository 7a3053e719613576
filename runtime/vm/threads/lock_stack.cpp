#include "runtime/vm/threads/lock_stack.h"

#include <algorithm>

namespace tamp {

LockStack::Entry* LockStack::newest_for(const Object& object) const {
  for (Entry* entry = top; entry != first;) {
    if ((--entry)->object() == &object) return entry;
  }
  return nullptr;
}

void LockStack::erase(Entry* entry) { top = std::copy(entry + 1, top, entry); }

void LockStack::free() {
  if (first != nullptr) delete[](first - 1);
  first = top = end = nullptr;
}

void LockStack::grow() {
  constexpr size_t kFirstCapacity = 15;
  const size_t capacity = std::max(kFirstCapacity, 2 * entries().size());
  auto* for_no_object = new Entry[capacity + 1]();
  Entry* larger = for_no_object + 1;
  Entry* larger_top = std::copy(first, top, larger);
  free();
  first = larger;
  top = larger_top;
  end = larger + capacity;
}

}  // namespace tamp
