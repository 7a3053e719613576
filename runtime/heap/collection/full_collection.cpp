#include "runtime/heap/collection/full_collection.h"

#include "runtime/heap/collection/marking.h"
#include "runtime/heap/space/boehm.h"
#include "runtime/heap/unloading.h"

namespace tamp::heap {

void collect_all(Space& space, ReferentPolicy referents) {
  Marking marking(space.marks, referents);
  Unloading unloading;
  RootSet roots = gather_roots(Reach::All);
  for (ClassOwner* owner : unloading.owners_kept_by(roots)) marking.add_root(*owner);
  for (Object* root : space.objects_in(roots)) marking.add_root(*root);  // which needs the old marks
  space.blocks.clear_marks();
  space.large.clear_marks();

  const SurvivorOf survivor_of = [&](Object* object) {
    return space.marks.is_marked(object) ? object : nullptr;
  };
  const auto trace = [&](Object& object) {
    marking.add_root(object);
    marking.mark();
  };
  boehm::collect([&] { marking.mark(); },
                 [&] {
                   process_references(marking.discovered, survivor_of, trace);
                   update_weak_pointers(survivor_of, Reach::All);
                   space.blocks.sweep();
                   space.large.sweep();
                 });
  unloading.unload_unmarked(survivor_of, space.blocks.live_bytes() + space.large.bytes());
}

}  // namespace tamp::heap
