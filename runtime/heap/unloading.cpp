#include "runtime/heap/unloading.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "runtime/base/tuning.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/object/object.h"

namespace tamp {
namespace {

struct WeakLink {
  void* site;
  const void* target;
  void (*cut)(void* site);
};

// All of this is guarded by the HeapLock.
std::vector<WeakLink>* weak_links = nullptr;
bool is_unloading = false;  // in this collection, which then has the compiler's lock
bool is_thorough = false;   // it looks again at the owners that only instances kept
int collections_since_thorough = 0;
ClassOwner* dead_owners = nullptr;

std::atomic<size_t> collect_at_bytes = tuning::kMinMetadataBudgetBytes;
std::atomic<size_t> unloaded_classes = 0;

// An owner has no anchor until it is listed, and is not in danger until then.
bool is_unmarked(const ClassOwner* owner) {
  return owner != nullptr && owner->can_unload() && !heap::is_marked(owner->anchor);
}

void mark(const ClassOwner* owner) {
  if (owner != nullptr) heap::mark_range(&owner->anchor, &owner->anchor + 1);
}

bool has_unmarked_owner() {
  for (const ClassOwner* owner = newest_owner; owner != nullptr; owner = owner->next)
    if (is_unmarked(owner)) return true;
  return false;
}

void cut_weak_links() {
  if (weak_links == nullptr) return;
  std::erase_if(*weak_links, [](const WeakLink& link) {
    if (unloading::is_dead(link.site)) return true;
    if (!unloading::is_dead(link.target)) return false;
    link.cut(link.site);
    return true;
  });
}

void set_dead_owners_apart() {
  ClassOwner* first = newest_owner;
  for (ClassOwner** link = &first; *link != nullptr;) {
    ClassOwner* owner = *link;
    if (is_unmarked(owner)) {
      *link = std::exchange(owner->next, dead_owners);
      dead_owners = owner;
    } else {
      link = &owner->next;
    }
  }
  newest_owner = first;
}

// In two passes, since a class may use the names and tables of another that dies with it.
void free_dead_owners() {
  for (const ClassOwner* owner = dead_owners; owner != nullptr; owner = owner->next) {
    for (Class* type = owner->last_defined; type != nullptr; type = type->next_in_owner) {
      if (unloading::before_unloading != nullptr) unloading::before_unloading(*type);
      if (unloading::code_keeper != nullptr) unloading::code_keeper->forget(*type);
      unloaded_classes++;
    }
  }
  while (dead_owners != nullptr) std::exchange(dead_owners, dead_owners->next)->destroy();
}

}  // namespace

void link_weakly(void* site, const void* target, void (*cut)(void* site)) {
  const ClassOwner* owner = ClassOwner::of(target);
  if (owner == nullptr || owner == ClassOwner::of(site)) return;
  const HeapLock lock;
  if (weak_links == nullptr) weak_links = new std::vector<WeakLink>();
  weak_links->push_back({site, target, cut});
}

namespace unloading {

bool is_due() { return MetadataArena::freeable_bytes() > collect_at_bytes; }
bool is_scarce() { return MetadataArena::freeable_bytes() > tuning::kScarceMetadataBytes; }

size_t unloaded_class_count() { return unloaded_classes; }

void begin_collection(heap::Cause cause) {
  is_unloading = MetadataArena::freeable_bytes() > 0 && compiler_lock.try_lock();
  is_thorough =
      cause != heap::Cause::Allocation || ++collections_since_thorough >= tuning::kCollectionsBetweenSearches;
  if (is_unloading && is_thorough) collections_since_thorough = 0;
}

void mark_roots() {
  if (!is_unloading && code_keeper != nullptr) code_keeper->mark_all_dependencies();
  for (ClassOwner* owner = newest_owner; owner != nullptr; owner = owner->next) {
    if (is_unloading && is_thorough) owner->was_kept_by_instances = false;
    if (!is_unloading || owner->was_kept_by_instances) mark(owner);
  }
}

// Metadata lies below 2 GB, so either half of a word may point to it.
void mark_owner_at(uintptr_t word) {
  if (!is_unloading) return;
  mark(ClassOwner::at(word & UINT32_MAX));
  mark(ClassOwner::at(word >> 32));
  if (code_keeper != nullptr) code_keeper->mark_if_running(word);
}

void mark_owners_named_in(const void* begin, const void* end) {
  if (!is_unloading) return;
  for (const auto* word = static_cast<const uintptr_t*>(begin); word + 1 <= end; word++)
    mark(ClassOwner::at(*word));
}

void mark_owner_of(const void* metadata) { mark(ClassOwner::of(metadata)); }

bool is_dead(const void* metadata) { return is_unmarked(ClassOwner::of(metadata)); }

// One pass is enough, because `mark_late` follows the headers of the objects that it marks.
void mark_owners_of_instances() {
  if (!is_unloading || !has_unmarked_owner()) return;
  heap::for_each_marked_object([](Object& object) {
    ClassOwner* owner = ClassOwner::at(object.class_address);
    if (!is_unmarked(owner)) return;
    owner->was_kept_by_instances = true;
    heap::mark_late(owner->anchor);
  });
}

void cut_off_the_dead() {
  if (!is_unloading) return;
  if (code_keeper != nullptr) code_keeper->discard_stale_code();
  cut_weak_links();
  set_dead_owners_apart();
}

void end_collection(size_t live_bytes) {
  if (!std::exchange(is_unloading, false)) return;
  if (code_keeper != nullptr) code_keeper->free_unused_code();
  free_dead_owners();
  compiler_lock.unlock();

  const size_t left = MetadataArena::freeable_bytes();
  const double share = std::max(static_cast<double>(left) * tuning::kMetadataBudgetPerMetadataByte,
                                static_cast<double>(live_bytes) * tuning::kMetadataBudgetPerLiveByte);
  collect_at_bytes = left + std::clamp(static_cast<size_t>(share), tuning::kMinMetadataBudgetBytes,
                                       tuning::kScarceMetadataBytes / 4);
}

}  // namespace unloading
}  // namespace tamp
