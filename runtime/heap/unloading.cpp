#include "runtime/heap/unloading.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "runtime/base/observer.h"
#include "runtime/base/tuning.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"

namespace tamp {
namespace {

using unloading::code_keeper;

std::atomic<size_t> collect_at_bytes = tuning::kMinMetadataBudgetBytes;
std::atomic<size_t> unloaded_classes = 0;

// Gives them as a list of their own.
ClassOwner* take_unmarked_owners() {
  ClassOwner* first = newest_owner;
  ClassOwner* dead = nullptr;
  for (ClassOwner** link = &first; *link != nullptr;) {
    ClassOwner* owner = *link;
    if (owner->is_marked) {
      link = &owner->next;
    } else {
      *link = std::exchange(owner->next, dead);
      dead = owner;
    }
  }
  newest_owner = first;
  return dead;
}

// In two passes, since a class may use the names and tables of another that dies with it.
void free_owners(ClassOwner* dead) {
  for (const ClassOwner* owner = dead; owner != nullptr; owner = owner->next) {
    for (Class* type = owner->last_defined; type != nullptr; type = type->next_in_owner) {
      if (code_keeper != nullptr) code_keeper->forget(*type);
      if (type->redefined != nullptr) continue;
      if (unloading::before_unloading != nullptr) unloading::before_unloading(*type);
      unloaded_classes++;
    }
  }
  while (dead != nullptr) std::exchange(dead, dead->next)->destroy();
}

void plan_next_unloading(size_t live_bytes) {
  const size_t left = MetadataArena::freeable_bytes();
  const double share = std::max(static_cast<double>(left) * tuning::kMetadataBudgetPerMetadataByte,
                                static_cast<double>(live_bytes) * tuning::kMetadataBudgetPerLiveByte);
  collect_at_bytes = left + std::clamp(static_cast<size_t>(share), tuning::kMinMetadataBudgetBytes,
                                       tuning::kScarceMetadataBytes / 4);
}

}  // namespace

bool unloading::is_due() { return MetadataArena::freeable_bytes() > collect_at_bytes; }
bool unloading::is_scarce() { return MetadataArena::freeable_bytes() > tuning::kScarceMetadataBytes; }
size_t unloading::unloaded_class_count() { return unloaded_classes; }

namespace heap {

// Where no class can go, all code stays too.
Unloading::Unloading() : may_unload_(MetadataArena::freeable_bytes() > 0) {
  for (ClassOwner* owner = newest_owner; owner != nullptr; owner = owner->next) owner->is_marked = false;
}

std::vector<ClassOwner*> Unloading::owners_kept_by(RootSet& roots) const {
  if (code_keeper != nullptr && !may_unload_) code_keeper->add_all_dependencies(roots);
  std::vector<ClassOwner*> kept;
  for (ClassOwner* owner = newest_owner; owner != nullptr; owner = owner->next)
    if (!owner->can_unload()) kept.push_back(owner);

  for (size_t i = 0; may_unload_ && i < roots.all().size(); i++) {
    const auto [word, kind] = roots.all()[i];
    if (kind == RootSet::Root::Kind::Object) continue;
    if (code_keeper != nullptr) code_keeper->keep_if_running(word, roots);
    // Metadata lies below 2 GB, so either half of a word may point to it.
    if (ClassOwner* owner = ClassOwner::at(word & UINT32_MAX)) kept.push_back(owner);
    if (ClassOwner* owner = ClassOwner::at(word >> 32)) kept.push_back(owner);
  }
  return kept;
}

void Unloading::unload_unmarked(const SurvivorOf& survivor_of, size_t live_bytes) const {
  if (!may_unload_) return;
  if (code_keeper != nullptr) code_keeper->free_stale_code(survivor_of);
  cut_links_to_dead_owners();
  if (observer != nullptr) observer->unloading_classes();
  free_owners(take_unmarked_owners());
  plan_next_unloading(live_bytes);
}

void add_objects_named_by_metadata(RootSet& roots) {
  if (code_keeper != nullptr) code_keeper->add_all_dependencies(roots);
  for (const ClassOwner* owner = newest_owner; owner != nullptr; owner = owner->next) {
    for (const Object* object : owner->kept_objects) roots.add_object(object);
  }
}

}  // namespace heap
}  // namespace tamp
