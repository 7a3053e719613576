#include "runtime/tooling/heap_roots.h"

#include <unordered_set>

#include "runtime/heap/heap.h"
#include "runtime/heap/participants.h"
#include "runtime/meta/loaded_classes.h"
#include "runtime/tooling/jvmti/frames.h"
#include "runtime/tooling/jvmti/tool_state.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/threads/continuations.h"

namespace tamp {
namespace {

using Visit = std::function<void(const HeapRoot&)>;

void visit_thread(const Thread& thread, const Visit& visit) {
  Object* object = jvmti::java_thread_of(thread);
  if (object == nullptr || (thread.continuation == nullptr && !thread.is_listed)) return;
  visit({HeapRoot::Kind::Thread, *object, &thread});
  for (int depth = 0; const Activation& frame : jvmti::frames_of(thread)) {
    const std::vector<Kind> kinds = jvmti::local_kinds(frame);
    for (int slot = 0; slot < std::ssize(kinds); slot++) {
      const Slot value =
          kinds[slot] == Kind::Reference ? jvmti::read_local(frame, slot).value_or(Slot{}) : Slot{};
      if (value.bits != 0) visit({HeapRoot::Kind::Local, *value.as<Object*>(), &thread, &frame, depth, slot});
    }
    depth++;
  }
  for (Object* local : thread.local_references)
    if (reinterpret_cast<uintptr_t>(local) % 2 == 0) visit({HeapRoot::Kind::JniLocal, *local, &thread});
  for (const LockStack::Entry entry : thread.locks.entries())
    visit({HeapRoot::Kind::Monitor, *entry.object()});
}

}  // namespace

void for_each_heap_root(const Visit& visit) {
  std::unordered_set<const Object*> seen;
  const auto note = [&](const HeapRoot& root) {
    if (seen.insert(&root.object).second || root.kind != HeapRoot::Kind::Other) visit(root);
  };
  for_each_stopped_stack([&](const Thread& thread) { visit_thread(thread, note); });
  for_each_class([&](const Class& type) {
    if (!type.owner->can_unload()) note({HeapRoot::Kind::SystemClass, *type.mirror});
  });
  for (const ClassOwner* owner = newest_owner; owner != nullptr; owner = owner->next) {
    if (!owner->can_unload())
      for (Object* kept : owner->kept_objects) note({HeapRoot::Kind::Other, *kept});
  }
  for (Object* object : heap::strongly_rooted_objects()) note({HeapRoot::Kind::JniGlobal, *object});
  for (Object* object : heap::root_objects()) note({HeapRoot::Kind::Other, *object});
}

}  // namespace tamp
