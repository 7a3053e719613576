// What a compilation relies on beyond its method's class: the objects that are its constants, and the classes
// that it has found in inline caches. They are roots for as long as this lives, so they stay alive and in
// place across safepoints.
#pragma once

#include <span>

#include <vector>
#include "runtime/heap/roots.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/method.h"

namespace tamp::jit {

class Dependencies {
 public:
  // The caller is inside Java, and has come to no safepoint since it read the pointer.
  void add(Object& object) {
    constexpr size_t kUsualObjects = 64;
    if (objects_.empty()) objects_.reserve(kUsualObjects);
    objects_.push_back(&object);
  }
  void add(const Class& type) {
    if (type.owner->can_unload()) add(*type.mirror);
  }

  void add_inlined(Method& method) {
    inlined_.push_back(&method);
    if (method.revision != nullptr) add(method.version());
  }

  std::span<Method* const> inlined() const { return inlined_; }  // with repeats
  std::span<Object* const> objects() const { return objects_; }  // with repeats

 private:
  RootVector<Object*> objects_;
  std::vector<Method*> inlined_;
};

}  // namespace tamp::jit
