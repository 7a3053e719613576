#include "runtime/meta/class_owner.h"

#include <memory>

#include "runtime/object/write_barrier.h"

namespace tamp {
namespace {

struct WeakLink {
  void* site;
  const void* target;
  void (*cut)(void* site);
};

std::vector<WeakLink>& weak_links() {
  static auto& all = *new std::vector<WeakLink>();
  return all;
}
constinit SpinLock weak_links_lock;

std::atomic<uint64_t> births = 0;

}  // namespace

void ClassOwner::enlist(bool can_unload) {
  if (can_unload) birth = ++births;
  next = newest_owner;
  while (!newest_owner.compare_exchange_weak(next, this)) {
  }
}

void ClassOwner::keep_alive(Object* referenced) {
  if (referenced == nullptr) return;
  pin_until_old(*referenced);
  const SpinLock::Guard guard(keeping_lock_);
  kept_objects.push_back(referenced);
}

void ClassOwner::keep_alive(ClassOwner& other) {
  if (&other == this || !other.can_unload()) return;
  const SpinLock::Guard guard(keeping_lock_);
  if (kept_owners.empty() || kept_owners.back() != &other) kept_owners.push_back(&other);
}

void ClassOwner::let_go(ClassOwner& other) {
  const SpinLock::Guard guard(keeping_lock_);
  std::erase(kept_owners, &other);
}

void ClassOwner::destroy() {
  std::destroy_at(&symbols_);
  std::destroy_at(&kept_objects);
  std::destroy_at(&kept_owners);
  metadata.free();
}

void link_weakly(void* site, const void* target, void (*cut)(void* site)) {
  const ClassOwner* owner = ClassOwner::of(target);
  if (owner == nullptr || owner == ClassOwner::of(site)) return;
  const SpinLock::Guard guard(weak_links_lock);
  weak_links().push_back({site, target, cut});
}

void cut_links_to_dead_owners() {
  std::erase_if(weak_links(), [](const WeakLink& link) {
    if (ClassOwner::is_dead(link.site)) return true;
    if (!ClassOwner::is_dead(link.target)) return false;
    link.cut(link.site);
    return true;
  });
}

}  // namespace tamp
