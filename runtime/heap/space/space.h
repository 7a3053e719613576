// All the memory that objects lie in, and what a collection can ask about an address.
#pragma once

#include <vector>

#include "runtime/heap/root_set.h"
#include "runtime/heap/space/blocks.h"
#include "runtime/heap/space/large_objects.h"

namespace tamp::heap {

struct Space {
  Space(Range addresses, size_t limit)
      : addresses(addresses), pages(addresses, limit), marks(addresses), young_pages(addresses) {}

  // The objects that the roots name, or may point into. Some come twice.
  std::vector<Object*> objects_in(const RootSet& roots) const;

  bool is_young(const Object* object) const {
    return young_pages.contains(object) && !marks.is_marked(object);
  }

  // Once a collection has traced: where the object is now, or null if it is dead.
  Object* survivor_of(Object* object) const {
    return marks.is_marked(object) ? object : forwardee_of(*object);
  }

  template <typename Visit>
  void for_each_marked_object(Visit visit) const {
    blocks.for_each_marked_object(visit);
    large.for_each_marked_object(visit);
  }

  // An object that has been moved has its new address in place of its header. No class has an odd address.
  static Object* forwardee_of(Object& object) {
    const uintptr_t header = object.at<uintptr_t>(0);
    return header % 2 != 0 ? reinterpret_cast<Object*>(header - 1) : nullptr;
  }

  // Gives the marked copy, or null if there is no room.
  Object* try_to_move(Object& object, size_t bytes) {
    char* copy = blocks.take_for_survivor(bytes);
    if (copy == nullptr) return nullptr;
    copy_granules(copy, &object.at<char>(0), bytes);
    marks.mark(copy, bytes);
    return forward(object, copy);
  }
  // The same for the old object that has this run of pages, which is no longer marked afterwards.
  Object* try_to_move_large(Range run);

  const Range addresses;
  Pages pages;
  Marks marks;
  YoungPages young_pages;
  Blocks blocks{pages, marks, young_pages};
  LargeObjects large{pages, marks, young_pages};

 private:
  static Object* forward(Object& object, char* copy) {
    object.at<uintptr_t>(0) = reinterpret_cast<uintptr_t>(copy) + 1;
    return reinterpret_cast<Object*>(copy);
  }

  // Most objects are too short to repay a call.
  static void copy_granules(char* to, const char* from, size_t bytes) {
    constexpr size_t kPair = 2 * layout::kGranule;
    if (bytes < kPair || bytes > 4 * kPair) {
      __builtin_memcpy(to, from, bytes);
      return;
    }
    for (size_t offset = 0; offset + kPair < bytes; offset += kPair)
      __builtin_memcpy(to + offset, from + offset, kPair);
    __builtin_memcpy(to + bytes - kPair, from + bytes - kPair, kPair);
  }
};

}  // namespace tamp::heap
